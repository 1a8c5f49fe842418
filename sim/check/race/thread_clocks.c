// What fences and barriers do to each thread's clocks.
#include "sim/check/race/release_acquire.h"

void clocks_join(ThreadClocks *into, const ThreadClocks *more) {
    vclock_join(&into->acquired, more->acquired);
    FOR_EACH_SCOPE (scope, SCOPE_COUNT) {
        vclock_join(&into->observed[scope], more->observed[scope]);
        vclock_join(&into->fenced[scope], more->fenced[scope]);
    }
}

void clocks_clear(ThreadClocks *clocks) {
    vclock_clear(&clocks->acquired);
    FOR_EACH_SCOPE (scope, SCOPE_COUNT) {
        vclock_clear(&clocks->observed[scope]);
        vclock_clear(&clocks->fenced[scope]);
    }
}

static void prepare_clocks(BlockOrder *order) {
    if (!order->threads) order->threads = allocate(MAX_BLOCK_THREADS, sizeof *order->threads);
    order->has_clocks = true;
}

void add_thread_past(Timeline *timeline, VectorClock **into, unsigned thread, Time time) {
    const BlockOrder *order = timeline->block;
    unsigned size = timeline->warp_size;
    const WarpOrder *warp = &order->warps[thread / size];
    vclock_join(into, timeline_stream_clock(timeline));
    vclock_raise(into, thread_key(order->id, thread), time);
    if (order->barrier > order->id) vclock_raise(into, block_key(order->id), order->barrier);
    if (warp->full_sync > order->barrier)
        vclock_raise(into, warp_key(order->id, thread / size), warp->full_sync);
    Time covered = LARGER(order->barrier, warp->full_sync);
    for (unsigned lane = 0; warp->partial_sync > covered && lane < size; lane++) {
        Time synced = order->lane_syncs[thread * size + lane];
        if (synced > covered)
            vclock_raise(into, thread_key(order->id, thread / size * size + lane), synced);
    }
    vclock_join(into, order->common.acquired);
    vclock_join(into, order->threads[thread].clocks.acquired);
}

// A fence only notes its time, since most are followed by a barrier that covers the whole block.
// Its clock is made here instead. That gives the same clock, because whatever would add to the
// thread's past calls this first.
ThreadClocks *clocks_of_thread(Timeline *timeline, unsigned thread) {
    BlockOrder *order = timeline->block;
    prepare_clocks(order);
    WarpOrder *warp = &order->warps[thread / timeline->warp_size];
    ThreadOrder *state = &order->threads[thread];
    LaneMask lane = LANE_BIT(thread % timeline->warp_size);
    VectorClock *past = NULL;
    Time past_time = 0;
    for (unsigned scope = SCOPE_COUNT; scope-- > 0;) { // a narrower scope's fence is never older
        if (!(warp->fencing[scope] & lane)) continue;
        warp->fencing[scope] &= ~lane;
        if (past_time != state->last_fence[scope])
            add_thread_past(timeline, &past, thread, past_time = state->last_fence[scope]);
        vclock_join(&state->clocks.fenced[scope], past);
    }
    vclock_clear(&past);
    warp->has_clocks |= lane;
    return &state->clocks;
}

static void acquire_observed(Timeline *timeline, unsigned thread, WarpstepScope widest) {
    const BlockOrder *order = timeline->block;
    FOR_EACH_SCOPE (scope, widest) {
        if (!order->common.observed[scope] && !order->threads[thread].clocks.observed[scope])
            continue;
        ThreadClocks *clocks = clocks_of_thread(timeline, thread);
        vclock_join(&clocks->acquired, order->common.observed[scope]);
        vclock_join(&clocks->acquired, clocks->observed[scope]);
        vclock_clear(&clocks->observed[scope]);
    }
}

void order_by_fence(Timeline *timeline, const Actor *actor, WarpstepOrder order,
                    WarpstepScope widest) {
    BlockOrder *block = timeline->block;
    WarpOrder *warp = &block->warps[actor->warp->index];
    unsigned first = actor->warp->first_thread;
    prepare_clocks(block);
    LaneMask observers = warp->has_clocks;
    FOR_EACH_SCOPE (scope, widest)
        if (block->common.observed[scope]) observers = actor->lanes;
    if (order_acquires(order))
        FOR_EACH_LANE (lane, actor->lanes & observers)
            acquire_observed(timeline, first + lane, widest);
    if (!order_releases(order)) return;
    timeline->now++;
    FOR_EACH_SCOPE (scope, widest) {
        warp->fencing[scope] |= actor->lanes;
        warp->unfenced[scope] &= ~actor->lanes;
        FOR_EACH_LANE (lane, actor->lanes)
            block->threads[first + lane].last_fence[scope] = timeline->now;
    }
}

