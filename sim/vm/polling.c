// Forward progress. Lanes that poll a lock or a flag must let the thread that will change it run,
// whether that is in their own warp, another warp, another block or the host.
#include "sim/vm/execute.h"

enum {
    IDLE_POLLS_BEFORE_REST = 2,
    // Memory may change all the time without being what these lanes wait for.
    POLLS_BEFORE_REST = 64,
    POLLS_PER_TURN = 1024,
    // A polled value can take a few rounds of a loop, with barriers in it, to reach the exit.
    IDLE_TURNS_PER_BLOCK = 8,
    POLLS_BEFORE_YIELD = 1 << 16,
};

void poll_again(Executor *executor) {
    Launch *launch = executor->launch;
    Warp *warp = executor->warp;
    const Instruction *jump = executor->instruction;
    if (!(jump->flags & ONLY_POLLS)) launch->may_end_alone = true;
    if (++launch->turn_polls >= POLLS_PER_TURN) launch->ends_turn = true;

    warp->idle_polls = warp->idle_since == launch->changes ? warp->idle_polls + 1 : 0;
    warp->idle_since = launch->changes;
    if (warp->idle_polls < IDLE_POLLS_BEFORE_REST && ++warp->polls % POLLS_BEFORE_REST) {
        warp_add_path(warp, jump->target, executor->lanes);
        return;
    }
    warp_park(warp, jump->target, executor->lanes);
    warp->resting |= executor->lanes;
}

void yield_if_polling(Launch *launch) {
    launch->polls_since_yield += launch->turn_polls;
    launch->turn_polls = 0;
    launch->ends_turn = false;
    bool is_idle = launch->changes == launch->changes_seen;
    launch->changes_seen = launch->changes;
    launch->idle_turns = is_idle ? launch->idle_turns + 1 : 0;
    if (launch->idle_turns >= IDLE_TURNS_PER_BLOCK * arrlenu(launch->resident))
        launch->state = launch->may_end_alone ? LAUNCH_YIELDED : LAUNCH_STALLED;
    else if (launch->polls_since_yield >= POLLS_BEFORE_YIELD)
        launch->state = LAUNCH_YIELDED;
    if (!is_idle || launch->state != LAUNCH_RUNNING) launch->may_end_alone = false;
    if (launch->state != LAUNCH_RUNNING) launch->idle_turns = launch->polls_since_yield = 0;
}

// Some lanes that have not ended: polling ones if there are any, since they hold up the rest.
static Actor find_unfinished(const Launch *launch) {
    const Instruction *code = launch->config.kernel->code;
    Actor found = {0};
    for (ptrdiff_t i = 0; i < arrlen(launch->resident); i++) {
        const Block *block = launch->resident[i];
        for (const Warp *warp = block->warps; warp < block->warps + block->warp_count; warp++) {
            LaneMask lanes = warp->resting ? warp->resting : warp->live;
            if (!lanes || (found.warp && !warp->resting)) continue;
            found = (Actor){warp, &code[warp_lane_pc(warp, lowest_lane(lanes))], lanes};
            if (warp->resting) return found;
        }
    }
    return found;
}

void launch_declare_deadlock(Launch *launch) {
    fail_launch(launch, FAULT_DEADLOCK, find_unfinished(launch));
}
