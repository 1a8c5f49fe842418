// Questions about the code around an access, whose answers decide where a cure can go. They rely on
// the way that kernels are laid out: a loop is in one piece, and a join follows its branches.
#ifndef SIM_CHECK_RACE_CODE_SHAPE_H
#define SIM_CHECK_RACE_CODE_SHAPE_H

#include "sim/bytecode.h"

// The program counter of a read or a write at this site. Of several, as an inlined function has, it
// is the last that is not after `limit`, or else the first. `limit` itself if there is none.
uint32_t find_access(const Kernel *kernel, Site site, bool writes, uint32_t limit);

// The instructions from one to the other, in either order, both included.
static inline CodeRange code_between(uint32_t a, uint32_t b) {
    return (CodeRange){SMALLER(a, b), LARGER(a, b) + 1};
}

bool code_has(const Kernel *kernel, CodeRange range, Opcode opcode);
// WARPSTEP_SCOPE_THREAD if there is no fence.
WarpstepScope widest_fence(const Kernel *kernel, CodeRange range);
// The innermost loop that holds the whole range, or NULL.
const Loop *loop_around(const Kernel *kernel, CodeRange range);
// Is there an `if`, or an early return, by which a thread can skip the whole range?
bool can_be_skipped(const Kernel *kernel, CodeRange range);

// Does a loop go round and round on this read, until a flag is set or a lock is free?
bool is_wait(const Kernel *kernel, uint32_t pc);
bool stores_zero(const Kernel *kernel, uint32_t pc);
// The update that has these two sites as its load and its store, or NULL. Site 0 matches any.
const Update *find_update(const Kernel *kernel, Site load, Site store);

#endif
