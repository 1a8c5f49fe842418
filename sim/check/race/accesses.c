// Gives each access its class, has it checked, and then lets it acquire or release.
//
//   access                                   class           passes order
//   plain load, plain store                  plain           no
//   a compare-exchange's plain first guess   ATOMIC_READS    no
//   volatile load                            ATOMIC_READS    observes
//   volatile store                           PLAIN_WRITES    releases after a fence
//   atomic                                   atomic          both
#include "sim/check/race/fast_log.h"
#include "sim/check/race/release_acquire.h"

INLINED Shadow *enter_shadow(RaceChecker *checker, const Access *access) {
    const Block *block = access->actor.warp->block;
    enter_block(checker, block);
    if (UNLIKELY(block->launch->config.cluster.x) && access->object->space == SPACE_SHARED &&
        cluster_size(&block->launch->config) > 1)
        return cluster_shadow_of(checker, access);
    return shadow_of(checker, access->object, block);
}

// Checks some of an access's lanes. `traits` are the accessor's bits between thread and site.
INLINED void check_lanes(RaceChecker *checker, const Access *access, Shadow *shadow, LaneMask lanes,
                         AccessClass class, uint32_t traits) {
    const Timeline *timeline = &checker->timeline;
    BlockOrder *order = timeline->block;
    const Warp *warp = access->actor.warp;
    WarpOrder *state = &order->warps[warp->index];
    Check check = {.shadow = shadow, .object = access->object, .access = access};
    Batch *batch = &check.batch;
    batch->accessor = make_accessor(warp->first_thread, access->actor.instruction->site) | traits;
    batch->size = access->size;
    batch->class = class;
    if (shadow->is_shared) {
        // Only this block uses the array, so its barrier orders everything.
        batch->times =
            (SyncTimes){timeline->now, order->barrier, 0, order->barrier, state->full_sync};
        batch->keep = timeline->keep_shared;
    } else {
        batch->times = (SyncTimes){timeline->now, timeline->all_ordered, order->slice_start,
                                   order->barrier, state->full_sync};
        batch->keep = timeline->keep_global;
        state->unfenced[IN_DEVICE] |= lanes;
        state->unfenced[IN_SYSTEM] |= lanes;
    }
    if (is_atomic_class(class) && has_mixed_scopes(shadow)) batch->keep = KEEP_ALL;

    unsigned first = lowest_lane(lanes);
    LaneMask run = lanes >> first;
    if (run == 1 || (access->contiguous && !(run & (run + 1)))) { // the lanes have no gaps
        batch->accessor += first;
        batch->count = highest_lane(run) + 1;
        batch->offset = access->offsets[first];
        check_batch(checker, &check, class,
                    (ByteRange){batch->offset, batch->offset + batch->count * batch->size, false});
    } else {
        batch->lanes = lanes;
        check_batch(checker, &check, class,
                    class == PLAIN_WRITES ? scattered_range(access, lanes) : ANY_BYTES);
    }
}

VECTORISED static void check_plain_load(RaceChecker *checker, const Access *access) {
    check_lanes(checker, access, enter_shadow(checker, access), access->actor.lanes, PLAIN_READS,
                0);
}

VECTORISED static void check_plain_store(RaceChecker *checker, const Access *access) {
    check_lanes(checker, access, enter_shadow(checker, access), access->actor.lanes, PLAIN_WRITES,
                0);
}

// Those two are so common that each has a copy of check_lanes. The rest share this one.
VECTORISED static void check_other_lanes(RaceChecker *checker, const Access *access, Shadow *shadow,
                                         LaneMask lanes, AccessClass class, uint32_t traits) {
    check_lanes(checker, access, shadow, lanes, class, traits);
}

// Scopes that take in everyone who can reach the object are all the same, and count as the
// device's.
static uint32_t scope_traits(Shadow *shadow, const Object *object, WarpstepScope scope) {
    bool is_mapped =
        (object->space == SPACE_MANAGED || object->space == SPACE_PINNED) && !object->is_incoherent;
    if (!is_mapped && scope >= (shadow->is_shared ? WARPSTEP_SCOPE_BLOCK : WARPSTEP_SCOPE_DEVICE))
        scope = WARPSTEP_SCOPE_DEVICE;
    shadow->scopes |= 1 << scope;
    return scope << ACCESSOR_SCOPE_SHIFT;
}

// PTX defines a volatile access as a relaxed one with system scope.
static StrongAccess strong_access(const RaceChecker *checker, const Access *access, Shadow *shadow,
                                  unsigned lane) {
    bool is_volatile = access->kind == ACCESS_READ || access->kind == ACCESS_WRITE;
    return (StrongAccess){shadow,
                          access->offsets[lane],
                          access->size,
                          word_key(checker, access->object, access->offsets[lane]),
                          access->actor.warp->first_thread + lane,
                          is_volatile ? WARPSTEP_RELAXED : access->order,
                          is_volatile ? WARPSTEP_SCOPE_SYSTEM : access->scope};
}

