// From a profile to a time, and to what limits it.
#ifndef SIM_ESTIMATE_MODEL_H
#define SIM_ESTIMATE_MODEL_H

#include "sim/estimate/l2.h"
#include "sim/estimate/occupancy.h"

// X(name, as the JSON spells it, as a sentence does)
#define BOTTLENECKS(X)                                                                             \
    X(DRAM, "dram", "DRAM")                                                                        \
    X(L2, "l2", "the L2 cache")                                                                    \
    X(L1, "l1", "L1 and shared memory")                                                            \
    X(BANKS, "banks", "bank conflicts")                                                            \
    X(ISSUE, "issue", "instruction issue")                                                         \
    X(BARRIERS, "barriers", "barriers")                                                            \
    X(LATENCY, "latency", "latency")                                                               \
    X(ATOMICS, "atomics", "atomics")                                                               \
    X(CHAIN, "chain", "blocks that wait for each other")                                           \
    X(FEW_BLOCKS, "too-few-blocks", "too few blocks")                                              \
    X(SMALL_BLOCKS, "small-blocks", "the starting of blocks")                                      \
    X(PCIE, "pcie", "the bus to the host")                                                         \
    X(LAUNCHES, "launches", "the cost of a launch")

typedef enum {
#define X(name, key, text) LIMIT_##name,
    BOTTLENECKS(X)
#undef X
        LIMIT_COUNT,
} Bottleneck;

extern const char *const LIMIT_KEYS[LIMIT_COUNT], *const LIMIT_NAMES[LIMIT_COUNT];

typedef struct {
    double microseconds; // on the device, with the gap that any two launches have between them
    Bottleneck limit;
    Bottleneck limit_at_scale; // with many more blocks; worked out only for LIMIT_LAUNCHES
    Unit busiest;
    double busy[UNIT_COUNT]; // the share of that time, over the whole card
    uint64_t blocks;
    Occupancy occupancy;
    double dram_bytes;
    ProfileCounts counts; // of a mean block
} LaunchEstimate;

// The launch's part in DRAM's traffic comes from l2_serve.
LaunchEstimate model_launch(const Profile *profile, uint64_t blocks, Occupancy occupancy,
                            DramTraffic dram);

// A launch's place on the roofline. Rates are in GFLOP/s and GB/s.
typedef struct {
    double flops, gigaflops, l2_gigabytes, dram_gigabytes;
    double flops_per_byte; // that leaves the multiprocessor or enters it; infinite if none does
    double peak_gigaflops; // of the kind of arithmetic that it mostly does
} Roofline;

Roofline roofline_of(const LaunchEstimate *estimate);
// With UNIT_TENSOR, UNIT_DOUBLE, or for floats any other.
double peak_gigaflops(Unit unit);
double peak_l2_gigabytes(void), peak_dram_gigabytes(void);

extern const char *const UNIT_KEYS[UNIT_COUNT];

// advice.c: one sentence, which the caller frees.
char *advise(const LaunchEstimate *estimate);

#endif
