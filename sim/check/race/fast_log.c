#include "sim/check/race/fast_log.h"

// A log may take this much, or half as much as its object if that is more.
enum { SHARED_LOG_BYTES = 128 << 10, GLOBAL_LOG_BYTES = 16 << 10 };

void log_flush(Shadow *shadow) {
    if (!shadow->log_count) return;
    // The last is the likeliest to need small cells, and cells are cheaper to split while empty.
    const Batch *last = &shadow->log[shadow->log_count - 1];
    if (!last->lanes) shadow_prepare(shadow, last, NULL);
    for (uint32_t i = 0; i < shadow->log_count; i++) {
        Batch *batch = &shadow->log[i];
        const uint32_t *offsets = batch->lanes ? shadow->log_offsets + batch->offset : NULL;
        if (batch->times.now >= shadow->timeline->forgotten &&
            shadow_prepare(shadow, batch, offsets))
            shadow_record(shadow, batch, offsets);
    }
    shadow->log_count = shadow->offset_count = 0;
}

static void *doubled(void *old, uint32_t *capacity, uint32_t used, size_t size) {
    *capacity = LARGER(2 * *capacity, MAX_LANES);
    void *larger = allocate(*capacity, size);
    if (used) memcpy(larger, old, used * size);
    free(old);
    return larger;
}

void log_make_room(Shadow *shadow) {
    size_t limit =
        LARGER(shadow->size / 2, shadow->is_shared ? SHARED_LOG_BYTES : GLOBAL_LOG_BYTES);
    if (shadow->log_count * sizeof(Batch) + shadow->offset_count * sizeof(uint32_t) > limit / 2)
        log_flush(shadow);
    if (shadow->log_count == shadow->log_capacity)
        shadow->log = doubled(shadow->log, &shadow->log_capacity, shadow->log_count, sizeof(Batch));
    if (shadow->offset_count + MAX_LANES > shadow->offset_capacity)
        shadow->log_offsets = doubled(shadow->log_offsets, &shadow->offset_capacity,
                                      shadow->offset_count, sizeof(uint32_t));
}

// Lanes that each write above the last cannot meet one another. For any other order of offsets it
// is quicker to assume the worst than to sort them.
VECTORISED static ByteRange range_of_lanes(const Access *access, LaneMask lanes) {
    const uint32_t *offsets = access->offsets;
    uint32_t end = 0, overlaps = 0;
    if (lanes == first_lanes(CHUNK)) {
        uint32_t next[CHUNK];
        memcpy(next, offsets + 1, sizeof next - sizeof *next);
        next[CHUNK - 1] = end = offsets[CHUNK - 1] + access->size;
        for (unsigned lane = 0; lane < CHUNK; lane++)
            overlaps |= next[lane] < offsets[lane] + access->size;
    } else {
        FOR_EACH_LANE (lane, lanes) {
            overlaps |= offsets[lane] < end;
            end = offsets[lane] + access->size;
        }
    }
    return overlaps ? ANY_BYTES : (ByteRange){offsets[lowest_lane(lanes)], end, false};
}

ByteRange scattered_range(const Access *access, LaneMask lanes) {
    return range_of_lanes(access, lanes);
}
