// Runs work in child processes, several at a time, so that a crash or a hang costs only its own
// job.
#ifndef LESSONS_COURSE_POOL_H
#define LESSONS_COURSE_POOL_H

#include "sim/base.h"

#include <signal.h>
#include <stdio.h>

typedef struct {
    char *report; // what the job wrote; see append_bytes. Take it by setting this to NULL
    bool succeeded, timed_out;
    int signal; // that ended it, or 0
} WorkResult;

typedef struct {
    void *context;
    // In the child. Programs that it starts do not inherit `report`.
    bool (*work)(void *context, size_t index, FILE *report);
    // In the parent, as each job ends.
    void (*done)(void *context, size_t index, WorkResult *result);
    unsigned at_once; // 0 for one on each processor
    unsigned seconds; // for each job; 0 for no limit
    const volatile sig_atomic_t *interrupt;
} Pool;

// False if it was interrupted. No child is left either way.
bool pool_run(const Pool *pool, size_t count);

// Runs one job and returns its result, whose report the caller frees. `done` is not used.
WorkResult pool_run_one(const Pool *pool);

#endif
