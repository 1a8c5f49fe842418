#include "sim/check/race/checker.h"

#include "sim/check/race/log.h"
#include "sim/check/race/release.h"

static void forget_everything(RaceChecker *checker) {
    Timeline *timeline = &checker->timeline;
    for (size_t i = 0; i < arrlenu(timeline->blocks); i++) {
        Shadow **shadows = timeline->blocks[i]->shadows;
        for (size_t k = 0; k < arrlenu(shadows); k++) shadow_free(shadows[k]);
        arrfree(shadows);
    }
    for (size_t i = 0; i < arrlenu(checker->shadows); i++) shadow_free(checker->shadows[i]);
    arrfree(checker->shadows);
    timeline_free(timeline);
    *timeline = (Timeline){.warp_size = timeline->warp_size};
    checker->block = NULL;
}

static void make_time(RaceChecker *checker) {
    if (checker->timeline.now > MAX_TIME || arrlen(checker->timeline.slices) > MAX_SLICES)
        forget_everything(checker);
}

static void switch_to_block(RaceChecker *checker, const Block *block) {
    make_time(checker);
    timeline_enter_block(&checker->timeline, block);
    checker->block = block;
    const Kernel *kernel = block->launch->config.kernel;
    if (checker->kernel == kernel) return;
    checker->kernel = kernel;
    free(checker->seeds);
    checker->seeds = find_seeds(kernel);
}

// Blocks and operations are noticed when they first do something, so those that do not cost
// nothing.
INLINED void give_turn(RaceChecker *checker, const Block *block) {
    if (UNLIKELY(checker->block != block || checker->timeline.now > MAX_TIME))
        switch_to_block(checker, block);
}

static Shadow *make_shadow(RaceChecker *checker, Shadow ***shadows, size_t index, uint64_t size,
                           bool is_shared) {
    while (arrlenu(*shadows) <= index) arrput(*shadows, NULL);
    shadow_free((*shadows)[index]);
    return (*shadows)[index] =
               shadow_create(&checker->timeline, &checker->list_bytes, size, is_shared);
}

// `warp` is NULL for the host, a copy or a fill, which cannot reach shared memory.
INLINED Shadow *shadow_of(RaceChecker *checker, const Object *object, const Warp *warp) {
    Shadow ***shadows = &checker->shadows;
    size_t index = object->id;
    uint64_t size = object->size;
    bool is_shared = warp && object->space == SPACE_SHARED;
    if (is_shared) {
        // Every `extern __shared__` array is the same memory.
        bool is_dynamic = object->declaration->is_dynamic;
        shadows = &checker->timeline.block->shadows;
        index = is_dynamic ? 0 : index + 1;
        if (is_dynamic) size = warp->block->launch->config.dynamic_shared_bytes;
    }
    Shadow *shadow = index < arrlenu(*shadows) ? (*shadows)[index] : NULL;
    if (UNLIKELY(!shadow || shadow->size < size))
        return make_shadow(checker, shadows, index, size, is_shared);
    return shadow;
}

// A bit for each plane that holds accesses which may race with this one.
INLINED unsigned planes_in_the_way(const Shadow *shadow, Plane plane, Time safe,
                                   Footprint footprint) {
#define MEETS(other) (summary_may_meet(&shadow->summaries[other], safe, footprint.start) << (other))
    unsigned planes = MEETS(PLANE_WRITES);
    if (plane == PLANE_READS) return planes | MEETS(PLANE_ATOMIC_WRITES);
    if (plane != PLANE_ATOMIC_READS) planes |= MEETS(PLANE_READS);
    if (plane != PLANE_WRITES && !has_narrow_atomics(shadow)) return planes;
    planes |= MEETS(PLANE_ATOMIC_WRITES);
    if (plane == PLANE_ATOMIC_READS) return planes;
    return planes | MEETS(PLANE_ATOMIC_READS) | footprint.overlaps << plane;
#undef MEETS
}

INLINED void check(RaceChecker *checker, Visit *visit, Plane plane, Footprint footprint) {
    const Touch *touch = &visit->touch;
    Shadow *shadow = visit->shadow;
    log_expire(shadow, touch->moment.safe);
    if (plane == PLANE_WRITES) log_retract_read(shadow, touch);
    unsigned planes = planes_in_the_way(shadow, plane, touch->moment.safe, footprint);
    visit->meets_itself = footprint.overlaps && planes >> plane & 1;
    log_summarise(shadow, touch, footprint);
    if (planes)
        compare_and_stamp(checker, visit, planes);
    else
        log_add(shadow, touch, visit->access ? visit->access->offsets : NULL,
                checker->timeline.warp_size);
}

