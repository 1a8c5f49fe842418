// Runs blocks of a launch on all cores, without the checkers. Memory, output and faults are as the
// interpreter's would be; only undefined values are not followed.
#ifndef SIM_NATIVE_POOL_H
#define SIM_NATIVE_POOL_H

#include "sim/native/interface.h"
#include "sim/native/memory_use.h"

typedef struct Pool Pool;

typedef struct {
    Launch *launch;         // none of its blocks may be resident
    const NativeCode *code; // NULL to interpret
    uint64_t first, end;
    uint64_t steps_per_block; // a guess, by which the work is shared out
    bool uses_one_core;
} BlockRange;

// With 0 cores, it takes all that this process may use. Threads start when they are first needed.
Pool *pool_create(unsigned cores, MemoryUse *use);
void pool_free(Pool *pool);

// Adds the blocks' moves to the launch's. Returns the end of the range or, if the launch has
// failed or must stop, about how far it got.
uint64_t pool_run_blocks(Pool *pool, BlockRange range);
// Must come between the ranges of one launch and those of the next.
void pool_end_launch(Pool *pool);

#endif
