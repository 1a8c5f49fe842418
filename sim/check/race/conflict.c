// Compares an access with the epochs in its cells, a thread at a time, and decides which pairs
// race.
#include "sim/check/race/fast_log.h"

// Two accesses to one cell, of which at least one writes.
typedef struct {
    AccessClass old_class, class;
    Epoch old, epoch;
    uint32_t offset;
} Pair;

// ---- The rules

static bool is_hosts(Timeline *timeline, Epoch epoch) {
    return !timeline_slice(timeline, epoch_time(epoch))->block;
}

// Is each of two atomics within the other's scope? PTX calls such a pair *morally strong*.
static bool scopes_meet(Timeline *timeline, const Pair *pair) {
    WarpstepScope scope = SMALLER(epoch_scope(pair->old), epoch_scope(pair->epoch));
    if (scope == WARPSTEP_SCOPE_SYSTEM) return true;
    Time block = timeline_slice(timeline, epoch_time(pair->old))->block;
    if (!block || !timeline->block) return false;
    return scope >= (block == timeline->block->id ? WARPSTEP_SCOPE_BLOCK : WARPSTEP_SCOPE_DEVICE);
}

// See updates_over_the_bus.
static bool host_breaks_update(Timeline *timeline, const Pair *pair) {
    return pair->old_class == ATOMIC_WRITES && pair->class == ATOMIC_WRITES &&
           (pair->old | pair->epoch) & ACCESSOR_UPDATE &&
           (!timeline->block || is_hosts(timeline, pair->old));
}

// Does the code poll this word, or has someone lately read it as a flag?
static bool is_flag_word(const Check *check, uint32_t offset) {
    const Shadow *shadow = check->shadow;
    if (check->access && check->access->actor.instruction->idioms & IDIOM_SETS_FLAG) return true;
    for (unsigned slot = 0; slot < 2 && shadow->slots[ATOMIC_READS][0]; slot++) {
        EpochList set =
            epochs_in(shadow, &shadow->slots[ATOMIC_READS][slot][offset >> shadow->shift]);
        Epoch last = set.epochs[set.count - 1];
        if (last & ACCESSOR_FLAG && epoch_time(last) >= check->batch.times.all_ordered) return true;
    }
    return false;
}

// PTX gives volatile accesses no races with each other. But data that is passed through them with
// no order is still wrong, so a volatile store is let off only where its word serves as a flag.
static bool is_flag_traffic(const Check *check, Epoch other, AccessClass class, uint32_t offset) {
    if (is_atomic_class(class) && other & ACCESSOR_FLAG) return true;
    bool is_volatile_store = class == PLAIN_WRITES && other & ACCESSOR_FLAG;
    bool only_looks = class == ATOMIC_READS && !(other & ACCESSOR_UPDATE);
    return (is_volatile_store || only_looks) && is_flag_word(check, offset);
}

static bool needs_no_order(Timeline *timeline, const Check *check, const Pair *pair) {
    if (is_atomic_class(pair->old_class) && is_atomic_class(pair->class))
        return scopes_meet(timeline, pair) && !host_breaks_update(timeline, pair);
    if (pair->class == PLAIN_WRITES && pair->epoch & ACCESSOR_FLAG)
        return is_flag_traffic(check, pair->old, pair->old_class, pair->offset);
    return pair->old_class == PLAIN_WRITES && pair->old & ACCESSOR_FLAG &&
           is_flag_traffic(check, pair->epoch, pair->class, pair->offset);
}

// A word's entry in a clock covers the strong writes to it, and the loads that they were made from,
// as in a ticket lock's `serving = serving + 1`. Returns that entry's key, or 0 for another access.
static ClockKey covering_word(const RaceChecker *checker, const Check *check, const Pair *pair) {
    bool is_covered = pair->old_class == ATOMIC_WRITES ||
                      (pair->old_class == PLAIN_WRITES && pair->old & ACCESSOR_FLAG) ||
                      (pair->old_class == ATOMIC_READS && pair->old & ACCESSOR_UPDATE);
    return is_covered ? word_key(checker, check->object, pair->offset) : 0;
}

static bool is_race(RaceChecker *checker, const Check *check, const Pair *pair) {
    Timeline *timeline = &checker->timeline;
    unsigned thread = epoch_thread(pair->epoch);
    if (surely_before(pair->old, check->batch.times, thread) ||
        epoch_time(pair->old) < timeline->forgotten || needs_no_order(timeline, check, pair))
        return false;
    return !happens_before(timeline, pair->old, covering_word(checker, check, pair), thread);
}

// ---- Telling the listener

INLINED void fill_side(RaceSide *side, Timeline *timeline, AccessClass class, Epoch epoch) {
    const TimeSlice *slice = timeline_slice(timeline, epoch_time(epoch));
    side->operation = &slice->record->operation;
    side->kernel = slice->block ? slice->record->kernel : NULL;
    side->site = epoch_site(epoch);
    side->time = epoch_time(epoch);
    side->writes = is_write_class(class);
    side->is_atomic = is_atomic_class(class);
    side->scope = epoch_scope(epoch);
    side->block = slice->block_index;
    side->thread = epoch_thread(epoch);
}

