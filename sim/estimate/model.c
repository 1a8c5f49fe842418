// Blocks run in waves of as many as are resident. A wave lasts as long as one block would alone,
// plus what its warps wait in the queue of each unit; and no less than its busiest unit needs.
#include "sim/estimate/model.h"

#include "sim/estimate/card.h"

#include <math.h>

#define X(name, key, text) key,
const char *const LIMIT_KEYS[LIMIT_COUNT] = {BOTTLENECKS(X)};
#undef X
#define X(name, key, text) text,
const char *const LIMIT_NAMES[LIMIT_COUNT] = {BOTTLENECKS(X)};
#undef X

const char *const UNIT_KEYS[UNIT_COUNT] = {[UNIT_ISSUE] = "issue",
                                           [UNIT_INTEGER] = "integer",
                                           [UNIT_MULTIPLY] = "multiply",
                                           [UNIT_DOUBLE] = "double",
                                           [UNIT_SPECIAL_FUNCTION] = "special",
                                           [UNIT_TENSOR] = "tensor",
                                           [UNIT_L1] = "l1",
                                           [UNIT_CONSTANT_CACHE] = "constant",
                                           [UNIT_BARRIER] = "barriers",
                                           [UNIT_LINK] = "link",
                                           [UNIT_L2] = "l2",
                                           [UNIT_DRAM] = "dram",
                                           [UNIT_HOT_ATOMICS] = "atomics",
                                           [UNIT_CHAIN] = "chain",
                                           [UNIT_PCIE] = "pcie",
                                           [UNIT_DISPATCH] = "dispatch"};

// A unit that is busy for less of the time than this is not called the limit.
static const double SATURATED = 0.6;

typedef struct {
    double demand[UNIT_COUNT]; // of one block, on its multiprocessor's share of each unit
    double warps;              // of a block
    double miss_chance;        // that a warp's wait for new data is a wait for DRAM
} Load;

// DRAM's latency grows with its load, to double when it is always busy.
static double path_cycles(const Load *load, Cycles path, double dram_busy) {
    double growth = CARD.latency.dram * dram_busy / (CARD.latency.dram - CARD.latency.l2);
    return path.warm + load->miss_chance * (path.cold - path.warm) * (1 + growth);
}

// A server with fixed service times, busy for a share b, makes a customer wait b / (1 - b) / 2 of
// its own service. A warp does not wait for itself.
static double queueing_cycles(const Load *load, Unit unit, double blocks, double wave) {
    double warps = load->warps / (unit < FIRST_MULTIPROCESSOR_UNIT ? SCHEDULERS : 1);
    double others = fmax(1 - 1 / (blocks * warps), 0) * blocks * load->demand[unit] / wave;
    return load->demand[unit] / warps * others / (1 - others) / 2;
}

static double lifetime(const Load *load, Cycles path, double blocks, double wave) {
    double cycles =
        CARD.latency.block_start + path_cycles(load, path, blocks * load->demand[UNIT_DRAM] / wave);
    for (Unit unit = 0; unit < UNIT_COUNT; unit++)
        if (load->demand[unit] > 0) cycles += queueing_cycles(load, unit, blocks, wave);
    return cycles;
}

// A longer wave means shorter queues, so bisection finds the length that agrees with its own
// queues.
static double wave_cycles(const Load *load, Cycles path, double blocks) {
    double low = 1;
    for (Unit unit = 0; unit < UNIT_COUNT; unit++) low = fmax(low, blocks * load->demand[unit]);
    double high = lifetime(load, path, blocks, low);
    while (high > 1.001 * low) {
        double middle = (low + high) / 2;
        *(lifetime(load, path, blocks, middle) > middle ? &low : &high) = middle;
    }
    return low;
}

// A warp that has several loads in flight waits for DRAM if any of them misses.
static double find_miss_chance(const Profile *profile, double warps, double missed_lines) {
    double waits =
        (profile->path.cold - profile->path.warm) / (CARD.latency.dram - CARD.latency.l2);
    if (waits <= 0 || profile->counts.first_lines <= 0) return 0;
    double each = fmin(missed_lines / profile->counts.first_lines, 1);
    return 1 - pow(1 - each, fmax(profile->counts.first_lines / warps / waits, 1));
}

static Bottleneck limit_of_unit(const LaunchEstimate *estimate, const Profile *profile) {
    double l1 = profile->demand[UNIT_L1];
    switch (estimate->busiest) {
    case UNIT_L1:
        if (3 * profile->counts.shared_atomics > l1) return LIMIT_ATOMICS;
        return 3 * profile->counts.conflicts > l1 ? LIMIT_BANKS : LIMIT_L1;
    case UNIT_CONSTANT_CACHE: return LIMIT_L1;
    case UNIT_BARRIER: return LIMIT_BARRIERS;
    case UNIT_LINK:
    case UNIT_L2: return LIMIT_L2;
    case UNIT_DRAM: return LIMIT_DRAM;
    case UNIT_HOT_ATOMICS: return LIMIT_ATOMICS;
    case UNIT_CHAIN: return LIMIT_CHAIN;
    case UNIT_PCIE: return LIMIT_PCIE;
    case UNIT_DISPATCH: return LIMIT_SMALL_BLOCKS;
    default: return LIMIT_ISSUE;
    }
}

