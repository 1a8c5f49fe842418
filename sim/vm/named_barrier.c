// Barriers for a part of a block: PTX's bar.sync and bar.arrive with a number and a count, and the
// sync() of a tile that is wider than a warp. They count whole warps, so a warp arrives once all of
// its live lanes have come.
#include "sim/vm/execute.h"

enum { COUNTED_WARP = 32, USER_BARRIERS = 16 };

static uint32_t barrier_number(const Warp *warp, unsigned lane) {
    return warp_row(warp, parked_instruction(warp, lane)->a)[lane];
}

static Executor executor_at(Warp *warp, LaneMask lanes) {
    return (Executor){.lanes = lanes,
                      .instruction = parked_instruction(warp, lowest_lane(lanes)),
                      .warp = warp,
                      .launch = warp->block->launch};
}

static uint32_t counted_threads(const Warp *warp) {
    return (uint32_t)round_up(count_lanes(warp->present), COUNTED_WARP);
}

static void notify(Warp *warp, uint32_t number, bool arrives, bool is_first) {
    Executor executor = executor_at(warp, warp->live);
    Rendezvous rendezvous = {actor_of(&executor, warp->live), arrives, is_first, warp->block->index,
                             number};
    NOTIFY(executor.launch->machine, rendezvous, &rendezvous);
}

static void let_go(Warp *warp, uint32_t votes) {
    for (LaneMask rest = warp->live, lanes; rest; rest &= ~lanes) {
        lanes = warp_parked_with(warp, rest);
        const Instruction *instruction = parked_instruction(warp, lowest_lane(lanes));
        FOR_EACH_LANE (lane, lanes) warp_row(warp, instruction->result)[lane] = votes;
        warp_resume(warp, warp->parked_at[lowest_lane(lanes)] + 1, lanes);
    }
}

// A count of 0 stands for every thread that is still there.
static bool is_full(const Block *block, const NamedBarrier *barrier) {
    uint32_t expected = barrier->expected;
    for (unsigned i = 0; i < block->warp_count && !barrier->expected; i++)
        if (block->warps[i].live) expected += counted_threads(&block->warps[i]);
    return barrier->arrived && barrier->arrived >= expected;
}

static bool open_if_full(Block *block, uint32_t number) {
    NamedBarrier *barrier = &block->named_barriers[number];
    if (!is_full(block, barrier)) return false;
    FOR_EACH_LANE (index, barrier->waiting_warps) {
        notify(&block->warps[index], number, false, false);
        let_go(&block->warps[index], barrier->votes);
    }
    *barrier = (NamedBarrier){0};
    block->launch->changes++;
    return true;
}

static bool follows_rules(const Executor *executor, uint32_t number, uint32_t count) {
    bool is_tile = executor->instruction->variant == WARPSTEP_BARRIER_TILE;
    if (number >= (is_tile ? NAMED_BARRIERS : USER_BARRIERS))
        raise_misuse(executor, executor->lanes, MISUSE_BARRIER_NUMBER, number);
    else if (count % COUNTED_WARP)
        raise_misuse(executor, executor->lanes, MISUSE_BARRIER_THREADS, count);
    return executor->launch->state != LAUNCH_FAILED;
}

static bool has_all_lanes_waiting(const Warp *warp) {
    if (!warp->live || warp->at_partial_barrier != warp->live) return false;
    uint32_t number = barrier_number(warp, lowest_lane(warp->live));
    FOR_EACH_LANE (lane, warp->live)
        if (parked_instruction(warp, lane)->opcode != OP_NAMED_BARRIER ||
            barrier_number(warp, lane) != number)
            return false;
    return number >= NAMED_BARRIERS ||
           !has_lane(warp->block->named_barriers[number].waiting_warps, warp->index);
}

static bool arrive_if_whole(Warp *warp) {
    if (!has_all_lanes_waiting(warp)) return false;
    Executor executor = executor_at(warp, warp->live);
    unsigned first = lowest_lane(warp->live);
    uint32_t number = barrier_number(warp, first);
    uint32_t count = warp_row(warp, executor.instruction->b)[first];
    if (!follows_rules(&executor, number, count)) return false;
    NamedBarrier *barrier = &warp->block->named_barriers[number];
    if (!barrier->arrived) barrier->expected = count;
    if (count && barrier->expected && count != barrier->expected)
        raise_misuse(&executor, warp->live, MISUSE_BARRIER_COUNTS, barrier->expected);
    notify(warp, number, true, !barrier->arrived);
    barrier->arrived += counted_threads(warp);
    FOR_EACH_LANE (lane, warp->live)
        barrier->votes += warp_row(warp, parked_instruction(warp, lane)->c)[lane] != 0;
    if (executor.instruction->variant == WARPSTEP_BARRIER_ARRIVE)
        let_go(warp, 0);
    else
        barrier->waiting_warps |= 1U << warp->index;
    open_if_full(warp->block, number);
    return true;
}

void execute_named_barrier(Executor *executor) {
    warp_wait_at_partial_barrier(executor->warp, pc_of(executor), executor->lanes);
    arrive_if_whole(executor->warp);
}

void recount_named_barriers(Warp *warp) {
    arrive_if_whole(warp);
    for (uint32_t number = 0; number < USER_BARRIERS && !warp->live; number++)
        open_if_full(warp->block, number);
}
