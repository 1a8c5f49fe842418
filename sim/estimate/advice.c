// What to try first, given what limits a launch.
#include "sim/estimate/card.h"
#include "sim/estimate/model.h"

static double sector_use(const ProfileCounts *counts) {
    return counts->sectors > 0 ? counts->asked_bytes / (counts->sectors * SECTOR_BYTES) : 1;
}

static char *advise_on_memory(const LaunchEstimate *estimate) {
    double used = sector_use(&estimate->counts);
    if (estimate->busiest == UNIT_CONSTANT_CACHE)
        return format_text("constant memory gives a warp one address at a time, so keep a table "
                           "that lanes index differently in shared or global memory");
    if (used < 0.6)
        return format_text("a request uses %.0f%% of the sectors that it touches, so give "
                           "neighbouring threads neighbouring addresses",
                           100 * used);
    if (estimate->limit == LIMIT_DRAM)
        return format_text("the accesses are coalesced, so gain by moving fewer bytes: fuse "
                           "kernels that pass data on, or use smaller types");
    if (estimate->limit == LIMIT_L2)
        return format_text("keep data that a block uses again in shared memory, and a running "
                           "result in a variable that is stored once");
    return format_text("there is a load for every few operations, so let each thread compute "
                       "several results from values that it keeps in registers");
}

static char *advise_on_issue(const LaunchEstimate *estimate) {
    double idle = estimate->counts.idle_lanes / estimate->counts.instructions;
    if (idle > 0.3)
        return format_text("%.0f%% of the lanes are idle in the mean instruction, so let the "
                           "threads of a warp take the same branches and rounds of a loop",
                           100 * idle);
    if (estimate->counts.double_flops > estimate->counts.flops / 4)
        return format_text("much of the arithmetic is in double, so use float where it will do, "
                           "and write its literals as 1.0f");
    if (estimate->busiest == UNIT_TENSOR) return format_text("the tensor cores are at full speed");
    return format_text("the schedulers are busy, so spend fewer instructions on a result: avoid "
                       "division and %%, try __expf and its like, or give a thread more elements");
}

static char *advise_on_latency(Occupancy occupancy) {
    if (2 * occupancy.threads > THREADS_PER_MULTIPROCESSOR || occupancy.limit == FULL_OF_THREADS)
        return format_text("warps spend their time waiting, so give each thread several elements "
                           "and load them all before using the first");
    const char *cure = occupancy.limit == FULL_OF_BLOCKS   ? "use larger blocks"
                       : occupancy.limit == FULL_OF_SHARED ? "use less shared memory a thread"
                                                           : "keep fewer values in registers";
    return format_text("%u warps on a multiprocessor are too few to hide each other's waits, so %s",
                       occupancy.threads / 32, cure);
}

char *advise(const LaunchEstimate *estimate) {
    unsigned block_threads = estimate->occupancy.threads / estimate->occupancy.blocks;
    switch (estimate->limit) {
    case LIMIT_BANKS:
        return format_text("lanes of a warp want different words of one bank, so pad each row of "
                           "the shared array by one element, or let neighbours use neighbours");
    case LIMIT_BARRIERS:
        return format_text("warps do little between barriers, so give each thread more elements, "
                           "or use shuffles within a warp");
    case LIMIT_ISSUE: return advise_on_issue(estimate);
    case LIMIT_LATENCY: return advise_on_latency(estimate->occupancy);
    case LIMIT_ATOMICS:
        return format_text("atomics on nearby addresses take turns, so add up %s first",
                           estimate->busiest == UNIT_L1
                               ? "in a thread's own variable, or across the warp with shuffles,"
                               : "many elements in each block's shared memory");
    case LIMIT_CHAIN:
        return format_text("each block waits for the ones before it, so use larger tiles, look "
                           "back at several at once, and give each flag a cache line");
    case LIMIT_FEW_BLOCKS:
        return format_text("the card has room for %d blocks of this size at once and the grid has "
                           "%u, so share the work among more threads",
                           CARD_MULTIPROCESSORS * find_occupancy(block_threads, 0, 0).blocks,
                           (unsigned)estimate->blocks);
    case LIMIT_SMALL_BLOCKS:
        return format_text("blocks end as fast as the card can start them, so make them larger, "
                           "or give each thread several elements");
    case LIMIT_PCIE:
        return format_text("the kernel uses the host's memory across the bus, so copy the data to "
                           "the device first");
    case LIMIT_LAUNCHES:
        return format_text(
            "issuing a launch takes %.0f us, longer than this one runs, so do more in "
            "each; with many more blocks the limit would be %s",
            CARD.host.launch, LIMIT_NAMES[estimate->limit_at_scale]);
    default: return advise_on_memory(estimate);
    }
}
