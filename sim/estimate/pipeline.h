// How long one block would take with the card to itself.
//
// Each register has the time at which its value is ready. The compiler reorders a basic block, so
// in one an instruction starts as soon as its operands are ready. A branch waits until all before
// it have started, and the loads among those stay in flight. At a barrier all warps catch up.
#ifndef SIM_ESTIMATE_PIPELINE_H
#define SIM_ESTIMATE_PIPELINE_H

#include "sim/estimate/profile.h"

// The compiler moves loads up only while they fit in about this many registers.
enum { HOISTED_REGISTERS = 16, COPY_GROUPS = 8 };

typedef struct {
    Cycles *ready;    // by row
    Cycles floor;     // when its basic block began
    Cycles horizon;   // the latest start so far
    double issued;    // cycles that the basic block's instructions take to issue
    Cycles stores[2]; // the start of its last store that a load might read: global, shared
    Cycles hoisted[HOISTED_REGISTERS]; // a ring: when each of those registers is free again
    unsigned next_hoisted;
    Cycles copies[COPY_GROUPS]; // a ring: when each group of asynchronous copies will have landed
    unsigned copy_group;
} WarpClock;

typedef struct {
    WarpClock warps[MAX_BLOCK_THREADS / 32];
    unsigned warp_count;
    size_t row_count;
    Cycles start; // of the instruction at hand
    // Since the last barrier, the block as a whole has needed these cycles.
    Cycles phase_start;
    double phase_slots, phase_l1;
} Pipeline;

void pipeline_init(Pipeline *pipeline, const Kernel *kernel, unsigned warp_count);
void pipeline_free(Pipeline *pipeline);
void pipeline_start_block(Pipeline *pipeline);
// Returns the cycles for which the instruction held its warp up.
double pipeline_issue(Pipeline *pipeline, const Actor *actor, const MachineInstruction *decoded);
// The instruction at hand has made a request, whose answer takes `latency`.
void pipeline_access(Pipeline *pipeline, const Access *access, const MachineInstruction *decoded,
                     Cycles latency, bool may_alias);
// All warps wait for each other, and then for `latency`. Returns the time.
Cycles pipeline_meet(Pipeline *pipeline, double latency);

static inline Cycles later_of(Cycles a, Cycles b) {
    return (Cycles){LARGER(a.warm, b.warm), LARGER(a.cold, b.cold)};
}

static inline Cycles cycles_after(Cycles time, double cycles) {
    return (Cycles){time.warm + cycles, time.cold + cycles};
}

#endif
