#include "sim/check/race/log.h"

// A log may take this much, or half as much as its object if that is more.
enum { SHARED_LOG_BYTES = 128 << 10, GLOBAL_LOG_BYTES = 16 << 10 };

void log_flush(Shadow *shadow) {
    if (!shadow->log_count) return;
    // The last is the likeliest to need small cells, and splitting costs less before stamping.
    const Touch *last = &shadow->log[shadow->log_count - 1];
    if (!last->lanes) shadow_prepare(shadow, last, NULL);
    for (uint32_t i = 0; i < shadow->log_count; i++) {
        Touch *touch = &shadow->log[i];
        const uint32_t *offsets = touch->lanes ? shadow->log_offsets + touch->offset : NULL;
        if (shadow_prepare(shadow, touch, offsets)) shadow_stamp(shadow, touch, offsets);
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
    if (shadow->log_count * sizeof(Touch) + shadow->offset_count * sizeof(uint32_t) > limit / 2)
        log_flush(shadow);
    if (shadow->log_count == shadow->log_capacity)
        shadow->log = doubled(shadow->log, &shadow->log_capacity, shadow->log_count, sizeof(Touch));
    if (shadow->offset_count + MAX_LANES > shadow->offset_capacity)
        shadow->log_offsets = doubled(shadow->log_offsets, &shadow->offset_capacity,
                                      shadow->offset_count, sizeof(uint32_t));
}
