#include "lessons/course/counters.h"

const CounterName COUNTER_NAMES[COUNTER_COUNT] = {
    [COUNTER_LAUNCHES] = {"launches", "kernel launches"},
    [COUNTER_BLOCKS] = {"blocks", "blocks, over all launches"},
    [COUNTER_THREADS] = {"threads", "threads, over all launches"},
    [COUNTER_WORK] = {"work", "operations, summed over all threads"},
    [COUNTER_DEPTH] = {"depth", "operations that must run one after another"},
    [COUNTER_BARRIERS] = {"barriers", "barriers, summed over blocks"},
    [COUNTER_REQUESTS] = {"requests", "warp-wide accesses to global memory"},
    [COUNTER_SECTORS] = {"sectors", "32-byte sectors of global memory"},
    [COUNTER_SHARED_REQUESTS] = {"shared-requests", "warp-wide accesses to shared memory"},
    [COUNTER_BANK_CONFLICTS] = {"bank-conflicts", "extra passes over shared memory"},
    [COUNTER_DIVERGENT_BRANCHES] = {"divergent-branches", "branches that split a warp"},
    [COUNTER_ATOMICS] = {"atomics", "atomic operations"},
    [COUNTER_BYTES] = {"bytes", "bytes of global memory read or written"},
    [COUNTER_FLOPS] = {"flops", "floating-point operations"},
    [COUNTER_NANOSECONDS] = {"nanoseconds", "nanoseconds of kernels, as estimated for an H100"},
};

Counter counter_named(const char *name) {
    Counter counter = 0;
    while (counter < COUNTER_COUNT && strcmp(COUNTER_NAMES[counter].name, name) != 0) counter++;
    return counter;
}

void tally_add(Tally *tally, const KernelCosts *kernel) {
    const Counters *total = &kernel->total;
    tally->of[COUNTER_LAUNCHES] += kernel->launches;
    tally->of[COUNTER_BLOCKS] += kernel->blocks;
    tally->of[COUNTER_THREADS] += kernel->threads;
    tally->of[COUNTER_WORK] += total->work;
    tally->of[COUNTER_DEPTH] += kernel->depth;
    tally->of[COUNTER_BARRIERS] += total->barriers;
    tally->of[COUNTER_REQUESTS] += total->global_requests;
    tally->of[COUNTER_SECTORS] += total->sectors;
    tally->of[COUNTER_SHARED_REQUESTS] += total->shared_requests;
    tally->of[COUNTER_BANK_CONFLICTS] += total->bank_conflicts;
    tally->of[COUNTER_DIVERGENT_BRANCHES] += total->divergent_branches;
    tally->of[COUNTER_ATOMICS] += total->atomics;
    tally->of[COUNTER_BYTES] += total->bytes_read + total->bytes_written;
    tally->of[COUNTER_FLOPS] += total->flops;
}