// Only writes are worth the look: lanes that each write above the last cannot meet one another.
VECTORISED static Footprint scattered_footprint(const Access *access, LaneMask lanes) {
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
    return overlaps ? (Footprint){0, UINT32_MAX, true}
                    : (Footprint){offsets[lowest_lane(lanes)], end, false};
}

// Checks some of an access's lanes. `traits` are the bits of `who` between the thread and the site.
INLINED void check_lanes(RaceChecker *checker, const Access *access, Shadow *shadow, LaneMask lanes,
                         Plane plane, uint32_t traits) {
    const Timeline *timeline = &checker->timeline;
    BlockOrder *order = timeline->block;
    const Warp *warp = access->actor.warp;
    WarpOrder *state = &order->warps[warp->index];
    Visit visit = {.shadow = shadow, .object = access->object, .access = access};
    Touch *touch = &visit.touch;
    touch->who = make_who(warp->first_thread, access->actor.instruction->site) | traits;
    touch->size = access->size;
    touch->plane = plane;
    if (shadow->is_shared) {
        touch->moment = (Moment){timeline->now, order->barrier, 0, order->barrier, state->synced};
        touch->keep = timeline->keep_shared;
    } else {
        touch->moment = (Moment){timeline->now, timeline->safe, order->slice_start, order->barrier,
                                 state->synced};
        touch->keep = timeline->keep_global;
        state->unfenced[REACH_DEVICE] |= lanes;
        state->unfenced[REACH_SYSTEM] |= lanes;
    }
    if (plane >= PLANE_ATOMIC_WRITES && has_unlike_atomics(shadow)) touch->keep = KEEP_ALL;

    unsigned first = lowest_lane(lanes);
    LaneMask run = lanes >> first;
    Footprint footprint = {0, UINT32_MAX, true};
    if (run == 1 || (access->contiguous && !(run & (run + 1)))) {
        touch->who += first;
        touch->count = highest_lane(run) + 1;
        touch->offset = access->offsets[first];
        footprint = (Footprint){touch->offset, touch->offset + touch->count * touch->size, false};
    } else {
        touch->lanes = lanes;
        if (plane == PLANE_WRITES) footprint = scattered_footprint(access, lanes);
    }
    check(checker, &visit, plane, footprint);
}

static void check_any_lanes(RaceChecker *checker, const Access *access, Shadow *shadow,
                            LaneMask lanes, Plane plane, uint32_t traits) {
    check_lanes(checker, access, shadow, lanes, plane, traits);
}

// Scopes that take in everyone who can reach the object are all the same.
static uint32_t scope_traits(Shadow *shadow, const Object *object, WarpstepScope scope) {
    bool is_mapped =
        (object->space == SPACE_MANAGED || object->space == SPACE_PINNED) && !object->is_incoherent;
    if (!is_mapped && scope >= (shadow->is_shared ? WARPSTEP_SCOPE_BLOCK : WARPSTEP_SCOPE_DEVICE))
        scope = WARPSTEP_SCOPE_DEVICE;
    shadow->scopes |= 1 << scope;
    return scope << WHO_SCOPE_SHIFT;
}

static Signal signal_of(const RaceChecker *checker, const Access *access, Shadow *shadow,
                        unsigned lane) {
    bool is_atomic = access->kind != ACCESS_READ && access->kind != ACCESS_WRITE;
    return (Signal){shadow,
                    access->offsets[lane],
                    access->size,
                    word_key(checker, access->object, access->offsets[lane]),
                    access->actor.warp->first_thread + lane,
                    is_atomic ? access->order : WARPSTEP_CLASSIC,
                    is_atomic ? access->scope : WARPSTEP_SCOPE_SYSTEM};
}

