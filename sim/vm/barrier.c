// __syncthreads(): nobody goes on until every live thread of the block has arrived.
#include "sim/vm/execute.h"

static void count_other(Fault *fault, const Warp *warp, LaneMask lanes) {
    if (lanes && !fault->other_count) {
        fault->other_thread = warp->first_thread + lowest_lane(lanes);
        fault->other_site = parked_instruction(warp, lowest_lane(lanes))->site;
    }
    fault->other_count += count_lanes(lanes);
}

// The block's lowest live thread, and the lanes that wait at the same barrier.
static Actor first_waiting(const Block *block) {
    const Warp *first = block->warps;
    while (!first->live) first++;
    return (Actor){first, parked_instruction(first, lowest_lane(first->live)),
                   warp_parked_with(first, first->live)};
}

OUT_OF_LINE static void report_absent_threads(Block *block) {
    Actor actor = first_waiting(block);
    Fault elsewhere = {.kind = FAULT_BARRIER_MISMATCH, .actor = actor};
    Fault exited = {.kind = FAULT_BARRIER_EXITED, .actor = actor};
    for (const Warp *warp = block->warps; warp < block->warps + block->warp_count; warp++) {
        if (warp->live != warp->present) count_other(&exited, warp, warp->present & ~warp->live);
        for (LaneMask rest = warp->live, lanes; rest; rest &= ~lanes) {
            lanes = warp_parked_with(warp, rest);
            const Instruction *barrier = parked_instruction(warp, lowest_lane(lanes));
            if (barrier != actor.instruction &&
                !((barrier->flags | actor.instruction->flags) & ANY_LINE))
                count_other(&elsewhere, warp, lanes);
        }
    }
    if (elsewhere.other_count) raise_fault(block->launch, elsewhere);
    if (exited.other_count && !(actor.instruction->flags & ANY_LINE))
        raise_fault(block->launch, exited);
}

// For __syncthreads_count, _and and _or.
static void count_predicates(Block *block) {
    uint32_t count = 0;
    uint8_t origin = 0;
    Warp *end = block->warps + block->warp_count;
    for (const Warp *warp = block->warps; warp < end; warp++)
        FOR_EACH_LANE (lane, warp->live) {
            const Instruction *barrier = parked_instruction(warp, lane);
            count += barrier->size && warp_row(warp, barrier->a)[lane];
            if (!origin) origin = origin_of(warp, barrier->a, barrier->size, lane);
        }
    for (Warp *warp = block->warps; warp < end; warp++)
        FOR_EACH_LANE (lane, warp->live) {
            const Instruction *barrier = parked_instruction(warp, lane);
            write_value(warp, barrier->result, barrier->size, lane, count);
            if (barrier->size) mark_undefined(warp, barrier->result, lane, origin);
        }
}

static bool all_wait_together(const Block *block) {
    for (const Warp *warp = block->warps; warp < block->warps + block->warp_count; warp++)
        if (warp->live != warp->present || warp->parked_together != warp->present ||
            warp->parked_at[0] != block->warps->parked_at[0])
            return false;
    return true;
}

void announce_barrier(Block *block) {
    if (!all_wait_together(block)) report_absent_threads(block);
    NOTIFY(block->launch->machine, barrier, block);
}

void open_barrier(Block *block) {
    if (first_waiting(block).instruction->size) count_predicates(block);
    for (Warp *warp = block->warps; warp < block->warps + block->warp_count; warp++)
        while (warp->at_barrier) {
            LaneMask lanes = warp_parked_with(warp, warp->at_barrier);
            warp_add_path(warp, parked_instruction(warp, lowest_lane(lanes))->target, lanes);
            warp->at_barrier &= ~lanes;
        }
    block->barriers_passed++;
    block->turn = block->turn_lane = 0;
    block->at_grid_barrier = false;
}
