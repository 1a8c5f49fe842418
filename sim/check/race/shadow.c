#include "sim/check/race/shadow.h"

#include "sim/check/race/release.h"

enum { LARGEST_SHIFT = 3 };

Shadow *shadow_create(Timeline *timeline, size_t *list_bytes, uint64_t size, bool is_shared) {
    Shadow shadow = {.is_shared = is_shared,
                     .size = size,
                     .shift = LARGEST_SHIFT,
                     .list_bytes = list_bytes,
                     .timeline = timeline};
    return duplicate(&shadow, sizeof shadow);
}

static void free_planes(Shadow *shadow) {
    for (Plane plane = 0; plane < PLANE_COUNT; plane++) {
        free(shadow->planes[plane][0]);
        shadow->planes[plane][0] = shadow->planes[plane][1] = NULL;
    }
    for (size_t i = 0; i < arrlenu(shadow->lists); i++) {
        *shadow->list_bytes -= shadow->lists[i].capacity * sizeof(Stamp);
        free(shadow->lists[i].stamps);
    }
    arrfree(shadow->lists);
    arrfree(shadow->free_lists);
}

void shadow_free(Shadow *shadow) {
    if (!shadow) return;
    free_planes(shadow);
    release_forget_all(&shadow->releases);
    free(shadow->log);
    free(shadow->log_offsets);
    free(shadow);
}

static size_t count_cells(const Shadow *shadow, unsigned shift) {
    return round_up(shadow->size, 1 << LARGEST_SHIFT) >> shift;
}

// The system gives a page of it memory only when that page is first written.
static bool make_plane(const Shadow *shadow, Plane plane, unsigned shift, Stamp *slots[2]) {
    size_t cells = count_cells(shadow, shift);
    slots[0] = calloc(plane == PLANE_WRITES ? cells : 2 * cells, sizeof(Stamp));
    slots[1] = slots[0] && plane != PLANE_WRITES ? slots[0] + cells : NULL;
    return slots[0];
}

static void split_stamps(Shadow *shadow, const Stamp *whole, Stamp *parts, unsigned shift) {
    size_t count = (size_t)1 << (shadow->shift - shift), cells = count_cells(shadow, shadow->shift);
    for (size_t cell = 0; cell < cells; cell++)
        for (size_t part = 0; whole[cell] && part < count; part++)
            parts[cell * count + part] =
                part && is_list(whole[cell]) ? set_copy_list(shadow, whole[cell]) : whole[cell];
}

static bool split_cells(Shadow *shadow, unsigned shift) {
    for (Plane plane = 0; plane < PLANE_COUNT; plane++) {
        Stamp **slots = shadow->planes[plane], *parts[2];
        if (!slots[0]) continue;
        if (!make_plane(shadow, plane, shift, parts)) return false;
        split_stamps(shadow, slots[0], parts[0], shift);
        if (parts[1] && shadow->second_used[plane]) split_stamps(shadow, slots[1], parts[1], shift);
        free(slots[0]);
        memcpy(slots, parts, sizeof parts);
    }
    shadow->shift = shift;
    return true;
}

// The size and all the offsets, ORed: the lowest bit is the largest cell that fits them.
VECTORISED static uint32_t combine_offsets(const Touch *touch, const uint32_t *offsets) {
    uint32_t bits = touch->size;
    if (!touch->lanes) return bits | touch->offset;
    if (touch->lanes == first_lanes(CHUNK))
        for (unsigned lane = 0; lane < CHUNK; lane++) bits |= offsets[lane];
    else
        FOR_EACH_LANE (lane, touch->lanes) bits |= offsets[lane];
    return bits;
}

bool shadow_prepare(Shadow *shadow, const Touch *touch, const uint32_t *offsets) {
    if (shadow->is_lost) return false;
    uint32_t bits = combine_offsets(touch, offsets);
    // A copy says nothing about the size of the elements. Most are words.
    if (touch->size > 8 && shadow->shift == LARGEST_SHIFT) bits |= 4;
    unsigned shift = __builtin_ctz(bits);
    Stamp **slots = shadow->planes[touch->plane];
    if ((shift < shadow->shift && !split_cells(shadow, shift)) ||
        (!slots[0] && !make_plane(shadow, touch->plane, shadow->shift, slots))) {
        free_planes(shadow);
        shadow->is_lost = true;
    }
    return !shadow->is_lost;
}

INLINED void stamp_either(Stamp *restrict first, Stamp *restrict second, Moment moment,
                          Stamp stamp) {
    for (Stamp i = 0; i < CHUNK; i++) {
        Stamp replaces = -(Stamp)plainly_precedes(first[i], moment, (stamp & WHO_THREAD) + i);
        first[i] ^= (first[i] ^ (stamp + i)) & replaces;
        second[i] ^= (second[i] ^ (stamp + i)) & ~replaces;
    }
}