// Lanes that poll and change nothing, as in `while (atomicAdd(&flag, 0) == 0)`, only read.
static LaneMask waiting_lanes(const Access *access) {
    if (!(access->actor.instruction->flags & POLLS) || access->kind == ACCESS_ATOMIC_WRITE)
        return 0;
    if (access->kind != ACCESS_ATOMIC_UPDATE) return access->actor.lanes;
    LaneMask lanes = 0;
    FOR_EACH_LANE (lane, access->actor.lanes)
        if (access->found[0][lane] == access->written[0][lane] &&
            (access->size < 8 || access->found[1][lane] == access->written[1][lane]))
            lanes |= LANE_BIT(lane);
    return lanes;
}

// An atomic, or a volatile load that polls.
static void check_atomic(RaceChecker *checker, const Access *access, Shadow *shadow) {
    Timeline *timeline = &checker->timeline;
    const Actor *actor = &access->actor;
    bool reads = access->kind != ACCESS_ATOMIC_WRITE;
    bool writes = access->kind == ACCESS_ATOMIC_WRITE || access->kind == ACCESS_ATOMIC_UPDATE;
    uint32_t traits =
        scope_traits(shadow, access->object,
                     access->kind == ACCESS_READ ? WARPSTEP_SCOPE_SYSTEM : access->scope);
    if (!writes || actor->instruction->flags & POLLS ||
        actor->instruction->variant == WARPSTEP_ATOMIC_COMPARE_EXCHANGE)
        traits |= WHO_SIGNALS;

    LaneMask waiting = waiting_lanes(access);
    Time safe = shadow->is_shared ? timeline->block->barrier : timeline->safe;
    bool passes_order = waiting || shadow->released_at >= (reads ? safe : 1) ||
                        (writes && (order_releases(access->order) ||
                                    release_is_due(timeline, actor->warp, actor->lanes)));
    if (!passes_order) {
        check_any_lanes(checker, access, shadow, actor->lanes,
                        writes ? PLANE_ATOMIC_WRITES : PLANE_ATOMIC_READS, traits);
        return;
    }
    FOR_EACH_LANE (lane, actor->lanes) {
        bool waits = has_lane(waiting, lane);
        check_any_lanes(checker, access, shadow, LANE_BIT(lane),
                        writes && !waits ? PLANE_ATOMIC_WRITES : PLANE_ATOMIC_READS, traits);
        Signal signal = signal_of(checker, access, shadow, lane);
        if (reads) release_read(timeline, &signal, waits);
        if (writes && !waits) release_write(timeline, &signal, reads);
    }
}

static void check_volatile_store(RaceChecker *checker, const Access *access, Shadow *shadow) {
    const Actor *actor = &access->actor;
    check_any_lanes(checker, access, shadow, actor->lanes, PLANE_WRITES, WHO_SIGNALS);
    if (!release_is_due(&checker->timeline, actor->warp, actor->lanes)) return;
    FOR_EACH_LANE (lane, actor->lanes) {
        Signal signal = signal_of(checker, access, shadow, lane);
        release_write(&checker->timeline, &signal, false);
    }
}

static void on_access(void *context, const Access *access) {
    RaceChecker *checker = context;
    const Instruction *instruction = access->actor.instruction;
    LaneMask lanes = access->actor.lanes;
    give_turn(checker, access->actor.warp->block);
    Shadow *shadow = shadow_of(checker, access->object, access->actor.warp);
    bool is_volatile = instruction->flags & IS_VOLATILE;
    if (access->kind == ACCESS_READ && !(is_volatile && instruction->flags & POLLS)) {
        if (UNLIKELY(checker->seeds && checker->seeds[instruction - checker->kernel->code]))
            check_any_lanes(checker, access, shadow, lanes, PLANE_ATOMIC_READS,
                            scope_traits(shadow, access->object, WARPSTEP_SCOPE_SYSTEM));
        else
            check_lanes(checker, access, shadow, lanes, PLANE_READS, 0);
    } else if (access->kind != ACCESS_WRITE) {
        check_atomic(checker, access, shadow);
    } else if (is_volatile) {
        check_volatile_store(checker, access, shadow);
    } else {
        check_lanes(checker, access, shadow, lanes, PLANE_WRITES, 0);
    }
}

