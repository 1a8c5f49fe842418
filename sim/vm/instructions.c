// The instructions that are too short to need a file of their own.
#include "sim/vm/async_copy.h"
#include "sim/vm/execute.h"
#include "sim/vm/library.h"

void execute_library(Executor *executor) {
    const Instruction *instruction = executor->instruction;
    const LibraryFunction *function = library_function((int)instruction->immediate);
    Warp *warp = executor->warp;
    LaneMask left = library_call_vectors(
        (int)instruction->immediate, warp_row(warp, instruction->result),
        warp_row(warp, instruction->a), warp_row(warp, instruction->b), executor->lanes);
    FOR_EACH_LANE (lane, left) {
        uint64_t a = read_value(warp, instruction->a, 1 + (instruction->variant & 1), lane);
        uint64_t b = read_value(warp, instruction->b, 1 + (instruction->variant >> 1 & 1), lane);
        uint64_t c = read_value(warp, instruction->c, 1 + (instruction->variant >> 2 & 1), lane);
        write_value(warp, instruction->result, instruction->size, lane, function->call(a, b, c));
    }
}

void execute_define(Executor *executor) {
    const Warp *warp = executor->warp;
    FOR_EACH_LANE (lane, executor->lanes)
        warp_row(warp, executor->instruction->result)[lane] =
            warp_row(warp, executor->instruction->a)[lane];
}

// A delay of a second is 2,000 million cycles, so time flies for a loop that only watches the
// clock.
void execute_clock(Executor *executor) {
    enum { CYCLES_PER_DELAYING_LOOK = 1 << 14 };
    Launch *launch = executor->launch;
    if (executor->instruction->flags & POLLS) launch->skipped_cycles += CYCLES_PER_DELAYING_LOOK;
    FOR_EACH_LANE (lane, executor->lanes)
        write_value(executor->warp, executor->instruction->result, 2, lane,
                    launch->moves + launch->skipped_cycles);
}

void execute_fence(Executor *executor) {
    const uint32_t *orderings = warp_row(executor->warp, executor->instruction->ordering);
    uint32_t ordering = orderings[lowest_lane(executor->lanes)];
    Actor actor = actor_of(executor, executor->lanes);
    NOTIFY(executor->launch->machine, fence, &actor, WARPSTEP_ORDER_OF(ordering),
           WARPSTEP_SCOPE_OF(ordering));
}

OUT_OF_LINE static void refuse_grid_barrier(const Executor *executor) {
    raise_fault(executor->launch,
                (Fault){.kind = FAULT_TRAP,
                        .actor = actor_of(executor, executor->lanes),
                        .text = "grid.sync() needs a launch by cudaLaunchCooperativeKernel, "
                                "not by <<< >>>"});
}

void execute_barrier(Executor *executor) {
    if (executor->instruction->opcode == OP_GRID_BARRIER && !executor->launch->config.cooperative)
        refuse_grid_barrier(executor);
    warp_park(executor->warp, pc_of(executor), executor->lanes);
    executor->warp->at_barrier |= executor->lanes;
}

void execute_exit(Executor *executor) {
    Warp *warp = executor->warp;
    const Kernel *kernel = executor->launch->config.kernel;
    if (warp->copies) land_all_copies(warp, executor->lanes);
    if (kernel->launches) report_failed_launches(executor);
    warp_park(warp, pc_of(executor), executor->lanes);
    warp->live &= ~executor->lanes;
    if (warp->at_collective) complete_collectives(warp); // nobody waits for a lane that is gone
    if (!kernel->has_partial_barriers) return;
    recount_named_barriers(warp);
    recount_cluster_barrier(warp->block);
}

void execute_trap(Executor *executor) {
    raise_fault(executor->launch,
                (Fault){.kind = FAULT_TRAP, .actor = actor_of(executor, executor->lanes)});
    warp_add_path(executor->warp, pc_of(executor), executor->lanes);
}

void execute_instruction(Executor *executor) {
    switch (executor->instruction->opcode) {
#define X(name, function, ...)                                                                     \
    case OP_##name: execute_##function(executor); break;
        OTHER_OPCODES(X) // NOLINT(bugprone-branch-clone): some opcodes share a function
#undef X
    default: abort();
    }
}
