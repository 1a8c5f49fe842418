#include "sim/check/race/release.h"

#include "sim/check/race/shadow.h"

// A scope reaches as far as the REACH_ numbers below it.
#define FOR_EACH_REACH(reach, scope) for (unsigned reach = 0; reach < (unsigned)(scope); reach++)

static bool order_acquires(WarpstepOrder order) {
    return order != WARPSTEP_RELAXED && order != WARPSTEP_RELEASE;
}

static void view_join(View *into, const View *more) {
    knowledge_join(&into->acquired, more->acquired);
    FOR_EACH_REACH (reach, REACH_COUNT) {
        knowledge_join(&into->pending[reach], more->pending[reach]);
        knowledge_join(&into->fenced[reach], more->fenced[reach]);
    }
}

static void view_forget(View *view) {
    knowledge_forget(&view->acquired);
    FOR_EACH_REACH (reach, REACH_COUNT) {
        knowledge_forget(&view->pending[reach]);
        knowledge_forget(&view->fenced[reach]);
    }
}

static void prepare_views(BlockOrder *order) {
    if (!order->threads) order->threads = allocate(MAX_BLOCK_THREADS, sizeof *order->threads);
    order->has_views = true;
}

// Adds everything that comes before what the thread did at `time`.
static void add_snapshot(Timeline *timeline, Knowledge **into, unsigned thread, Time time) {
    const BlockOrder *order = timeline->block;
    unsigned size = timeline->warp_size;
    const WarpOrder *warp = &order->warps[thread / size];
    knowledge_join(into, timeline_background(timeline));
    knowledge_learn(into, thread_key(order->id, thread), time);
    if (order->barrier > order->id) knowledge_learn(into, block_key(order->id), order->barrier);
    if (warp->synced > order->barrier)
        knowledge_learn(into, warp_key(order->id, thread / size), warp->synced);
    Time covered = LARGER(order->barrier, warp->synced);
    for (unsigned lane = 0; warp->part_synced > covered && lane < size; lane++) {
        Time synced = order->lane_synced[thread * size + lane];
        if (synced > covered)
            knowledge_learn(into, thread_key(order->id, thread / size * size + lane), synced);
    }
    knowledge_join(into, order->common.acquired);
    knowledge_join(into, order->threads[thread].view.acquired);
}

// A fence only notes its time, since most are followed by a barrier that covers the whole block.
// This takes its snapshot, and must be called before the thread learns anything more.
static View *settled_view(Timeline *timeline, unsigned thread) {
    BlockOrder *order = timeline->block;
    prepare_views(order);
    WarpOrder *warp = &order->warps[thread / timeline->warp_size];
    ThreadOrder *state = &order->threads[thread];
    LaneMask lane = LANE_BIT(thread % timeline->warp_size);
    Knowledge *snapshot = NULL;
    Time taken = 0;
    for (unsigned reach = REACH_COUNT; reach-- > 0;) { // narrower fences are never older
        if (!(warp->fencing[reach] & lane)) continue;
        warp->fencing[reach] &= ~lane;
        if (taken != state->fence[reach])
            add_snapshot(timeline, &snapshot, thread, taken = state->fence[reach]);
        knowledge_join(&state->view.fenced[reach], snapshot);
    }
    knowledge_forget(&snapshot);
    warp->has_view |= lane;
    return &state->view;
}

static void acquire_pending(Timeline *timeline, unsigned thread, WarpstepScope scope) {
    const BlockOrder *order = timeline->block;
    FOR_EACH_REACH (reach, scope) {
        if (!order->common.pending[reach] && !order->threads[thread].view.pending[reach]) continue;
        View *view = settled_view(timeline, thread);
        knowledge_join(&view->acquired, order->common.pending[reach]);
        knowledge_join(&view->acquired, view->pending[reach]);
    }
}

void release_fence(Timeline *timeline, const Actor *actor, WarpstepOrder order,
                   WarpstepScope scope) {
    BlockOrder *block = timeline->block;
    WarpOrder *warp = &block->warps[actor->warp->index];
    unsigned first = actor->warp->first_thread;
    prepare_views(block);
    if (order_acquires(order))
        FOR_EACH_LANE (lane, actor->lanes) acquire_pending(timeline, first + lane, scope);
    if (!order_releases(order) && order != WARPSTEP_CLASSIC) return;
    timeline->now++;
    FOR_EACH_REACH (reach, scope) {
        warp->fencing[reach] |= actor->lanes;
        warp->unfenced[reach] &= ~actor->lanes;
        FOR_EACH_LANE (lane, actor->lanes)
            block->threads[first + lane].fence[reach] = timeline->now;
    }
}