RaceSide race_side(Timeline *timeline, AccessClass class, Epoch epoch) {
    RaceSide side;
    fill_side(&side, timeline, class, epoch);
    return side;
}

static uint64_t written_by(const Access *access, unsigned lane) {
    uint64_t high = access->size > 4 ? (uint64_t)access->written[1][lane] << 32 : 0;
    return (high | access->written[0][lane]) & UINT64_MAX >> (64 - 8 * access->size);
}

static bool writes_same_value(const Access *access, const Pair *pair) {
    unsigned first = access->actor.warp->first_thread;
    unsigned lane = epoch_thread(pair->epoch) - first, other = epoch_thread(pair->old) - first;
    uint64_t value = written_by(access, lane);
    // Memory does not show yet what the lower lanes of this very access write.
    if ((pair->old ^ pair->epoch) >> ACCESSOR_SITE_SHIFT == 0 && other < lane &&
        has_lane(access->actor.lanes, other) && access->offsets[other] == access->offsets[lane])
        return written_by(access, other) == value;
    uint32_t start = access->offsets[lane], end = start + access->size;
    return memcmp(access->bytes + pair->offset, (uint8_t *)&value + (pair->offset - start),
                  end - pair->offset) == 0;
}

// A kernel that polls but does not order memory is waiting on a plain load.
static bool has_waited(const OperationRecord *record) {
    const Kernel *kernel = record->kernel;
    return record->polls_global_memory || (kernel && kernel->polls && !kernel->orders_memory);
}

// A launch runs to its end unless it polls. So if two operations overlap, one of them was waiting.
static bool kernel_waits(Timeline *timeline, const Pair *pair) {
    const OperationRecord *earlier = timeline_slice(timeline, epoch_time(pair->old))->record;
    const OperationRecord *later = running_record(timeline);
    const StreamOrder *stream = timeline_stream(timeline, earlier->operation.stream);
    bool is_running = stream->launch && arrlast(stream->records) == earlier;
    return (is_running && has_waited(earlier)) ||
           (later->start < earlier->start && has_waited(later));
}

static RaceKind kind_of(RaceChecker *checker, const Check *check, const Pair *pair) {
    Timeline *timeline = &checker->timeline;
    if (host_breaks_update(timeline, pair)) return RACE_OVER_THE_BUS;
    return happens_before_a_fence(timeline, pair->old, covering_word(checker, check, pair),
                                  epoch_thread(pair->epoch))
               ? RACE_LACKS_ACQUIRE
               : RACE_UNORDERED;
}

static void report(RaceChecker *checker, const Check *check, const Pair *pair, RaceKind kind) {
    Timeline *timeline = &checker->timeline;
    Race race = {.kind = kind,
                 .object = check->object,
                 .offset = pair->offset,
                 .size = check->access ? check->access->size : 1U << check->shadow->shift,
                 .access = check->access,
                 .checker = checker};
    fill_side(&race.earlier, timeline, pair->old_class, pair->old);
    fill_side(&race.later, timeline, pair->class, pair->epoch);
    race.same_value = pair->old_class == PLAIN_WRITES && pair->class == PLAIN_WRITES &&
                      check->access && race.earlier.kernel &&
                      writes_same_value(check->access, pair);
    if (race.earlier.operation != race.later.operation) {
        bool host_is_later = race.later.operation->stream == HOST_STREAM;
        const Operation *device = host_is_later ? race.earlier.operation : race.later.operation;
        race.host_signals = checker->host_signalled > device->sequence;
        race.kernel_waits = kernel_waits(timeline, pair);
    }
    checker->listener.race(checker->listener.context, &race);
}

// ---- Going through the cells

// Compares an epoch with those of one slot, the latest first. True if it reported a race.
static bool find_race(RaceChecker *checker, const Check *check, SlotArray array, size_t cell,
                      Epoch epoch) {
    Shadow *shadow = check->shadow;
    Epoch *slot = &array.epochs[cell];
    EpochList set = epochs_in(shadow, slot);
    Pair pair = {array.class, check->batch.class, 0, epoch, cell << shadow->shift};
    for (uint32_t i = set.count; i-- > 0;) {
        pair.old = set.epochs[i];
        if (!is_race(checker, check, &pair)) continue;
        report(checker, check, &pair, kind_of(checker, check, &pair));
        return true;
    }
    // A plain write that comes after them all supersedes them.
    if (is_list(*slot) && pair.class == PLAIN_WRITES && !(epoch & ACCESSOR_FLAG))
        set_drop_list(shadow, slot);
    return false;
}

