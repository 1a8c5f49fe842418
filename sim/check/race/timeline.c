#include "sim/check/race/release.h"

// Launches made without the runtime run one after another.
static const Operation LONE_LAUNCH = {.stream = HOST_STREAM + 1, .name = "a kernel"};

static const Operation *operation_of(const Launch *launch) {
    return launch->config.operation ? launch->config.operation : &LONE_LAUNCH;
}

static uint32_t last_followed(const Operation *operation, size_t stream) {
    if (stream == operation->stream) return operation->sequence;
    return stream < arrlenu(operation->follows) ? operation->follows[stream] : 0;
}

bool operation_follows(const Operation *later, const Operation *earlier) {
    return later != earlier && earlier->sequence <= last_followed(later, earlier->stream);
}

// How many operations of a stream's history come before this one, or are this one.
static size_t count_followed(const Timeline *timeline, const Operation *operation, size_t stream) {
    const PastOperation *history = timeline->streams[stream]->history;
    uint32_t last = last_followed(operation, stream);
    size_t low = 0, high = arrlenu(history);
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (history[middle].sequence <= last)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// When the stream first did something that does not come before this operation.
static Time first_rival(const Timeline *timeline, const Operation *operation, size_t stream) {
    const PastOperation *history = timeline->streams[stream]->history;
    size_t followed = count_followed(timeline, operation, stream);
    return followed < arrlenu(history) ? history[followed].start : END_OF_TIME;
}

static Stream *stream_of(Timeline *timeline, const Operation *operation) {
    while (arrlenu(timeline->streams) <= operation->stream)
        arrput(timeline->streams, allocate(1, sizeof(Stream)));
    return timeline->streams[operation->stream];
}

static void begin_operation(Timeline *timeline, Stream *stream, const Operation *operation) {
    knowledge_forget(&stream->inherited);
    knowledge_forget(&stream->background);
    for (size_t other = 0; other < arrlenu(timeline->streams); other++) {
        size_t followed = count_followed(timeline, operation, other);
        if (followed)
            knowledge_join(&stream->inherited,
                           timeline->streams[other]->history[followed - 1].learned);
    }
    PastOperation record = {operation->sequence, timeline->now, NULL};
    knowledge_join(&record.learned, stream->inherited);
    arrput(stream->history, record);
    stream->operation = operation;
    stream->settled = timeline->now;
    timeline->operations_begun++;
}

static Stream *enter_stream(Timeline *timeline, const Operation *operation, const Launch *launch) {
    Stream *stream = stream_of(timeline, operation);
    timeline->now++;
    if (stream->operation != operation || stream->launch != launch)
        begin_operation(timeline, stream, operation);
    stream->launch = launch;
    if (stream->rivals_known != timeline->operations_begun) {
        stream->rivals_known = timeline->operations_begun;
        stream->oldest_rival = END_OF_TIME;
        for (size_t other = 0; other < arrlenu(timeline->streams); other++) {
            Time start = first_rival(timeline, operation, other);
            stream->oldest_rival = SMALLER(stream->oldest_rival, start);
        }
    }
    return timeline->stream = stream;
}

void timeline_enter_operation(Timeline *timeline, const Operation *operation) {
    timeline->safe = enter_stream(timeline, operation, NULL)->oldest_rival;
    timeline->block = NULL;
    timeline->keep_global = KEEP_ALL;
    arrput(timeline->slices, ((Slice){.start = timeline->now, .operation = operation}));
}

static BlockOrder *find_block(const Timeline *timeline, const Block *block) {
    for (size_t i = 0; i < arrlenu(timeline->blocks); i++)
        if (timeline->blocks[i]->block == block) return timeline->blocks[i];
    return NULL;
}

static BlockOrder *begin_block(Timeline *timeline, const Block *block) {
    BlockOrder *order = find_block(timeline, NULL);
    if (!order) {
        order = allocate(1, sizeof *order);
        arrput(timeline->blocks, order);
    }
    order->block = block;
    order->id = order->barrier = timeline->now;
    order->slice_start = 0;
    memset(order->warps, 0, block->warp_count * sizeof *order->warps);
    return order;
}

void timeline_enter_block(Timeline *timeline, const Block *block) {
    const Operation *operation = operation_of(block->launch);
    const Stream *stream = enter_stream(timeline, operation, block->launch);
    BlockOrder *order = find_block(timeline, block);
    if (!order) order = begin_block(timeline, block);

    const Kernel *kernel = block->launch->config.kernel;
    timeline->keep_shared = kernel->orders_memory ? KEEP_ALL
                            : kernel->syncs_warps ? KEEP_TWO_WARPS
                                                  : KEEP_TWO_THREADS;
    // Keeping two relies on any live stamp from an earlier slice being another block's.
    bool is_simple = order->slice_start < stream->settled && stream->oldest_rival == END_OF_TIME;
    timeline->keep_global = is_simple ? timeline->keep_shared : KEEP_ALL;
    timeline->safe = SMALLER(stream->settled, stream->oldest_rival);
    timeline->block = order;
    order->slice_start = timeline->now;
    arrput(timeline->slices, ((Slice){timeline->now, order->id, block->index, operation}));
}

static void end_turn(Timeline *timeline) {
    timeline->stream = NULL;
    timeline->block = NULL;
}

void timeline_end_block(Timeline *timeline, const Block *block) {
    BlockOrder *order = find_block(timeline, block);
    if (!order) return;
    release_forget_block(order, timeline->warp_size);
    order->block = NULL;
    end_turn(timeline);
}

void timeline_end_launch(Timeline *timeline, const Launch *launch) {
    // A launch that fails leaves blocks unfinished.
    for (size_t i = 0; i < arrlenu(launch->resident); i++)
        timeline_end_block(timeline, launch->resident[i]);
    stream_of(timeline, operation_of(launch))->launch = NULL;
    end_turn(timeline);
}

void timeline_grid_barrier(Timeline *timeline, const Launch *launch) {
    Stream *stream = enter_stream(timeline, operation_of(launch), launch);
    stream->settled = timeline->now;
    knowledge_join(&stream->inherited, arrlast(stream->history).learned);
    knowledge_forget(&stream->background);
    end_turn(timeline);
}

void timeline_barrier(Timeline *timeline) {
    timeline->now++;
    if (timeline->block->has_views) release_pool_block(timeline);
    timeline->block->barrier = timeline->now;
}

// Each lane comes after whatever any of them came after.
static void sync_some_lanes(Timeline *timeline, const Warp *warp, LaneMask lanes) {
    BlockOrder *order = timeline->block;
    unsigned size = timeline->warp_size;
    if (!order->lane_synced) order->lane_synced = allocate(MAX_BLOCK_THREADS * size, sizeof(Time));
    Time *rows = order->lane_synced + warp->first_thread * size;
    Time pooled[MAX_LANES] = {0};
    FOR_EACH_LANE (lane, lanes)
        for (unsigned other = 0; other < size; other++)
            pooled[other] = LARGER(pooled[other], rows[lane * size + other]);
    FOR_EACH_LANE (lane, lanes) pooled[lane] = timeline->now;
    FOR_EACH_LANE (lane, lanes) memcpy(rows + lane * size, pooled, size * sizeof(Time));
    order->warps[warp->index].part_synced = timeline->now;
}

void timeline_warp_sync(Timeline *timeline, const Warp *warp, LaneMask lanes) {
    timeline->now++;
    if (timeline->block->has_views) release_pool_lanes(timeline, warp, lanes);
    if (lanes == warp->present)
        timeline->block->warps[warp->index].synced = timeline->now;
    else
        sync_some_lanes(timeline, warp, lanes);
}

static bool slice_holds(const Timeline *timeline, size_t index, Time time) {
    return timeline->slices[index].start <= time &&
           (index + 1 == arrlenu(timeline->slices) || time < timeline->slices[index + 1].start);
}

const Slice *timeline_slice(Timeline *timeline, Time time) {
    size_t *recent = timeline->recent_slices;
    if (slice_holds(timeline, recent[0], time)) return &timeline->slices[recent[0]];
    size_t low = recent[1], high = arrlenu(timeline->slices);
    if (!slice_holds(timeline, low, time))
        for (low = 0; high - low > 1;) {
            size_t middle = (low + high) / 2;
            if (timeline->slices[middle].start <= time)
                low = middle;
            else
                high = middle;
        }
    recent[1] = recent[0];
    return &timeline->slices[recent[0] = low];
}

Knowledge *timeline_background(Timeline *timeline) {
    Stream *stream = timeline->stream;
    if (stream->background) return stream->background;
    knowledge_join(&stream->background, stream->inherited);
    for (size_t other = 0; other < arrlenu(timeline->streams); other++) {
        if (!count_followed(timeline, stream->operation, other)) continue;
        Time rival = first_rival(timeline, stream->operation, other);
        knowledge_learn(&stream->background, stream_key(other), SMALLER(rival, stream->settled));
    }
    return stream->background;
}

static bool precedes_within_block(const Timeline *timeline, Stamp stamp, unsigned thread) {
    const BlockOrder *order = timeline->block;
    unsigned other = stamp_thread(stamp), size = timeline->warp_size;
    Time time = stamp_time(stamp);
    if (other == thread || time < order->barrier) return true;
    if ((other ^ thread) >= size) return false;
    const WarpOrder *warp = &order->warps[thread / size];
    return time < warp->synced ||
           (time < warp->part_synced && time < order->lane_synced[thread * size + other % size]);
}

static bool is_known(const Timeline *timeline, const Knowledge *known, const Slice *slice,
                     Stamp stamp, Key word) {
    if (!known) return false;
    Time time = stamp_time(stamp);
    unsigned thread = stamp_thread(stamp);
    if (time < knowledge_time(known, stream_key(slice->operation->stream))) return true;
    if (word && time < knowledge_time(known, word)) return true;
    return slice->block &&
           (time < knowledge_time(known, block_key(slice->block)) ||
            time < knowledge_time(known, thread_key(slice->block, thread)) ||
            time < knowledge_time(known, warp_key(slice->block, thread / timeline->warp_size)));
}

bool timeline_precedes(Timeline *timeline, Stamp stamp, Key word, unsigned thread) {
    const Stream *stream = timeline->stream;
    const BlockOrder *order = timeline->block;
    const Slice *slice = timeline_slice(timeline, stamp_time(stamp));
    if (order && slice->block == order->id && precedes_within_block(timeline, stamp, thread))
        return true;
    if (slice->operation == stream->operation) {
        if (!order || stamp_time(stamp) < stream->settled) return true;
    } else if (operation_follows(stream->operation, slice->operation)) {
        return true;
    }
    if (!order) return is_known(timeline, arrlast(stream->history).learned, slice, stamp, word);
    return is_known(timeline, stream->inherited, slice, stamp, word) ||
           is_known(timeline, order->common.acquired, slice, stamp, word) ||
           (order->threads &&
            is_known(timeline, order->threads[thread].view.acquired, slice, stamp, word));
}

void timeline_free(Timeline *timeline) {
    for (size_t i = 0; i < arrlenu(timeline->blocks); i++) {
        BlockOrder *order = timeline->blocks[i];
        release_forget_block(order, timeline->warp_size);
        free(order->threads);
        free(order->lane_synced);
        free(order);
    }
    for (size_t i = 0; i < arrlenu(timeline->streams); i++) {
        Stream *stream = timeline->streams[i];
        for (size_t past = 0; past < arrlenu(stream->history); past++)
            knowledge_forget(&stream->history[past].learned);
        knowledge_forget(&stream->inherited);
        knowledge_forget(&stream->background);
        arrfree(stream->history);
        free(stream);
    }
    arrfree(timeline->blocks);
    arrfree(timeline->streams);
    arrfree(timeline->slices);
}