static void on_range_access(void *context, const RangeAccess *access) {
    RaceChecker *checker = context;
    Timeline *timeline = &checker->timeline;
    if (!access->size) return;
    make_time(checker);
    if (!timeline->stream || timeline->stream->operation != access->operation)
        timeline_enter_operation(timeline, access->operation);
    checker->block = NULL;

    static const Plane PLANES[] = {[ACCESS_READ] = PLANE_READS,
                                   [ACCESS_WRITE] = PLANE_WRITES,
                                   [ACCESS_ATOMIC_READ] = PLANE_ATOMIC_READS,
                                   [ACCESS_ATOMIC_WRITE] = PLANE_ATOMIC_WRITES,
                                   [ACCESS_ATOMIC_UPDATE] = PLANE_ATOMIC_WRITES};
    Plane plane = PLANES[access->kind];
    Shadow *shadow = shadow_of(checker, access->object, NULL);
    Visit visit = {
        {.moment = {timeline->now, timeline->safe, arrlast(timeline->slices).start, 0, 0},
         .offset = access->offset,
         .size = access->size,
         .who = make_who(WHOLE_OPERATION, access->site),
         .count = 1,
         .plane = plane,
         .keep = KEEP_ALL},
        shadow,
        .object = access->object};
    if (plane >= PLANE_ATOMIC_WRITES) {
        visit.touch.who |= WARPSTEP_SCOPE_SYSTEM << WHO_SCOPE_SHIFT;
        if (!access->object->is_incoherent) visit.touch.who |= WHO_SIGNALS;
        shadow->scopes |= HOST_ATOMICS;
        checker->host_signalled = access->operation->sequence;
    }
    check(checker, &visit, plane,
          (Footprint){access->offset, access->offset + access->size, false});
    if (plane < PLANE_ATOMIC_WRITES) return;

    Signal signal = {shadow,
                     access->offset,
                     access->size,
                     word_key(checker, access->object, access->offset),
                     WHOLE_OPERATION,
                     access->order,
                     WARPSTEP_SCOPE_SYSTEM};
    bool reads = access->kind != ACCESS_ATOMIC_WRITE;
    if (reads) release_read(timeline, &signal, plane == PLANE_ATOMIC_READS);
    if (plane == PLANE_ATOMIC_WRITES) release_write(timeline, &signal, reads);
}

static void on_fence(void *context, const Actor *actor, WarpstepOrder order, WarpstepScope scope) {
    RaceChecker *checker = context;
    give_turn(checker, actor->warp->block);
    release_fence(&checker->timeline, actor, order, scope);
}

static void on_exchange(void *context, const Exchange *exchange) {
    RaceChecker *checker = context;
    const Warp *warp = exchange->actor.warp;
    if (exchange->kind != WARPSTEP_SYNC_WARP) return;
    give_turn(checker, warp->block);
    LaneMask exited = exchange->mask & warp->present & ~warp->live;
    timeline_warp_sync(&checker->timeline, warp, exchange->actor.lanes | exited);
}

static void on_barrier(void *context, const Block *block) {
    RaceChecker *checker = context;
    give_turn(checker, block);
    timeline_barrier(&checker->timeline);
}

static void on_grid_barrier(void *context, const Launch *launch) {
    RaceChecker *checker = context;
    timeline_grid_barrier(&checker->timeline, launch);
    checker->block = NULL;
}

static void on_block_end(void *context, const Block *block) {
    RaceChecker *checker = context;
    timeline_end_block(&checker->timeline, block);
    checker->block = NULL;
}

static void on_launch_end(void *context, const Launch *launch) {
    RaceChecker *checker = context;
    timeline_end_launch(&checker->timeline, launch);
    checker->block = NULL;
}

static void on_object_freed(void *context, const Object *object) {
    RaceChecker *checker = context;
    if (object->id >= arrlenu(checker->shadows)) return;
    shadow_free(checker->shadows[object->id]);
    checker->shadows[object->id] = NULL;
}

RaceChecker *race_checker_create(unsigned warp_size, RaceListener listener) {
    RaceChecker checker = {.timeline.warp_size = warp_size, .listener = listener};
    return duplicate(&checker, sizeof checker);
}

Observer race_checker_observer(RaceChecker *checker) {
    return (Observer){.context = checker,
                      .range_access = on_range_access,
                      .object_freed = on_object_freed,
                      .launch_end = on_launch_end,
                      .block_end = on_block_end,
                      .access = on_access,
                      .fence = on_fence,
                      .exchange = on_exchange,
                      .barrier = on_barrier,
                      .grid_barrier = on_grid_barrier};
}

void race_checker_free(RaceChecker *checker) {
    if (!checker) return;
    forget_everything(checker);
    free(checker->seeds);
    free(checker);
}