// Lanes that poll and change nothing, as in `while (atomicAdd(&flag, 0) == 0)`, only read.
static LaneMask polling_lanes(const Access *access) {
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

static uint32_t traits_of_volatile_load(const Access *access, Shadow *shadow) {
    const Instruction *load = access->actor.instruction;
    uint32_t traits = scope_traits(shadow, access->object, WARPSTEP_SCOPE_SYSTEM);
    if (load->flags & POLLS || load->idioms & (IDIOM_READS_FLAG | IDIOM_FIRST_GUESS))
        return traits | ACCESSOR_FLAG;
    return load->idioms & IDIOM_STARTS_UPDATE ? traits | ACCESSOR_UPDATE : traits;
}

static uint32_t traits_of_atomic(const Access *access, Shadow *shadow) {
    const Instruction *atomic = access->actor.instruction;
    uint32_t traits = scope_traits(shadow, access->object, access->scope);
    bool may_wait = access->kind == ACCESS_ATOMIC_READ || atomic->flags & POLLS ||
                    atomic->variant == WARPSTEP_ATOMIC_COMPARE_EXCHANGE;
    return may_wait ? traits | ACCESSOR_FLAG : traits;
}

// The trait of an update that the host can break into. For the summaries, that is like a scope that
// leaves the host out.
static uint32_t bus_traits(const Access *access, Shadow *shadow) {
    if (access->kind != ACCESS_ATOMIC_UPDATE ||
        !updates_over_the_bus(access->object, access->actor.warp->block->launch->machine))
        return 0;
    shadow->scopes |= 1 << WARPSTEP_SCOPE_DEVICE;
    return ACCESSOR_UPDATE;
}

static void note_flag_reads(Timeline *timeline, const Access *access, LaneMask polling) {
    const Instruction *read = access->actor.instruction;
    BlockOrder *order = timeline->block;
    LaneMask lanes =
        read->idioms & (IDIOM_IS_TESTED | IDIOM_READS_FLAG) ? access->actor.lanes : polling;
    if (!lanes) return;
    if (!order->flag_reads) order->flag_reads = allocate(MAX_BLOCK_THREADS, sizeof(FlagRead));
    bool acquires = access->kind != ACCESS_READ && order_acquires(access->order);
    FOR_EACH_LANE (lane, lanes)
        order->flag_reads[access->actor.warp->first_thread + lane] =
            (FlagRead){access->object, access->offsets[lane],  read->site, timeline->now,
                       acquires,       has_lane(polling, lane)};
    if (polling && access->object->space != SPACE_SHARED)
        running_record(timeline)->polls_global_memory = true;
}

// An atomic, or a volatile load.
OUT_OF_LINE static void check_strong_access(RaceChecker *checker, const Access *access) {
    Shadow *shadow = enter_shadow(checker, access);
    Timeline *timeline = &checker->timeline;
    const Actor *actor = &access->actor;
    bool reads = access->kind != ACCESS_ATOMIC_WRITE, writes = access_writes(access->kind);
    uint32_t traits = access->kind == ACCESS_READ ? traits_of_volatile_load(access, shadow)
                                                  : traits_of_atomic(access, shadow);
    uint32_t write_traits = traits | bus_traits(access, shadow);
    LaneMask polling = polling_lanes(access);
    LaneMask waiting = actor->instruction->idioms & IDIOM_COUNTS_ARRIVALS ? actor->lanes : polling;
    if (reads) note_flag_reads(timeline, access, polling);

    // With nothing to acquire and nothing to release, as in a histogram, the lanes go together.
    Time all_ordered = shadow->is_shared ? timeline->block->barrier : timeline->all_ordered;
    bool may_release = writes && (order_releases(access->order) ||
                                  has_fenced(timeline, actor->warp, actor->lanes));
    if (!waiting && !may_release && shadow->last_release < (reads ? all_ordered : 1)) {
        check_other_lanes(checker, access, shadow, actor->lanes,
                          writes ? ATOMIC_WRITES : ATOMIC_READS, writes ? write_traits : traits);
        return;
    }
    FOR_EACH_LANE (lane, actor->lanes) {
        bool changes = writes && !has_lane(polling, lane);
        check_other_lanes(checker, access, shadow, LANE_BIT(lane),
                          changes ? ATOMIC_WRITES : ATOMIC_READS, changes ? write_traits : traits);
        StrongAccess strong = strong_access(checker, access, shadow, lane);
        if (reads) strong_read(timeline, &strong);
        if (has_lane(waiting, lane)) follow_writes_to_word(timeline, &strong);
        if (changes) strong_write(timeline, &strong, reads);
    }
}

OUT_OF_LINE static void check_volatile_store(RaceChecker *checker, const Access *access) {
    Shadow *shadow = enter_shadow(checker, access);
    const Actor *actor = &access->actor;
    check_other_lanes(checker, access, shadow, actor->lanes, PLAIN_WRITES, ACCESSOR_FLAG);
    if (!has_fenced(&checker->timeline, actor->warp, actor->lanes)) return;
    FOR_EACH_LANE (lane, actor->lanes) {
        StrongAccess strong = strong_access(checker, access, shadow, lane);
        strong_write(&checker->timeline, &strong, false);
    }
}

// The programming guide starts a compare-exchange loop with a plain load of the word that others
// are updating. A stale value only costs a retry, so that load counts as atomic.
OUT_OF_LINE static void check_special_load(RaceChecker *checker, const Access *access) {
    Shadow *shadow = enter_shadow(checker, access);
    LaneMask lanes = access->actor.lanes;
    if (access->actor.instruction->idioms & IDIOM_FIRST_GUESS) {
        check_other_lanes(checker, access, shadow, lanes, ATOMIC_READS,
                          scope_traits(shadow, access->object, WARPSTEP_SCOPE_SYSTEM));
        return;
    }
    check_other_lanes(checker, access, shadow, lanes, PLAIN_READS, 0);
    check_read_only(checker, access, shadow);
}

void race_on_access(void *context, const Access *access) {
    RaceChecker *checker = context;
    const Instruction *instruction = access->actor.instruction;
    bool is_volatile = instruction->flags & IS_VOLATILE;
    if (access->kind == ACCESS_READ && !is_volatile) {
        if (UNLIKELY(instruction->idioms & (IDIOM_FIRST_GUESS | IDIOM_READ_ONLY)))
            check_special_load(checker, access);
        else
            check_plain_load(checker, access);
    } else if (access->kind != ACCESS_WRITE) {
        check_strong_access(checker, access);
    } else if (is_volatile) {
        check_volatile_store(checker, access);
    } else {
        check_plain_store(checker, access);
    }
}

// Every atomic or volatile read by the host counts as waiting for its value.
static void pass_host_order(RaceChecker *checker, const RangeAccess *access, Shadow *shadow) {
    Timeline *timeline = &checker->timeline;
    StrongAccess strong = {shadow,
                           access->offset,
                           access->size,
                           word_key(checker, access->object, access->offset),
                           WHOLE_OPERATION,
                           access->order,
                           WARPSTEP_SCOPE_SYSTEM};
    bool reads = access->kind != ACCESS_ATOMIC_WRITE;
    if (reads) strong_read(timeline, &strong);
    if (access_writes(access->kind))
        strong_write(timeline, &strong, reads);
    else
        follow_writes_to_word(timeline, &strong);
}

void race_on_range_access(void *context, const RangeAccess *access) {
    static const AccessClass CLASSES[] = {[ACCESS_READ] = PLAIN_READS,
                                          [ACCESS_WRITE] = PLAIN_WRITES,
                                          [ACCESS_ATOMIC_READ] = ATOMIC_READS,
                                          [ACCESS_ATOMIC_WRITE] = ATOMIC_WRITES,
                                          [ACCESS_ATOMIC_UPDATE] = ATOMIC_WRITES};
    RaceChecker *checker = context;
    const Timeline *timeline = &checker->timeline;
    if (!access->size) return;
    switch_to_operation(checker, access->operation);

    AccessClass class = CLASSES[access->kind];
    Shadow *shadow = shadow_of(checker, access->object, NULL);
    Check check = {
        {.times = {timeline->now, timeline->all_ordered, arrlast(timeline->slices).start, 0, 0},
         .offset = access->offset,
         .size = access->size,
         .accessor = make_accessor(WHOLE_OPERATION, access->site),
         .count = 1,
         .class = class,
         .keep = KEEP_ALL},
        shadow,
        .object = access->object};
    if (is_atomic_class(class)) {
        check.batch.accessor |= WARPSTEP_SCOPE_SYSTEM << ACCESSOR_SCOPE_SHIFT;
        if (!access->object->is_incoherent) check.batch.accessor |= ACCESSOR_FLAG;
        shadow->scopes |= HOST_ATOMICS;
        checker->host_signalled = access->operation->sequence;
    }
    check_batch(checker, &check, class,
                (ByteRange){access->offset, access->offset + access->size, false});
    if (is_atomic_class(class)) pass_host_order(checker, access, shadow);
}
