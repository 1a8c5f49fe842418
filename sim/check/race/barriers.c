// Order from barriers. Each needs only its time: what the block, or the warp, did before that time
// happens before what any of its threads does afterwards.
#include "sim/check/race/release_acquire.h"

void order_by_barrier(Timeline *timeline) {
    timeline->now++;
    if (timeline->block->has_clocks) join_block_clocks(timeline);
    timeline->block->barrier = timeline->now;
}

// A sync of some lanes needs a small vector clock for each lane, with an entry for each lane.
static void sync_some_lanes(Timeline *timeline, const Warp *warp, LaneMask lanes) {
    BlockOrder *order = timeline->block;
    unsigned size = timeline->warp_size;
    if (!order->lane_syncs) order->lane_syncs = allocate(MAX_BLOCK_THREADS * size, sizeof(Time));
    Time *rows = order->lane_syncs + warp->first_thread * size;
    Time joined[MAX_LANES] = {0};
    FOR_EACH_LANE (lane, lanes)
        for (unsigned other = 0; other < size; other++)
            joined[other] = LARGER(joined[other], rows[lane * size + other]);
    FOR_EACH_LANE (lane, lanes) joined[lane] = timeline->now;
    FOR_EACH_LANE (lane, lanes) memcpy(rows + lane * size, joined, size * sizeof(Time));
    order->warps[warp->index].partial_sync = timeline->now;
}

void order_by_warp_sync(Timeline *timeline, const Warp *warp, LaneMask lanes) {
    timeline->now++;
    if (timeline->block->has_clocks) join_lane_clocks(timeline, warp, lanes);
    if (lanes == warp->present)
        timeline->block->warps[warp->index].full_sync = timeline->now;
    else
        sync_some_lanes(timeline, warp, lanes);
}
