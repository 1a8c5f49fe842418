// Compares an access with the stamps of the cells that it uses. A quick test clears whole warps or
// single lanes; only what is left goes to the exact one.
#include "sim/check/race/checker.h"

// One slot of one plane.
typedef struct {
    Stamp *stamps;
    Plane plane;
} Layer;

typedef struct {
    RaceChecker *checker;
    const Visit *visit;
    Layer layers[2 * PLANE_COUNT];
    unsigned layer_count;
} Comparison;

Key word_key(const RaceChecker *checker, const Object *object, uint32_t offset) {
    if (object->space != SPACE_SHARED) return global_word_key(object->id, offset);
    const StaticObject *declared = object->declaration;
    uint32_t start = declared->is_dynamic ? checker->kernel->shared_span : declared->offset;
    return shared_word_key(checker->timeline.block->id, start + offset);
}

static bool is_atomic(Plane plane) { return plane >= PLANE_ATOMIC_WRITES; }
static bool is_write(Plane plane) { return plane == PLANE_WRITES || plane == PLANE_ATOMIC_WRITES; }

static bool scopes_meet(Timeline *timeline, Stamp old, Stamp stamp) {
    WarpstepScope scope = SMALLER(stamp_scope(old), stamp_scope(stamp));
    if (scope == WARPSTEP_SCOPE_SYSTEM) return true;
    Time block = timeline_slice(timeline, stamp_time(old))->block;
    if (!block || !timeline->block) return false;
    return scope >= (block == timeline->block->id ? WARPSTEP_SCOPE_BLOCK : WARPSTEP_SCOPE_DEVICE);
}

static bool is_polled(const Visit *visit, uint32_t offset) {
    const Stamp *polls = visit->shadow->planes[PLANE_ATOMIC_READS][0];
    return polls && stamp_time(polls[offset >> visit->shadow->shift]) >= visit->touch.moment.safe;
}

// May the two happen in any order, because both count as atomic?
static bool may_overlap(const Comparison *comparison, Plane plane, Stamp old, Stamp stamp,
                        uint32_t offset) {
    Plane mine = comparison->visit->touch.plane;
    if (is_atomic(plane) && is_atomic(mine))
        return scopes_meet(&comparison->checker->timeline, old, stamp);
    if (!(old & stamp & WHO_SIGNALS)) return false;
    return plane != mine || is_polled(comparison->visit, offset);
}

static bool races(const Comparison *comparison, Plane plane, Stamp old, Stamp stamp,
                  uint32_t offset) {
    const Visit *visit = comparison->visit;
    if (plainly_precedes(old, visit->touch.moment, stamp_thread(stamp)) ||
        may_overlap(comparison, plane, old, stamp, offset))
        return false;
    bool is_signal = plane == PLANE_ATOMIC_WRITES || (plane == PLANE_WRITES && old & WHO_SIGNALS);
    Key word = is_signal ? word_key(comparison->checker, visit->object, offset) : 0;
    return !timeline_precedes(&comparison->checker->timeline, old, word, stamp_thread(stamp));
}

static Party party_of(Timeline *timeline, Plane plane, Stamp stamp) {
    const Slice *slice = timeline_slice(timeline, stamp_time(stamp));
    return (Party){.operation = slice->operation,
                   .site = stamp_site(stamp),
                   .writes = is_write(plane),
                   .is_atomic = is_atomic(plane),
                   .scope = stamp_scope(stamp),
                   .is_thread = slice->block != 0,
                   .block = slice->block_index,
                   .thread = stamp_thread(stamp)};
}

static uint64_t written_by(const Access *access, unsigned lane) {
    uint64_t high = access->size > 4 ? (uint64_t)access->written[1][lane] << 32 : 0;
    return (high | access->written[0][lane]) & UINT64_MAX >> (64 - 8 * access->size);
}

// Memory does not show yet what lower lanes of this very access write.
static bool writes_same_value(const Access *access, Stamp old, Stamp stamp, uint32_t offset) {
    unsigned first = access->actor.warp->first_thread;
    unsigned lane = stamp_thread(stamp) - first, other = stamp_thread(old) - first;
    uint64_t value = written_by(access, lane);
    if ((old ^ stamp) >> WHO_SITE_SHIFT == 0 && other < lane &&
        has_lane(access->actor.lanes, other) && access->offsets[other] == access->offsets[lane])
        return written_by(access, other) == value;
    uint32_t start = access->offsets[lane], end = start + access->size;
    return memcmp(access->bytes + offset, (uint8_t *)&value + (offset - start), end - offset) == 0;
}

static void report(const Comparison *comparison, Plane plane, Stamp old, Stamp stamp,
                   uint32_t offset) {
    RaceChecker *checker = comparison->checker;
    const Visit *visit = comparison->visit;
    Race race = {.object = visit->object,
                 .offset = offset,
                 .earlier = party_of(&checker->timeline, plane, old),
                 .later = party_of(&checker->timeline, visit->touch.plane, stamp),
                 .actor = visit->access ? &visit->access->actor : NULL};
    race.size = visit->access ? visit->access->size : 1U << visit->shadow->shift;
    race.same_value = plane == PLANE_WRITES && visit->touch.plane == PLANE_WRITES &&
                      visit->access && race.earlier.is_thread &&
                      writes_same_value(visit->access, old, stamp, offset);
    const Party *device = race.later.operation->stream == HOST_STREAM ? &race.earlier : &race.later;
    race.host_signals = checker->host_signalled > device->operation->sequence;
    checker->listener.race(checker->listener.context, &race);
}