bool release_is_due(const Timeline *timeline, const Warp *warp, LaneMask lanes) {
    const BlockOrder *order = timeline->block;
    const WarpOrder *state = &order->warps[warp->index];
    if (order->common.fenced[REACH_BLOCK] || state->fencing[REACH_BLOCK] & lanes) return true;
    FOR_EACH_LANE (lane, lanes & state->has_view)
        if (order->threads[warp->first_thread + lane].view.fenced[REACH_BLOCK]) return true;
    return false;
}

// If every thread has fenced its last use of global memory, one entry stands for them all.
static void pool_fences(Timeline *timeline, unsigned reach) {
    BlockOrder *order = timeline->block;
    LaneMask fencing = 0, unfenced = 0;
    for (unsigned w = 0; w < order->block->warp_count; w++) {
        fencing |= order->warps[w].fencing[reach];
        unfenced |= order->warps[w].unfenced[reach];
    }
    if (!fencing || (unfenced && reach != REACH_BLOCK)) return;
    Knowledge **fenced = &order->common.fenced[reach];
    knowledge_join(fenced, timeline_background(timeline));
    knowledge_join(fenced, order->common.acquired);
    knowledge_learn(fenced, block_key(order->id), timeline->now);
    for (unsigned w = 0; w < order->block->warp_count; w++) {
        WarpOrder *warp = &order->warps[w];
        FOR_EACH_LANE (lane, warp->fencing[reach] & warp->has_view)
            knowledge_join(fenced, order->threads[w * timeline->warp_size + lane].view.acquired);
        warp->fencing[reach] = 0;
    }
}

static void pool_views(Timeline *timeline, unsigned index, LaneMask lanes, View *pooled) {
    WarpOrder *warp = &timeline->block->warps[index];
    LaneMask busy = warp->has_view;
    FOR_EACH_REACH (reach, REACH_COUNT) busy |= warp->fencing[reach];
    FOR_EACH_LANE (lane, lanes & busy) {
        View *view = settled_view(timeline, index * timeline->warp_size + lane);
        view_join(pooled, view);
        view_forget(view);
    }
    warp->has_view &= ~lanes;
}

void release_pool_block(Timeline *timeline) {
    BlockOrder *order = timeline->block;
    FOR_EACH_REACH (reach, REACH_COUNT) pool_fences(timeline, reach);
    View pooled = {0};
    for (unsigned w = 0; w < order->block->warp_count; w++)
        pool_views(timeline, w, ~(LaneMask)0, &pooled);
    view_join(&order->common, &pooled);
    view_forget(&pooled);
    order->has_views = false;
}

void release_pool_lanes(Timeline *timeline, const Warp *warp, LaneMask lanes) {
    View pooled = {0};
    pool_views(timeline, warp->index, lanes, &pooled);
    if (memcmp(&pooled, &(View){0}, sizeof pooled) == 0) return;
    FOR_EACH_LANE (lane, lanes)
        view_join(settled_view(timeline, warp->first_thread + lane), &pooled);
    view_forget(&pooled);
}

static void forget_release(Release *release) {
    FOR_EACH_REACH (reach, REACH_COUNT) knowledge_forget(&release->known[reach]);
}

// The word's record in `releases`, unless a store has replaced the value that carried it.
static Release *standing_release(Release **releases, const Signal *signal) {
    Release *release = *releases ? hmgetp_null(*releases, signal->word) : NULL;
    if (!release) return NULL;
    Shadow *shadow = signal->shadow;
    const Release *global = shadow->releases ? hmgetp_null(shadow->releases, signal->word) : NULL;
    if ((global && global->broken > release->time) ||
        shadow_written_since(shadow, signal->offset, release->time))
        forget_release(release);
    return release;
}

static void learn_word(Knowledge **into, const Signal *signal, Time time) {
    for (unsigned word = 0; word * 4 < signal->size; word++)
        knowledge_learn(into, signal->word + word, time);
}

static void receive(Timeline *timeline, const Signal *signal, const Release *release,
                    unsigned reach) {
    if (!release->known[reach]) return;
    Stream *stream = timeline->stream;
    if (timeline->block) {
        View *view = settled_view(timeline, signal->thread);
        knowledge_join(order_acquires(signal->order) ? &view->acquired : &view->pending[reach],
                       release->known[reach]);
    } else if (!order_acquires(signal->order)) {
        return;
    }
    // Whatever follows this operation has this too. Without rivals, that goes without saying.
    if (stream->oldest_rival != END_OF_TIME)
        knowledge_join(&arrlast(stream->history).learned, release->known[reach]);
}

static void await_writes(Timeline *timeline, const Signal *signal) {
    const Summary *summaries = signal->shadow->summaries;
    Time latest = LARGER(summaries[PLANE_WRITES].latest, summaries[PLANE_ATOMIC_WRITES].latest);
    bool is_shared = timeline->block && signal->shadow->is_shared;
    if (latest < (is_shared ? timeline->block->barrier : timeline->safe)) return;
    timeline->now = LARGER(timeline->now, latest + 1);
    if (timeline->block)
        learn_word(&settled_view(timeline, signal->thread)->acquired, signal, latest + 1);
    if (!is_shared && timeline->stream->oldest_rival != END_OF_TIME)
        learn_word(&arrlast(timeline->stream->history).learned, signal, latest + 1);
}

