// The exact test of order. An earlier access happens before the running thread's next one through
// its block's barriers, through streams, or through a clock that the thread has acquired.
#include "sim/check/race/timeline.h"

// For an epoch of the running block.
static bool before_by_barriers(const Timeline *timeline, Epoch epoch, unsigned thread) {
    const BlockOrder *order = timeline->block;
    unsigned other = epoch_thread(epoch), size = timeline->warp_size;
    Time time = epoch_time(epoch);
    if (other == thread || time < order->barrier) return true;
    if ((other ^ thread) >= size) return false; // another warp
    const WarpOrder *warp = &order->warps[thread / size];
    return time < warp->full_sync ||
           (time < warp->partial_sync && time < order->lane_syncs[thread * size + other % size]);
}

static bool before_by_streams(const Timeline *timeline, const TimeSlice *slice, Epoch epoch) {
    if (slice->record != running_record(timeline)) return timeline_follows(timeline, slice->record);
    // The host, a copy or a fill is like one thread. A launch's blocks have only its grid barriers.
    return !timeline->block || epoch_time(epoch) < timeline->stream->grid_barrier;
}

// Does some entry of the clock cover the epoch: its stream's, word's, block's, warp's or thread's?
static bool clock_has(const Timeline *timeline, const VectorClock *clock, const TimeSlice *slice,
                      Epoch epoch, ClockKey word) {
    if (!clock) return false;
    Time time = epoch_time(epoch);
    unsigned thread = epoch_thread(epoch);
    if (time < vclock_time(clock, stream_key(slice->record->operation.stream))) return true;
    if (word && time < vclock_time(clock, word)) return true;
    return slice->block &&
           (time < vclock_time(clock, block_key(slice->block)) ||
            time < vclock_time(clock, thread_key(slice->block, thread)) ||
            time < vclock_time(clock, warp_key(slice->block, thread / timeline->warp_size)));
}

bool happens_before(Timeline *timeline, Epoch epoch, ClockKey word, unsigned thread) {
    if (epoch_time(epoch) < timeline->forgotten) return true;
    const BlockOrder *order = timeline->block;
    const TimeSlice *slice = timeline_slice(timeline, epoch_time(epoch));
    if (order && slice->block == order->id && before_by_barriers(timeline, epoch, thread))
        return true;
    if (before_by_streams(timeline, slice, epoch)) return true;
    if (!order) return clock_has(timeline, running_record(timeline)->acquired, slice, epoch, word);
    return clock_has(timeline, timeline->stream->inherited, slice, epoch, word) ||
           clock_has(timeline, order->common.acquired, slice, epoch, word) ||
           (order->threads &&
            clock_has(timeline, order->threads[thread].clocks.acquired, slice, epoch, word));
}

bool happens_before_a_fence(Timeline *timeline, Epoch epoch, ClockKey word, unsigned thread) {
    const BlockOrder *order = timeline->block;
    if (!order || !order->threads) return false;
    const TimeSlice *slice = timeline_slice(timeline, epoch_time(epoch));
    for (unsigned scope = 0; scope < SCOPE_COUNT; scope++)
        if (clock_has(timeline, order->common.observed[scope], slice, epoch, word) ||
            clock_has(timeline, order->threads[thread].clocks.observed[scope], slice, epoch, word))
            return true;
    return false;
}