// Stamps a chunk of a run with one cell a thread, if that is plain sailing for all of them.
VECTORISED static bool stamp_chunk(Shadow *shadow, const Touch *touch, size_t cell, Stamp stamp) {
    Stamp *restrict first = shadow->planes[touch->plane][0] + cell;
    Moment moment = touch->moment;
    Stamp thread = stamp_thread(stamp), preceding = CHUNK;
    if (touch->plane != PLANE_WRITES) {
        if (touch->plane != PLANE_READS && has_unlike_atomics(shadow)) return false;
        preceding = 0;
        for (Stamp i = 0; i < CHUNK; i++)
            preceding += plainly_precedes(first[i], moment, thread + i);
    }
    if (preceding == CHUNK) {
        for (Stamp i = 0; i < CHUNK; i++) first[i] = stamp + i;
        return true;
    }
    if (touch->keep != KEEP_TWO_THREADS || shadow->lists) return false;
    Stamp *second = shadow->planes[touch->plane][1] + cell;
    if (preceding)
        stamp_either(first, second, moment, stamp);
    else
        for (Stamp i = 0; i < CHUNK; i++) second[i] = stamp + i;
    shadow->second_used[touch->plane] = moment.now;
    return true;
}

static void stamp_run(Shadow *shadow, const Touch *touch) {
    Stamp stamp = make_stamp(touch->moment.now, touch->who);
    size_t cell = touch->offset >> shadow->shift, each = touch->size >> shadow->shift;
    for (unsigned done = 0; done < touch->count;) {
        unsigned end = SMALLER(done + CHUNK, touch->count);
        if (each == 1 && end - done == CHUNK &&
            stamp_chunk(shadow, touch, cell + done, stamp + done))
            done = end;
        for (; done < end; done++)
            for (size_t part = 0; part < each; part++)
                shadow_stamp_cell(shadow, touch, cell + done * each + part, stamp + done);
    }
}

// When a whole warp uses one cell, its first and last lanes stand in for the rest.
VECTORISED static LaneMask telling_lanes(const uint32_t *offsets, LaneMask lanes) {
    if (lanes != first_lanes(CHUNK)) return lanes;
    uint32_t differences = 0;
    for (unsigned lane = 0; lane < CHUNK; lane++) differences |= offsets[lane] ^ offsets[0];
    return differences ? lanes : LANE_BIT(0) | LANE_BIT(CHUNK - 1);
}

// Stamps one cell of each lane. The last case is set_add for when two threads are enough.
static void stamp_lanes(Shadow *shadow, const Touch *touch, const uint32_t *offsets, size_t part) {
    Stamp *first = shadow->planes[touch->plane][0] + part;
    const Moment moment = touch->moment;
    const Stamp stamp = make_stamp(moment.now, touch->who), thread = stamp_thread(stamp);
    const unsigned shift = shadow->shift;
    if (touch->plane == PLANE_WRITES) {
        FOR_EACH_LANE (lane, touch->lanes) first[offsets[lane] >> shift] = stamp + (Stamp)lane;
    } else if (touch->keep != KEEP_TWO_THREADS || shadow->lists) {
        FOR_EACH_LANE (lane, touch->lanes)
            set_add(shadow, touch, (offsets[lane] >> shift) + part, stamp + (Stamp)lane);
    } else {
        Stamp *second = shadow->planes[touch->plane][1] + part;
        FOR_EACH_LANE (lane, telling_lanes(offsets, touch->lanes)) {
            size_t cell = offsets[lane] >> shift;
            if (stamp_time(first[cell]) < moment.safe ||
                plainly_precedes(first[cell], moment, thread + (Stamp)lane)) {
                first[cell] = stamp + (Stamp)lane;
            } else {
                second[cell] = stamp + (Stamp)lane;
                shadow->second_used[touch->plane] = moment.now;
            }
        }
    }
}

void shadow_stamp(Shadow *shadow, const Touch *touch, const uint32_t *offsets) {
    if (!touch->lanes) stamp_run(shadow, touch);
    for (size_t part = 0; touch->lanes && part < touch->size >> shadow->shift; part++)
        stamp_lanes(shadow, touch, offsets, part);
}

bool shadow_written_since(Shadow *shadow, uint32_t offset, Time time) {
    if (shadow->summaries[PLANE_WRITES].latest < time) return false;
    log_flush(shadow);
    const Stamp *writes = shadow->planes[PLANE_WRITES][0];
    return writes && stamp_time(writes[offset >> shadow->shift]) >= time;
}
