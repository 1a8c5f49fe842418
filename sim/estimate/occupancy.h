// How many blocks fit on one multiprocessor at once.
#ifndef SIM_ESTIMATE_OCCUPANCY_H
#define SIM_ESTIMATE_OCCUPANCY_H

#include "sim/base.h"

// X(name, as the JSON spells it)
#define OCCUPANCY_LIMITS(X)                                                                        \
    X(THREADS, "threads")                                                                          \
    X(BLOCKS, "blocks") X(SHARED, "shared memory") X(REGISTERS, "registers") X(GRID, "grid")

typedef enum {
#define X(name, text) FULL_OF_##name,
    OCCUPANCY_LIMITS(X)
#undef X
} OccupancyLimit;

extern const char *const OCCUPANCY_LIMIT_NAMES[];

typedef struct {
    unsigned blocks, threads; // the threads count whole warps
    unsigned registers;       // of a thread
    OccupancyLimit limit;
} Occupancy;

// `threads` is a whole number of warps. With 0 registers, they are not considered.
Occupancy find_occupancy(unsigned threads, uint64_t shared_bytes, unsigned registers);

#endif