void release_read(Timeline *timeline, const Signal *signal, bool waits) {
    const Release *global = standing_release(&signal->shadow->releases, signal);
    if (timeline->block && signal->scope >= WARPSTEP_SCOPE_BLOCK) {
        const Release *own = standing_release(&timeline->block->releases, signal);
        bool sees_device = signal->scope >= WARPSTEP_SCOPE_DEVICE;
        if (own && (own->has_more || !sees_device || !order_acquires(signal->order)))
            receive(timeline, signal, own, REACH_BLOCK);
        if (global && sees_device) receive(timeline, signal, global, REACH_DEVICE);
    }
    if (global && signal->scope == WARPSTEP_SCOPE_SYSTEM && (global->has_more || !timeline->block))
        receive(timeline, signal, global, REACH_SYSTEM);
    if (waits) await_writes(timeline, signal);
}

// What this write releases to those within each reach.
static void gather(Timeline *timeline, const Signal *signal, Knowledge *released[REACH_COUNT]) {
    if (!timeline->block) {
        if (!order_releases(signal->order) && signal->order != WARPSTEP_CLASSIC) return;
        knowledge_join(&released[REACH_SYSTEM], timeline_background(timeline));
        knowledge_join(&released[REACH_SYSTEM], arrlast(timeline->stream->history).learned);
        knowledge_learn(&released[REACH_SYSTEM], stream_key(timeline->stream->operation->stream),
                        timeline->now);
        return;
    }
    const View *view = settled_view(timeline, signal->thread);
    Knowledge *snapshot = NULL;
    if (order_releases(signal->order))
        add_snapshot(timeline, &snapshot, signal->thread, timeline->now);
    FOR_EACH_REACH (reach, signal->shadow->is_shared ? SMALLER(signal->scope, 1) : signal->scope) {
        knowledge_join(&released[reach], timeline->block->common.fenced[reach]);
        knowledge_join(&released[reach], view->fenced[reach]);
        knowledge_join(&released[reach], snapshot);
    }
    knowledge_forget(&snapshot);
}

static Release *publish(Timeline *timeline, const Signal *signal, Release **releases,
                        unsigned reach, Knowledge *released) {
    const Stream *stream = timeline->stream;
    Release *release = standing_release(releases, signal);
    if (!release) {
        hmputs(*releases, ((Release){.key = signal->word}));
        release = hmgetp(*releases, signal->word);
    }
    // What earlier operations released is part of this release already.
    if (release->time < SMALLER(arrlast(stream->history).start, timeline->safe))
        knowledge_forget(&release->known[reach]);
    knowledge_join(&release->known[reach], released);
    learn_word(&release->known[reach], signal, timeline->now);
    signal->shadow->released_at = release->time = timeline->now;
    return release;
}

static void break_sequence(Timeline *timeline, const Signal *signal) {
    Shadow *shadow = signal->shadow;
    if (!shadow->released_at) return;
    Release **releases = shadow->is_shared ? &timeline->block->releases : &shadow->releases;
    Release *release = hmgetp_null(*releases, signal->word);
    if (release) forget_release(release);
    // Blocks keep records of their own, which this one outdates.
    if (!shadow->is_shared) hmputs(*releases, ((Release){signal->word, .broken = timeline->now}));
}

void release_write(Timeline *timeline, const Signal *signal, bool is_update) {
    timeline->now++;
    if (!is_update) break_sequence(timeline, signal);
    Knowledge *released[REACH_COUNT] = {0};
    gather(timeline, signal, released);
    FOR_EACH_REACH (reach, REACH_COUNT) {
        if (!released[reach]) continue;
        Release **releases =
            reach == REACH_BLOCK ? &timeline->block->releases : &signal->shadow->releases;
        Release *release = publish(timeline, signal, releases, reach, released[reach]);
        release->has_more |=
            reach == REACH_BLOCK ? released[reach] != released[REACH_DEVICE] : !timeline->block;
    }
    FOR_EACH_REACH (reach, REACH_COUNT) knowledge_forget(&released[reach]);
}

void release_forget_all(Release **releases) {
    for (size_t i = 0; i < hmlenu(*releases); i++) forget_release(&(*releases)[i]);
    hmfree(*releases);
}

void release_forget_block(BlockOrder *order, unsigned warp_size) {
    for (unsigned w = 0; order->has_views && w < MAX_WARPS; w++) {
        FOR_EACH_LANE (lane, order->warps[w].has_view)
            view_forget(&order->threads[w * warp_size + lane].view);
        order->warps[w].has_view = 0;
    }
    order->has_views = false;
    view_forget(&order->common);
    release_forget_all(&order->releases);
}
