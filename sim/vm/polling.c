// Forward progress. Lanes that poll a lock or a flag must let the thread that will change it run,
// whether that is in their own warp, another warp, another block or the host.
#include "sim/vm/execute.h"

enum {
    IDLE_POLLS_BEFORE_REST = 2,
    // Memory may change all the time without being what these lanes wait for.
    POLLS_BEFORE_REST = 64,
    POLLS_PER_TURN = 1024,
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
