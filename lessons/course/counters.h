// The counters that a lesson may quote and an exercise may limit.
#ifndef LESSONS_COURSE_COUNTERS_H
#define LESSONS_COURSE_COUNTERS_H

#include "sim/check/costs.h"

typedef enum {
    COUNTER_LAUNCHES,
    COUNTER_BLOCKS,
    COUNTER_THREADS,
    COUNTER_WORK,
    COUNTER_DEPTH,
    COUNTER_BARRIERS,
    COUNTER_REQUESTS,
    COUNTER_SECTORS,
    COUNTER_SHARED_REQUESTS,
    COUNTER_BANK_CONFLICTS,
    COUNTER_DIVERGENT_BRANCHES,
    COUNTER_ATOMICS,
    COUNTER_BYTES,
    COUNTER_FLOPS,
    COUNTER_NANOSECONDS, // an estimate, and only of an exercise that limits it
    COUNTER_COUNT,
} Counter;

typedef struct {
    const char *name, *meaning;
} CounterName;

extern const CounterName COUNTER_NAMES[COUNTER_COUNT];

// COUNTER_COUNT if there is none.
Counter counter_named(const char *name);

typedef struct {
    uint64_t of[COUNTER_COUNT];
} Tally;

void tally_add(Tally *tally, const KernelCosts *kernel);

#endif
