// Most accesses cannot race with anything so far: reads of an array that nobody is writing, or
// writes that move up through one. A Summary of each class shows that without a look at the cells.
//
// Such accesses go in a log, one entry for each instruction. The invariant is that no logged access
// races with anything before it. The log is moved into the cells only when an access comes that
// might race with it. Often a barrier or the host's wait comes first, and the log is thrown away.
#ifndef SIM_CHECK_RACE_FAST_LOG_H
#define SIM_CHECK_RACE_FAST_LOG_H

#include "sim/check/race/checker.h"

// The bytes that a batch may use. `overlaps` if two of its lanes may use the same.
typedef struct {
    uint32_t start, end;
    bool overlaps;
} ByteRange;

#define ANY_BYTES ((ByteRange){0, UINT32_MAX, true})

ByteRange scattered_range(const Access *access, LaneMask lanes);
// For one more batch and its offsets.
void log_make_room(Shadow *shadow);

// May some access of the class be both unordered and at or above `start`?
INLINED bool summary_may_meet(const Summary *summary, Time all_ordered, uint32_t start) {
    return summary->latest >= all_ordered && (summary->since > all_ordered || summary->end > start);
}

INLINED void summarise(Shadow *shadow, const Batch *batch, ByteRange range) {
    Summary *summary = &shadow->summaries[batch->class];
    if (summary->latest < batch->times.all_ordered)
        *summary = (Summary){.since = summary->latest + 1};
    if (batch->class == PLAIN_READS) shadow->earlier_reads_end = summary->end;
    summary->latest = batch->times.now;
    summary->end = LARGER(summary->end, range.end);
}

// A bit for each class that may hold an access which races with one of this class.
INLINED unsigned classes_in_the_way(const Shadow *shadow, AccessClass class, Time all_ordered,
                                    ByteRange range) {
#define MEETS(other)                                                                               \
    (summary_may_meet(&shadow->summaries[other], all_ordered, range.start) << (other))
    unsigned classes = MEETS(PLAIN_WRITES);
    if (class == PLAIN_READS) return classes | MEETS(ATOMIC_WRITES);
    if (class != ATOMIC_READS) classes |= MEETS(PLAIN_READS);
    if (class != PLAIN_WRITES && !has_narrow_atomics(shadow)) return classes;
    classes |= MEETS(ATOMIC_WRITES);
    if (class == ATOMIC_READS) return classes;
    return classes | MEETS(ATOMIC_READS) | range.overlaps << class;
#undef MEETS
}

// Drops the log if nothing can race with it any more: for a shared array, if the block has passed a
// barrier since; for any other, if its time has been forgotten.
INLINED void log_expire(Shadow *shadow, Time all_ordered) {
    Time over = shadow->is_shared ? all_ordered : shadow->timeline->forgotten;
    if (shadow->log_count && shadow->log[shadow->log_count - 1].times.now < over)
        shadow->log_count = shadow->offset_count = 0;
}

// Makes the last entry longer, if the batch carries on where that stopped. One warp after another
// makes one long run, and so do the host's accesses in a loop.
INLINED bool log_extend(Shadow *shadow, const Batch *batch) {
    if (!shadow->log_count) return false;
    Batch *last = &shadow->log[shadow->log_count - 1];
    if (last->lanes || last->times.now != batch->times.now || last->class != batch->class ||
        last->offset + last->count * last->size != batch->offset)
        return false;
    if (last->accessor + last->count == batch->accessor && last->size == batch->size)
        last->count += batch->count;
    else if (last->accessor == batch->accessor && last->count == 1 && batch->count == 1)
        last->size += batch->size;
    else
        return false;
    last->times.warp_sync = SMALLER(last->times.warp_sync, batch->times.warp_sync);
    return true;
}

// `offsets` has `lane_count` entries, a multiple of CHUNK.
INLINED void log_add(Shadow *shadow, const Batch *batch, const uint32_t *offsets,
                     unsigned lane_count) {
    if (!batch->lanes && log_extend(shadow, batch)) return;
    if (UNLIKELY(shadow->log_count == shadow->log_capacity ||
                 (batch->lanes && shadow->offset_count + lane_count > shadow->offset_capacity)))
        log_make_room(shadow);
    Batch *entry = &shadow->log[shadow->log_count++];
    // Field by field, the batch goes straight from the CPU's registers into the log.
    const SyncTimes *times = &batch->times;
    *entry = (Batch){
        {times->now, times->all_ordered, times->slice_start, times->barrier, times->warp_sync},
        batch->lanes,
        batch->lanes ? shadow->offset_count : batch->offset,
        batch->size,
        batch->accessor,
        batch->count,
        batch->class,
        batch->keep};
    if (!batch->lanes) return;
    for (unsigned lane = 0; lane < lane_count; lane += CHUNK)
        memcpy(shadow->log_offsets + entry->offset + lane, offsets + lane, CHUNK * sizeof *offsets);
    shadow->offset_count += lane_count;
}

// In `x[i] += 1`, whatever races with the read races with the write too. If the last logged batch
// is such a read, this takes it back, so that the write can be logged in its turn.
INLINED void log_retract_read(Shadow *shadow, const Batch *write) {
    if (!shadow->log_count || write->lanes || write->accessor & ACCESSOR_FLAG) return;
    Batch *read = &shadow->log[shadow->log_count - 1];
    if (read->class != PLAIN_READS || read->lanes || read->times.now != write->times.now ||
        read->offset != write->offset || read->size != write->size || read->count != write->count ||
        (read->accessor ^ write->accessor) & ACCESSOR_THREAD)
        return;
    shadow->log_count--;
    shadow->summaries[PLAIN_READS].end = shadow->earlier_reads_end;
}

// Has the same effect as compare_and_record with all the classes that can conflict with the
// batch's.
INLINED void check_batch(RaceChecker *checker, const Check *check, AccessClass class,
                         ByteRange range) {
    const Batch *batch = &check->batch;
    Shadow *shadow = check->shadow;
    log_expire(shadow, batch->times.all_ordered);
    if (class == PLAIN_WRITES) log_retract_read(shadow, batch);
    unsigned classes = classes_in_the_way(shadow, class, batch->times.all_ordered, range);
    summarise(shadow, batch, range);
    if (!classes) {
        log_add(shadow, batch, check->access ? check->access->offsets : NULL,
                checker->timeline.warp_size);
        return;
    }
    // Since only this copy has its address taken, the quick way keeps the check in registers.
    Check copy = *check;
    copy.lanes_may_race = range.overlaps && classes >> class & 1;
    compare_and_record(checker, &copy, classes);
}

#endif