INLINED void compare_thread(RaceChecker *checker, const Check *check, const SlotArray *arrays,
                            unsigned count, uint32_t offset, Epoch epoch) {
    const Batch *batch = &check->batch;
    Shadow *shadow = check->shadow;
    size_t end = ((size_t)offset + batch->size) >> shadow->shift;
    bool reported = false;
    for (size_t cell = offset >> shadow->shift; cell < end; cell++) {
        for (unsigned i = 0; i < count && !reported; i++)
            if (UNLIKELY(!surely_before(arrays[i].epochs[cell], batch->times, epoch_thread(epoch))))
                reported = find_race(checker, check, arrays[i], cell, epoch);
        shadow_record_cell(shadow, batch, cell, epoch);
    }
}

// Lists the slots of these classes that may hold an unordered epoch, and returns how many.
static unsigned list_slots(const Shadow *shadow, unsigned classes, Time all_ordered,
                           SlotArray *arrays) {
    // Reads come first: in `x += 1` it is the read that explains the race.
    static const AccessClass ORDER[] = {PLAIN_READS, PLAIN_WRITES, ATOMIC_WRITES, ATOMIC_READS};
    unsigned count = 0;
    for (unsigned i = 0; i < CLASS_COUNT; i++) {
        AccessClass class = ORDER[i];
        if (!(classes >> class & 1) || !shadow->slots[class][0]) continue;
        arrays[count++] = (SlotArray){shadow->slots[class][0], class};
        if (shadow->second_used[class] >= all_ordered)
            arrays[count++] = (SlotArray){shadow->slots[class][1], class};
    }
    return count;
}

void compare_and_record(RaceChecker *checker, const Check *check, unsigned classes) {
    const Batch *batch = &check->batch;
    Shadow *shadow = check->shadow;
    const uint32_t *offsets = check->access ? check->access->offsets : NULL;
    log_flush(shadow);
    if (!shadow_prepare(shadow, batch, offsets)) {
        checker->listener.gave_up(checker->listener.context, check->object);
        return;
    }
    SlotArray arrays[2 * CLASS_COUNT];
    unsigned count = list_slots(shadow, classes, batch->times.all_ordered, arrays);
    Epoch epoch = make_epoch(batch->times.now, batch->accessor);
    if (batch_is_surely_ordered(check, arrays, count)) {
        shadow_record(shadow, batch, offsets);
    } else if (offsets && batch->lanes) {
        FOR_EACH_LANE (lane, batch->lanes)
            compare_thread(checker, check, arrays, count, offsets[lane], epoch + (Epoch)lane);
    } else {
        for (unsigned i = 0; i < batch->count; i++)
            compare_thread(checker, check, arrays, count, batch->offset + i * batch->size,
                           epoch + i);
    }
}

// ---- Read-only loads

// Finds a write to the pair's cell by the running launch, and makes it the pair's old access.
static bool find_own_write(Timeline *timeline, const Shadow *shadow, const SlotArray *arrays,
                           unsigned count, Pair *pair) {
    const OperationRecord *launch = running_record(timeline);
    for (unsigned i = 0; i < count; i++) {
        EpochList set = epochs_in(shadow, &arrays[i].epochs[pair->offset >> shadow->shift]);
        pair->old = set.epochs[set.count - 1];
        pair->old_class = arrays[i].class;
        Time time = epoch_time(pair->old);
        if (time >= LARGER(launch->start, timeline->forgotten) &&
            timeline_slice(timeline, time)->record == launch)
            return true;
    }
    return false;
}

// Nothing empties the read-only cache during a launch, so no barrier or fence makes such a load
// safe.
void check_read_only(RaceChecker *checker, const Access *access, Shadow *shadow) {
    Timeline *timeline = &checker->timeline;
    const Actor *actor = &access->actor;
    Time start = running_record(timeline)->start;
    uint32_t lowest = access->contiguous ? access->offsets[lowest_lane(actor->lanes)] : 0;
    unsigned classes = 0;
    for (AccessClass class = 0; class < CLASS_COUNT; class ++)
        if (is_write_class(class) && summary_may_meet(&shadow->summaries[class], start, lowest))
            classes |= 1 << class;
    if (!classes || shadow->is_shared) return;
    log_flush(shadow);
    SlotArray arrays[2 * CLASS_COUNT];
    unsigned count = list_slots(shadow, classes, start, arrays);
    Check check = {.shadow = shadow, .object = access->object, .access = access};
    uint32_t accessor = make_accessor(actor->warp->first_thread, actor->instruction->site);
    FOR_EACH_LANE (lane, actor->lanes) {
        Pair pair = {.class = PLAIN_READS,
                     .epoch = make_epoch(timeline->now, accessor + lane),
                     .offset = access->offsets[lane]};
        // A write that is not ordered before the load has been reported already.
        if (find_own_write(timeline, shadow, arrays, count, &pair) &&
            happens_before(timeline, pair.old, covering_word(checker, &check, &pair),
                           epoch_thread(pair.epoch)))
            report(checker, &check, &pair, RACE_READ_ONLY);
    }
}