bool has_fenced(const Timeline *timeline, const Warp *warp, LaneMask lanes) {
    const BlockOrder *order = timeline->block;
    const WarpOrder *state = &order->warps[warp->index];
    if (order->common.fenced[IN_BLOCK] || state->fencing[IN_BLOCK] & lanes) return true;
    FOR_EACH_LANE (lane, lanes & state->has_clocks)
        if (order->threads[warp->first_thread + lane].clocks.fenced[IN_BLOCK]) return true;
    return false;
}

// If every thread has fenced its last use of global memory, the block's entry stands for all their
// entries, and no clock need be made for each.
static void join_fences(Timeline *timeline, unsigned scope) {
    BlockOrder *order = timeline->block;
    LaneMask fencing = 0, unfenced = 0;
    for (unsigned w = 0; w < order->block->warp_count; w++) {
        fencing |= order->warps[w].fencing[scope];
        unfenced |= order->warps[w].unfenced[scope];
    }
    if (!fencing || (unfenced && scope != IN_BLOCK)) return;
    VectorClock **fenced = &order->common.fenced[scope];
    vclock_join(fenced, timeline_stream_clock(timeline));
    vclock_join(fenced, order->common.acquired);
    vclock_raise(fenced, block_key(order->id), timeline->now);
    for (unsigned w = 0; w < order->block->warp_count; w++) {
        WarpOrder *warp = &order->warps[w];
        FOR_EACH_LANE (lane, warp->fencing[scope] & warp->has_clocks)
            vclock_join(fenced, order->threads[w * timeline->warp_size + lane].clocks.acquired);
        warp->fencing[scope] = 0;
    }
}

// Moves the clocks of these lanes of warp `index` into `joined`.
static void take_clocks(Timeline *timeline, unsigned index, LaneMask lanes, ThreadClocks *joined) {
    WarpOrder *warp = &timeline->block->warps[index];
    LaneMask busy = warp->has_clocks;
    FOR_EACH_SCOPE (scope, SCOPE_COUNT) busy |= warp->fencing[scope];
    FOR_EACH_LANE (lane, lanes & busy) {
        ThreadClocks *clocks = clocks_of_thread(timeline, index * timeline->warp_size + lane);
        clocks_join(joined, clocks);
        clocks_clear(clocks);
    }
    warp->has_clocks &= ~lanes;
}

void join_block_clocks(Timeline *timeline) {
    BlockOrder *order = timeline->block;
    FOR_EACH_SCOPE (scope, SCOPE_COUNT) join_fences(timeline, scope);
    ThreadClocks joined = {0};
    for (unsigned w = 0; w < order->block->warp_count; w++)
        take_clocks(timeline, w, ALL_LANES, &joined);
    clocks_join(&order->common, &joined);
    clocks_clear(&joined);
    order->has_clocks = false;
}

void join_lane_clocks(Timeline *timeline, const Warp *warp, LaneMask lanes) {
    ThreadClocks joined = {0};
    take_clocks(timeline, warp->index, lanes, &joined);
    if (memcmp(&joined, &(ThreadClocks){0}, sizeof joined) == 0) return;
    FOR_EACH_LANE (lane, lanes)
        clocks_join(clocks_of_thread(timeline, warp->first_thread + lane), &joined);
    clocks_clear(&joined);
}

void clear_block_clocks(BlockOrder *order, unsigned warp_size) {
    for (unsigned w = 0; order->has_clocks && w < MAX_WARPS; w++) {
        FOR_EACH_LANE (lane, order->warps[w].has_clocks)
            clocks_clear(&order->threads[w * warp_size + lane].clocks);
        order->warps[w].has_clocks = 0;
    }
    order->has_clocks = false;
    clocks_clear(&order->common);
    releases_free(&order->releases);
    sync_objects_free(&order->sync_objects);
}