static Bottleneck find_limit(const LaunchEstimate *estimate, const Profile *profile) {
    if (estimate->microseconds < CARD.host.launch) return LIMIT_LAUNCHES;
    double running = 1 - CARD.host.launch_gap / estimate->microseconds;
    if (estimate->busy[estimate->busiest] >= SATURATED * running)
        return limit_of_unit(estimate, profile);
    return estimate->occupancy.limit == FULL_OF_GRID ? LIMIT_FEW_BLOCKS : LIMIT_LATENCY;
}

LaunchEstimate model_launch(const Profile *profile, uint64_t blocks, Occupancy occupancy,
                            DramTraffic dram) {
    unsigned block_threads = occupancy.threads / occupancy.blocks;
    double count = (double)blocks, busiest_count = ceil(count / CARD_MULTIPROCESSORS);
    if (busiest_count < occupancy.blocks)
        occupancy = (Occupancy){(unsigned)busiest_count, (unsigned)busiest_count * block_threads,
                                occupancy.registers, FULL_OF_GRID};
    Load load = {.warps = block_threads / 32.0};
    load.miss_chance = find_miss_chance(profile, load.warps, dram.missed_lines / count);
    memcpy(load.demand, profile->demand, sizeof load.demand);
    load.demand[UNIT_DRAM] = dram.cycles / count;
    // Multiprocessors with fewer blocks leave more of the shared units to the busiest one.
    double evenness = count / CARD_MULTIPROCESSORS / busiest_count;
    for (Unit unit = FIRST_CARD_UNIT; unit < UNIT_COUNT; unit++) load.demand[unit] *= evenness;

    double rest = fmod(busiest_count, occupancy.blocks);
    double cycles = floor(busiest_count / occupancy.blocks) *
                        wave_cycles(&load, profile->path, occupancy.blocks) +
                    (rest > 0 ? wave_cycles(&load, profile->path, rest) : 0);
    // The first block's start is part of the gap between launches.
    cycles = fmax(cycles - CARD.latency.block_start, path_cycles(&load, profile->longest_path, 0));

    LaunchEstimate estimate = {CARD.host.launch_gap + cycles / CYCLES_PER_MICROSECOND,
                               .blocks = blocks, .occupancy = occupancy, .dram_bytes = dram.bytes,
                               .counts = profile->counts};
    for (Unit unit = 0; unit < UNIT_COUNT; unit++) {
        estimate.busy[unit] = load.demand[unit] * busiest_count *
                              (unit < FIRST_CARD_UNIT ? evenness : 1) /
                              (estimate.microseconds * CYCLES_PER_MICROSECOND);
        if (estimate.busy[unit] > estimate.busy[estimate.busiest]) estimate.busiest = unit;
    }
    estimate.limit = find_limit(&estimate, profile);
    return estimate;
}

// A scheduler starts a multiply-add for a whole warp in each cycle, or for half a warp in double.
double peak_gigaflops(Unit unit) {
    double per_cycle = unit == UNIT_TENSOR   ? TENSOR_OPERATIONS_PER_CYCLE
                       : unit == UNIT_DOUBLE ? 32
                                             : 64;
    return per_cycle * SCHEDULERS * CARD_MULTIPROCESSORS * CARD_KILOHERTZ / 1e6;
}

double peak_l2_gigabytes(void) {
    return SECTOR_BYTES / CARD.l2.read_sector * CARD_MULTIPROCESSORS * CARD_KILOHERTZ / 1e6;
}

double peak_dram_gigabytes(void) {
    return CARD.dram.burst_bytes / CARD.dram.burst * CARD_MULTIPROCESSORS * CARD_KILOHERTZ / 1e6;
}

Roofline roofline_of(const LaunchEstimate *estimate) {
    const ProfileCounts *counts = &estimate->counts;
    double all = counts->flops + counts->double_flops + counts->tensor_flops;
    double flops = all * (double)estimate->blocks, nanoseconds = 1e3 * estimate->microseconds;
    Unit unit = 2 * counts->tensor_flops > all   ? UNIT_TENSOR
                : 2 * counts->double_flops > all ? UNIT_DOUBLE
                                                 : UNIT_ISSUE;
    double bytes = counts->l2_bytes * (double)estimate->blocks;
    return (Roofline){flops,
                      flops / nanoseconds,
                      bytes / nanoseconds,
                      estimate->dram_bytes / nanoseconds,
                      bytes > 0 ? flops / bytes : INFINITY,
                      peak_gigaflops(unit)};
}