// The exact test, for a stamp or a list of them. True if it reported a race.
static bool find_race(const Comparison *comparison, Layer layer, size_t cell, Stamp stamp) {
    const Touch *touch = &comparison->visit->touch;
    Shadow *shadow = comparison->visit->shadow;
    Stamp *slot = &layer.stamps[cell];
    StampList set = is_list(*slot) ? *list_of(shadow, *slot) : (StampList){slot, .count = 1};
    uint32_t offset = cell << shadow->shift;
    for (uint32_t i = set.count; i-- > 0;)
        if (races(comparison, layer.plane, set.stamps[i], stamp, offset)) {
            report(comparison, layer.plane, set.stamps[i], stamp, offset);
            return true;
        }
    // A plain write that follows them all stands in for them.
    if (is_list(*slot) && touch->plane == PLANE_WRITES && !(stamp & WHO_SIGNALS))
        set_drop_list(shadow, slot);
    return false;
}

INLINED void compare_thread(const Comparison *comparison, uint32_t offset, Stamp stamp) {
    const Touch *touch = &comparison->visit->touch;
    Shadow *shadow = comparison->visit->shadow;
    size_t end = ((size_t)offset + touch->size) >> shadow->shift;
    bool reported = false;
    for (size_t cell = offset >> shadow->shift; cell < end; cell++) {
        for (unsigned i = 0; i < comparison->layer_count && !reported; i++) {
            Layer layer = comparison->layers[i];
            if (UNLIKELY(!plainly_precedes(layer.stamps[cell], touch->moment, stamp_thread(stamp))))
                reported = find_race(comparison, layer, cell, stamp);
        }
        shadow_stamp_cell(shadow, touch, cell, stamp);
    }
}

// For a run of whole chunks with one cell a thread.
VECTORISED static bool run_is_clear(const Comparison *comparison) {
    const Touch *touch = &comparison->visit->touch;
    const Moment moment = touch->moment;
    Stamp doubts = 0;
    for (unsigned layer = 0; layer < comparison->layer_count; layer++)
        for (unsigned done = 0; done < touch->count; done += CHUNK) {
            const Stamp *stamps = comparison->layers[layer].stamps +
                                  (touch->offset >> comparison->visit->shadow->shift) + done;
            Stamp thread = (touch->who & WHO_THREAD) + done;
            for (Stamp i = 0; i < CHUNK; i++)
                doubts += !plainly_precedes(stamps[i], moment, thread + i);
        }
    return !doubts;
}

// The same for scattered lanes that do not overlap.
static bool lanes_are_clear(const Comparison *comparison) {
    const Touch *touch = &comparison->visit->touch;
    const uint32_t *offsets = comparison->visit->access->offsets;
    const unsigned shift = comparison->visit->shadow->shift, thread = touch->who & WHO_THREAD;
    for (unsigned layer = 0; layer < comparison->layer_count; layer++)
        for (unsigned part = 0; part < touch->size >> shift; part++)
            FOR_EACH_LANE (lane, touch->lanes) {
                Stamp stamp = comparison->layers[layer].stamps[(offsets[lane] >> shift) + part];
                if (stamp_time(stamp) >= touch->moment.safe &&
                    !plainly_precedes(stamp, touch->moment, (Stamp)(thread + lane)))
                    return false;
            }
    return true;
}

static bool is_clear(const Comparison *comparison) {
    const Visit *visit = comparison->visit;
    if (visit->touch.lanes) return !visit->meets_itself && lanes_are_clear(comparison);
    return visit->touch.count % CHUNK == 0 && visit->touch.size == 1U << visit->shadow->shift &&
           run_is_clear(comparison);
}

void compare_and_stamp(RaceChecker *checker, const Visit *visit, unsigned planes) {
    const Touch *touch = &visit->touch;
    Shadow *shadow = visit->shadow;
    const uint32_t *offsets = visit->access ? visit->access->offsets : NULL;
    log_flush(shadow);
    if (!shadow_prepare(shadow, touch, offsets)) {
        checker->listener.gave_up(checker->listener.context, visit->object);
        return;
    }
    // Reads come first: in `x += 1` it is the read that explains the race.
    static const Plane ORDER[] = {PLANE_READS, PLANE_WRITES, PLANE_ATOMIC_WRITES,
                                  PLANE_ATOMIC_READS};
    Comparison comparison;
    comparison.checker = checker;
    comparison.visit = visit;
    comparison.layer_count = 0;
    for (unsigned i = 0; i < PLANE_COUNT; i++) {
        Plane plane = ORDER[i];
        if (!(planes >> plane & 1) || !shadow->planes[plane][0]) continue;
        for (unsigned slot = 0; slot <= (shadow->second_used[plane] >= touch->moment.safe); slot++)
            comparison.layers[comparison.layer_count++] =
                (Layer){shadow->planes[plane][slot], plane};
    }

    Stamp stamp = make_stamp(touch->moment.now, touch->who);
    if (is_clear(&comparison)) {
        shadow_stamp(shadow, touch, offsets);
    } else if (touch->lanes) {
        FOR_EACH_LANE (lane, touch->lanes)
            compare_thread(&comparison, visit->access->offsets[lane], stamp + (Stamp)lane);
    } else {
        for (unsigned i = 0; i < touch->count; i++)
            compare_thread(&comparison, touch->offset + i * touch->size, stamp + i);
    }
}
