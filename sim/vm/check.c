// CHECK does nothing that a kernel could notice. It shows the observers something that only the
// loader knew, such as the length of a row, and only in the lanes where that may be of interest.
#include "sim/vm/execute.h"

// A running sum is shown in one move of this many, at random, which is enough to judge it by.
enum { SUM_SAMPLING_BITS = 6 };

// The lanes in which (row & mask) is at least `least`. Nearly always there are none.
INLINED LaneMask lanes_reaching(const Executor *executor, Row row, uint32_t mask, uint32_t least) {
    const uint32_t *values = warp_row(executor->warp, row);
    uint32_t highest = 0;
    for (size_t first = 0; first < executor->warp->size; first += CHUNK) {
        const uint32_t *chunk = values + first, *selected = executor->selected + first;
        LANES_ARE_INDEPENDENT
        for (size_t lane = 0; lane < CHUNK; lane++) {
            uint32_t value = chunk[lane] & selected[lane] & mask;
            highest = LARGER(highest, value);
        }
    }
    if (highest < least) return 0;
    LaneMask lanes = 0;
    FOR_EACH_LANE (lane, executor->lanes)
        lanes |= (LaneMask)((values[lane] & mask) >= least) << lane;
    return lanes;
}

VECTORISED static LaneMask lanes_of_interest(const Executor *executor) {
    const Instruction *check = executor->instruction;
    const uint32_t exponent = check->size > 1 ? 0x7ff00000 : 0x7f800000;
    switch ((WarpstepCheck)check->variant) {
    case WARPSTEP_CHECK_SUBSCRIPT:
        return lanes_reaching(executor, check->a, UINT32_MAX, (uint32_t)check->immediate);
    case WARPSTEP_CHECK_FINITE:
        return lanes_reaching(executor, check->a + check->size - 1, exponent, exponent);
    case WARPSTEP_CHECK_NARROWED_MASK: return lanes_reaching(executor, check->a + 1, UINT32_MAX, 1);
    default: return executor->lanes;
    }
}

void execute_check(Executor *executor) {
    const uint64_t golden_ratio = 0x9e3779b97f4a7c15;
    if (executor->instruction->variant == WARPSTEP_CHECK_SUM &&
        executor->launch->moves * golden_ratio >> (64 - SUM_SAMPLING_BITS))
        return;
    Actor actor = actor_of(executor, lanes_of_interest(executor));
    if (actor.lanes) NOTIFY(executor->launch->machine, check, &actor);
}
