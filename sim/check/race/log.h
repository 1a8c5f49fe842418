// Most accesses cannot race with anything so far: reads of an array that nobody is writing, writes
// that move up through one. Those go in a log, a line for each instruction, and are stamped only
// when an access comes that might meet them. For shared memory a barrier usually comes first, and
// then the log is thrown away.
#ifndef SIM_CHECK_RACE_LOG_H
#define SIM_CHECK_RACE_LOG_H

#include "sim/check/race/shadow.h"

// The bytes that a touch may use. `overlaps` if two of its lanes may use the same.
typedef struct {
    uint32_t start, end;
    bool overlaps;
} Footprint;

INLINED bool summary_may_meet(const Summary *summary, Time safe, uint32_t start) {
    return summary->latest >= safe && (summary->since > safe || summary->end > start);
}

INLINED void log_summarise(Shadow *shadow, const Touch *touch, Footprint footprint) {
    Summary *summary = &shadow->summaries[touch->plane];
    if (summary->latest < touch->moment.safe) *summary = (Summary){.since = summary->latest + 1};
    if (touch->plane == PLANE_READS) shadow->earlier_reads_end = summary->end;
    summary->latest = touch->moment.now;
    summary->end = LARGER(summary->end, footprint.end);
}

// Drops the log of a shared array if the block has passed a barrier since.
INLINED void log_expire(Shadow *shadow, Time safe) {
    if (shadow->is_shared && shadow->log_count &&
        shadow->log[shadow->log_count - 1].moment.now < safe)
        shadow->log_count = shadow->offset_count = 0;
}

// One warp after another makes one long run, and so do the host's accesses in a loop.
INLINED bool log_extend(Shadow *shadow, const Touch *touch) {
    if (!shadow->log_count) return false;
    Touch *last = &shadow->log[shadow->log_count - 1];
    if (last->lanes || last->moment.now != touch->moment.now || last->plane != touch->plane ||
        last->offset + last->count * last->size != touch->offset)
        return false;
    if (last->who + last->count == touch->who && last->size == touch->size)
        last->count += touch->count;
    else if (last->who == touch->who && last->count == 1 && touch->count == 1)
        last->size += touch->size;
    else
        return false;
    last->moment.warp_synced = SMALLER(last->moment.warp_synced, touch->moment.warp_synced);
    return true;
}

// `offsets` has `lane_count` entries, a multiple of CHUNK.
INLINED void log_add(Shadow *shadow, const Touch *touch, const uint32_t *offsets,
                     unsigned lane_count) {
    if (!touch->lanes && log_extend(shadow, touch)) return;
    if (UNLIKELY(shadow->log_count == shadow->log_capacity ||
                 (touch->lanes && shadow->offset_count + lane_count > shadow->offset_capacity)))
        log_make_room(shadow);
    Touch *entry = &shadow->log[shadow->log_count++];
    *entry = *touch;
    if (!touch->lanes) return;
    entry->offset = shadow->offset_count;
    for (unsigned lane = 0; lane < lane_count; lane += CHUNK)
        memcpy(shadow->log_offsets + entry->offset + lane, offsets + lane, CHUNK * sizeof *offsets);
    shadow->offset_count += lane_count;
}

// In `x[i] += 1`, the write stands in for the read. If the last logged access is such a read, this
// takes it back, so that it is not in the write's way.
INLINED void log_retract_read(Shadow *shadow, const Touch *write) {
    if (!shadow->log_count || write->lanes || write->who & WHO_SIGNALS) return;
    Touch *read = &shadow->log[shadow->log_count - 1];
    if (read->plane != PLANE_READS || read->lanes || read->moment.now != write->moment.now ||
        read->offset != write->offset || read->size != write->size || read->count != write->count ||
        (read->who ^ write->who) & WHO_THREAD)
        return;
    shadow->log_count--;
    shadow->summaries[PLANE_READS].end = shadow->earlier_reads_end;
}

#endif
