// Operations, their streams, and the slices of time in which each ran.
#include "sim/check/race/release_acquire.h"

// Launches made without the runtime run one after another.
static const Operation LONE_LAUNCH = {.stream = HOST_STREAM + 1, .name = "a kernel"};

static const Operation *operation_of(const Launch *launch) {
    return launch->config.operation ? launch->config.operation : &LONE_LAUNCH;
}

// ---- The order of streams

// The sequence number of the stream's last operation that comes before this one, or is this one.
static uint32_t last_followed(const Operation *operation, uint32_t stream) {
    if (stream == operation->stream) return operation->sequence;
    return stream < arrlenu(operation->follows) ? operation->follows[stream] : 0;
}

bool timeline_follows(const Timeline *timeline, const OperationRecord *earlier) {
    return earlier != running_record(timeline) &&
           earlier->operation.sequence <=
               last_followed(timeline->stream->operation, earlier->operation.stream);
}

// How many of a stream's records come before this operation, or are this one's.
static size_t count_followed(const Operation *operation, const StreamOrder *stream) {
    uint32_t last = last_followed(operation, stream->number);
    size_t low = 0, high = arrlenu(stream->records);
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (stream->records[middle]->operation.sequence <= last)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// When the stream first did something that does not come before this operation.
static Time first_concurrent_in(const Operation *operation, const StreamOrder *stream) {
    size_t followed = count_followed(operation, stream);
    return followed < arrlenu(stream->records) ? stream->records[followed]->start : END_OF_TIME;
}

static Time first_concurrent(const Timeline *timeline, const Operation *operation) {
    Time first = END_OF_TIME;
    for (size_t i = 0; i < arrlenu(timeline->streams); i++) {
        Time start = first_concurrent_in(operation, timeline->streams[i]);
        first = SMALLER(first, start);
    }
    return first;
}

VectorClock *timeline_stream_clock(Timeline *timeline) {
    StreamOrder *stream = timeline->stream;
    if (stream->clock) return stream->clock;
    vclock_join(&stream->clock, stream->inherited);
    for (size_t i = 0; i < arrlenu(timeline->streams); i++) {
        const StreamOrder *other = timeline->streams[i];
        if (!count_followed(stream->operation, other)) continue;
        Time concurrent = first_concurrent_in(stream->operation, other);
        vclock_raise(&stream->clock, stream_key(other->number),
                     SMALLER(concurrent, stream->grid_barrier));
    }
    return stream->clock;
}

StreamOrder *timeline_stream(const Timeline *timeline, uint32_t number) {
    for (size_t i = 0; i < arrlenu(timeline->streams); i++)
        if (timeline->streams[i]->number == number) return timeline->streams[i];
    return NULL;
}

// ---- Forgetting

static void drop_records(Timeline *timeline, StreamOrder *stream, size_t count) {
    for (size_t i = 0; i < count; i++) {
        vclock_clear(&stream->records[i]->acquired);
        free(stream->records[i]);
    }
    arrdeln(stream->records, 0, count);
    timeline->record_count -= count;
}

static void drop_stream(Timeline *timeline, size_t index) {
    StreamOrder *stream = timeline->streams[index];
    drop_records(timeline, stream, arrlenu(stream->records));
    vclock_clear(&stream->inherited);
    vclock_clear(&stream->clock);
    arrfree(stream->records);
    free(stream);
    arrdelswap(timeline->streams, index);
}

static void end_slice(Timeline *timeline) {
    timeline->stream = NULL;
    timeline->block = NULL;
}

// Drops the first slices, and the records and streams that no other slice needs.
static void forget_slices(Timeline *timeline, size_t count) {
    bool is_all = count == arrlenu(timeline->slices);
    Time time = timeline->forgotten = is_all ? ++timeline->now : timeline->slices[count].start;
    if (count) arrdeln(timeline->slices, 0, count);
    timeline->recent_slices[0] = timeline->recent_slices[1] = 0;
    for (size_t i = arrlenu(timeline->streams); i-- > 0;) {
        StreamOrder *stream = timeline->streams[i];
        size_t over = 0;
        while (over + 1 < arrlenu(stream->records) && stream->records[over + 1]->start <= time)
            over++;
        if (stream->last_slice < time && !stream->launch)
            drop_stream(timeline, i);
        else
            drop_records(timeline, stream, over);
    }
    end_slice(timeline);
}

void timeline_host_goes_on(Timeline *timeline, const Operation *host) {
    if (!arrlen(timeline->streams) || first_concurrent(timeline, host) != END_OF_TIME) return;
    forget_slices(timeline, arrlenu(timeline->slices));
    sync_objects_free(&timeline->sync_objects);
    clocks_clear(&timeline->host);
}

static void keep_within_limits(Timeline *timeline) {
    if (arrlen(timeline->slices) >= MAX_SLICES || timeline->record_count >= MAX_OPERATIONS ||
        arrlen(timeline->streams) >= MAX_STREAMS)
        forget_slices(timeline, arrlenu(timeline->slices) / 2);
}

// ---- Slices

static void begin_operation(Timeline *timeline, StreamOrder *stream, const Operation *operation,
                            const Launch *launch) {
    vclock_clear(&stream->inherited);
    vclock_clear(&stream->clock);
    for (size_t i = 0; i < arrlenu(timeline->streams); i++) {
        const StreamOrder *other = timeline->streams[i];
        size_t followed = count_followed(operation, other);
        if (followed) vclock_join(&stream->inherited, other->records[followed - 1]->acquired);
    }
    OperationRecord record = {.operation = *operation,
                              .kernel = launch ? launch->config.kernel : NULL,
                              .start = timeline->now};
    record.operation.follows = NULL;
    vclock_join(&record.acquired, stream->inherited);
    arrput(stream->records, duplicate(&record, sizeof record));
    stream->grid_barrier = timeline->now;
    timeline->record_count++;
    timeline->operations_begun++;
}

static StreamOrder *enter_stream(Timeline *timeline, const Operation *operation,
                                 const Launch *launch) {
    keep_within_limits(timeline);
    timeline->now++;
    StreamOrder *stream = timeline_stream(timeline, operation->stream);
    if (!stream) {
        stream = duplicate(&(StreamOrder){.number = operation->stream}, sizeof *stream);
        arrput(timeline->streams, stream);
    }
    if (!arrlen(stream->records) || stream->launch != launch ||
        arrlast(stream->records)->operation.sequence != operation->sequence)
        begin_operation(timeline, stream, operation, launch);
    stream->operation = operation;
    stream->launch = launch;
    stream->last_slice = timeline->now;
    if (stream->concurrent_as_of != timeline->operations_begun) {
        stream->concurrent_as_of = timeline->operations_begun;
        stream->first_concurrent = first_concurrent(timeline, operation);
    }
    return timeline->stream = stream;
}

void timeline_enter_operation(Timeline *timeline, const Operation *operation) {
    timeline->all_ordered = enter_stream(timeline, operation, NULL)->first_concurrent;
    timeline->block = NULL;
    timeline->keep_global = KEEP_ALL;
    TimeSlice slice = {.start = timeline->now, .record = running_record(timeline)};
    arrput(timeline->slices, slice);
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
    const StreamOrder *stream = enter_stream(timeline, operation_of(block->launch), block->launch);
    BlockOrder *order = find_block(timeline, block);
    if (!order) order = begin_block(timeline, block);

    const Kernel *kernel = block->launch->config.kernel;
    timeline->keep_shared = kernel->orders_memory ? KEEP_ALL
                            : kernel->syncs_warps ? KEEP_TWO_WARPS
                                                  : KEEP_TWO_THREADS;
    // In global memory, two are enough only if every unordered epoch from an earlier slice is
    // another block's of this launch: the block has not been set aside, and no stream is beside it.
    bool runs_alone =
        order->slice_start < stream->grid_barrier && stream->first_concurrent == END_OF_TIME;
    timeline->keep_global = runs_alone ? timeline->keep_shared : KEEP_ALL;
    timeline->all_ordered = SMALLER(stream->grid_barrier, stream->first_concurrent);
    timeline->block = order;
    order->slice_start = timeline->now;
    TimeSlice slice = {timeline->now, order->id, block->index, running_record(timeline)};
    arrput(timeline->slices, slice);
}

void timeline_end_block(Timeline *timeline, const Block *block) {
    BlockOrder *order = find_block(timeline, block);
    if (!order) return;
    clear_block_clocks(order, timeline->warp_size);
    order->block = NULL;
    end_slice(timeline);
}

void timeline_end_launch(Timeline *timeline, const Launch *launch) {
    // A launch that fails leaves blocks unfinished.
    for (size_t i = 0; i < arrlenu(launch->resident); i++)
        timeline_end_block(timeline, launch->resident[i]);
    StreamOrder *stream = timeline_stream(timeline, operation_of(launch)->stream);
    if (stream) stream->launch = NULL;
    end_slice(timeline);
}

void timeline_grid_barrier(Timeline *timeline, const Launch *launch) {
    StreamOrder *stream = enter_stream(timeline, operation_of(launch), launch);
    stream->grid_barrier = timeline->now;
    vclock_join(&stream->inherited, running_record(timeline)->acquired);
    vclock_clear(&stream->clock);
    end_slice(timeline);
}

static bool slice_holds(const Timeline *timeline, size_t index, Time time) {
    return timeline->slices[index].start <= time &&
           (index + 1 == arrlenu(timeline->slices) || time < timeline->slices[index + 1].start);
}

const TimeSlice *timeline_slice(Timeline *timeline, Time time) {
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

void timeline_free(Timeline *timeline) {
    for (size_t i = 0; i < arrlenu(timeline->blocks); i++) {
        BlockOrder *order = timeline->blocks[i];
        clear_block_clocks(order, timeline->warp_size);
        free(order->threads);
        free(order->lane_syncs);
        free(order->flag_reads);
        free(order);
    }
    while (arrlen(timeline->streams)) drop_stream(timeline, 0);
    sync_objects_free(&timeline->sync_objects);
    clocks_clear(&timeline->host);
    arrfree(timeline->blocks);
    arrfree(timeline->streams);
    arrfree(timeline->slices);
}
