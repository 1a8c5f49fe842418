#include "sim/check/race/shadow.h"

#include "sim/check/race/release_acquire.h"

enum { LARGEST_SHIFT = 3 };

Shadow *shadow_create(Timeline *timeline, size_t *list_bytes, uint64_t size, bool is_shared) {
    Shadow shadow = {.is_shared = is_shared,
                     .size = size,
                     .shift = LARGEST_SHIFT,
                     .list_bytes = list_bytes,
                     .timeline = timeline};
    return duplicate(&shadow, sizeof shadow);
}

static void free_slots(Shadow *shadow) {
    for (AccessClass class = 0; class < CLASS_COUNT; class ++) {
        free(shadow->slots[class][0]);
        shadow->slots[class][0] = shadow->slots[class][1] = NULL;
    }
    for (size_t i = 0; i < arrlenu(shadow->lists); i++) {
        *shadow->list_bytes -= shadow->lists[i].capacity * sizeof(Epoch);
        free(shadow->lists[i].epochs);
    }
    arrfree(shadow->lists);
    arrfree(shadow->free_lists);
}

void shadow_free(Shadow *shadow) {
    if (!shadow) return;
    free_slots(shadow);
    releases_free(&shadow->releases);
    free(shadow->log);
    free(shadow->log_offsets);
    free(shadow);
}

static size_t count_cells(const Shadow *shadow, unsigned shift) {
    return round_up(shadow->size, 1 << LARGEST_SHIFT) >> shift;
}

// The system backs a page with memory only when it is first written, so unused cells cost nothing.
static bool make_slots(const Shadow *shadow, AccessClass class, unsigned shift, Epoch *slots[2]) {
    size_t cells = count_cells(shadow, shift);
    slots[0] = calloc(class == PLAIN_WRITES ? cells : 2 * cells, sizeof(Epoch));
    slots[1] = slots[0] && class != PLAIN_WRITES ? slots[0] + cells : NULL;
    return slots[0];
}

static void split_epochs(Shadow *shadow, const Epoch *whole, Epoch *parts, unsigned shift) {
    size_t count = (size_t)1 << (shadow->shift - shift), cells = count_cells(shadow, shadow->shift);
    for (size_t cell = 0; cell < cells; cell++)
        for (size_t part = 0; whole[cell] && part < count; part++)
            parts[cell * count + part] =
                part && is_list(whole[cell]) ? set_copy_list(shadow, whole[cell]) : whole[cell];
}

// Each part of a cell starts with the whole cell's epochs.
static bool split_cells(Shadow *shadow, unsigned shift) {
    for (AccessClass class = 0; class < CLASS_COUNT; class ++) {
        Epoch **slots = shadow->slots[class], *parts[2];
        if (!slots[0]) continue;
        if (!make_slots(shadow, class, shift, parts)) return false;
        split_epochs(shadow, slots[0], parts[0], shift);
        if (parts[1] && shadow->second_used[class]) split_epochs(shadow, slots[1], parts[1], shift);
        free(slots[0]);
        memcpy(slots, parts, sizeof parts);
    }
    shadow->shift = shift;
    return true;
}

// The OR of the size and all the offsets. Its lowest bit is the largest cell that divides them all.
VECTORISED static uint32_t combine_offsets(const Batch *batch, const uint32_t *offsets) {
    uint32_t bits = batch->size;
    if (!batch->lanes) return bits | batch->offset;
    if (batch->lanes == first_lanes(CHUNK))
        for (unsigned lane = 0; lane < CHUNK; lane++) bits |= offsets[lane];
    else
        FOR_EACH_LANE (lane, batch->lanes) bits |= offsets[lane];
    return bits;
}

bool shadow_prepare(Shadow *shadow, const Batch *batch, const uint32_t *offsets) {
    if (shadow->is_lost) return false;
    uint32_t bits = combine_offsets(batch, offsets);
    // A copy says nothing about the size of the elements. Most are words.
    if (batch->size > 8 && shadow->shift == LARGEST_SHIFT) bits |= 4;
    unsigned shift = __builtin_ctz(bits);
    Epoch **slots = shadow->slots[batch->class];
    if ((shift < shadow->shift && !split_cells(shadow, shift)) ||
        (!slots[0] && !make_slots(shadow, batch->class, shadow->shift, slots))) {
        free_slots(shadow);
        shadow->is_lost = true;
    }
    return !shadow->is_lost;
}

bool shadow_written_since(Shadow *shadow, uint32_t offset, Time time) {
    if (shadow->summaries[PLAIN_WRITES].latest < time) return false;
    log_flush(shadow);
    const Epoch *writes = shadow->slots[PLAIN_WRITES][0];
    return writes && epoch_time(writes[offset >> shadow->shift]) >= time;
}
