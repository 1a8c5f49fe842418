// The set of a cell's readers, or of its atomics. A new epoch *supersedes* an old one if whatever
// races with the old would race with the new too; the set keeps only those that are not superseded.
#include "sim/check/race/shadow.h"

enum { FIRST_LIST_EPOCHS = 8 };

static bool can_afford(const Shadow *shadow, size_t epochs) {
    return *shadow->list_bytes + epochs * sizeof(Epoch) <= LIST_BUDGET_BYTES;
}

static void resize_list(Shadow *shadow, EpochList *list, uint32_t capacity) {
    Epoch *epochs = allocate(capacity, sizeof(Epoch));
    if (list->count) memcpy(epochs, list->epochs, list->count * sizeof(Epoch));
    free(list->epochs);
    *shadow->list_bytes += (capacity - list->capacity) * sizeof(Epoch);
    list->epochs = epochs;
    list->capacity = capacity;
}

// The slot value for an empty list, or 0 if the budget is spent.
static Epoch new_list(Shadow *shadow, uint32_t capacity) {
    if (!can_afford(shadow, capacity)) return 0;
    if (!arrlen(shadow->free_lists)) {
        arrput(shadow->free_lists, arrlenu(shadow->lists));
        arrput(shadow->lists, (EpochList){0});
    }
    uint32_t index = arrpop(shadow->free_lists);
    if (shadow->lists[index].capacity < capacity)
        resize_list(shadow, &shadow->lists[index], capacity);
    return make_epoch(END_OF_TIME, index * (ACCESSOR_THREAD + 1) + ACCESSOR_THREAD);
}

void set_drop_list(Shadow *shadow, Epoch *slot) {
    EpochList *list = list_of(shadow, *slot);
    list->count = 0;
    list->is_full = false;
    arrput(shadow->free_lists, list - shadow->lists);
    *slot = 0;
}

Epoch set_copy_list(Shadow *shadow, Epoch list) {
    EpochList original = *list_of(shadow, list);
    Epoch copy = new_list(shadow, original.capacity);
    if (!copy) return original.epochs[original.count - 1];
    memcpy(list_of(shadow, copy)->epochs, original.epochs, original.count * sizeof(Epoch));
    list_of(shadow, copy)->count = original.count;
    return copy;
}

// Is one operation known to come after the other? A logged access's operation may have ended, and
// then only the order within its own stream is still at hand.
static bool record_follows(const Timeline *timeline, const OperationRecord *later,
                           const OperationRecord *earlier) {
    if (later == running_record(timeline)) return timeline_follows(timeline, earlier);
    return later->operation.stream == earlier->operation.stream && later->start > earlier->start;
}

// Do the two atomics have the same threads in scope?
static bool have_same_reach(Epoch epoch, const TimeSlice *slice, Epoch old,
                            const TimeSlice *old_slice) {
    if (epoch_scope(epoch) != epoch_scope(old) || (epoch ^ old) & ACCESSOR_UPDATE) return false;
    bool same_block = slice->block == old_slice->block && slice->record == old_slice->record;
    switch (epoch_scope(old)) {
    case WARPSTEP_SCOPE_THREAD: return same_block && epoch_thread(epoch) == epoch_thread(old);
    case WARPSTEP_SCOPE_BLOCK: return same_block;
    case WARPSTEP_SCOPE_DEVICE: return true;
    default: return !slice->block == !old_slice->block;
    }
}

// It does if the old happens before it, and, among atomics, has the same reach. This leaves out
// order by fences and partial warp syncs, which a logged access can no longer ask about. That only
// makes sets larger than they need be.
static bool supersedes(Shadow *shadow, const Batch *batch, Epoch epoch, Epoch old) {
    Timeline *timeline = shadow->timeline;
    if (!old || epoch_time(old) < timeline->forgotten) return true;
    bool scope_matters = is_atomic_class(batch->class) && has_mixed_scopes(shadow);
    bool is_before = surely_before(old, batch->times, epoch_thread(epoch));
    bool is_past_racing = shadow->is_shared && epoch_time(old) < batch->times.all_ordered;
    if (is_before && (!scope_matters || is_past_racing)) return true;
    if (!is_before && epoch_time(old) >= batch->times.slice_start) return false;

    const TimeSlice *mine = timeline_slice(timeline, batch->times.now);
    const TimeSlice *theirs = timeline_slice(timeline, epoch_time(old));
    if (mine->block == theirs->block && mine->record == theirs->record)
        is_before |=
            epoch_thread(old) == epoch_thread(epoch) || epoch_time(old) < batch->times.barrier;
    else if (!is_before)
        is_before = record_follows(timeline, mine->record, theirs->record);
    return is_before && (!scope_matters || have_same_reach(epoch, mine, old, theirs));
}

// Keeps only what `epoch` does not supersede, and of those only the last of each thread. `seen` is
// a hash table of the threads so far.
static void prune(Shadow *shadow, const Batch *batch, EpochList *list, Epoch epoch) {
    uint64_t seen[2 * MAX_LIST_EPOCHS];
    size_t mask = 2 * (size_t)list->capacity - 1;
    memset(seen, 0, (mask + 1) * sizeof *seen);
    uint32_t kept = list->count;
    for (uint32_t i = list->count; i-- > 0;) {
        Epoch old = list->epochs[i];
        if (supersedes(shadow, batch, epoch, old)) continue;
        const TimeSlice *slice = timeline_slice(shadow->timeline, epoch_time(old));
        uint64_t who = make_epoch(slice->block ? slice->block : slice->start,
                                  old & ((1 << ACCESSOR_SITE_SHIFT) - 1) & ~ACCESSOR_FLAG);
        size_t slot = who * 0x9e3779b97f4a7c15 >> 40;
        while (seen[slot & mask] && seen[slot & mask] != who) slot++;
        if (!seen[slot & mask]) list->epochs[--kept] = old;
        seen[slot & mask] = who;
    }
    list->count -= kept;
    memmove(list->epochs, list->epochs + kept, list->count * sizeof(Epoch));
}

static void add_to_list(Shadow *shadow, const Batch *batch, EpochList *list, Epoch epoch) {
    if (list->count == list->capacity) {
        if (!list->is_full) prune(shadow, batch, list, epoch);
        bool may_grow = list->capacity < MAX_LIST_EPOCHS && can_afford(shadow, list->capacity);
        if (may_grow && list->count > list->capacity / 2)
            resize_list(shadow, list, 2 * list->capacity);
        // A full list keeps its oldest epochs, and fills its last quarter again and again.
        list->is_full = list->count > list->capacity / 4 * 3;
        if (list->is_full) list->count = list->capacity / 4 * 3;
    }
    list->epochs[list->count++] = epoch;
}

// Are the two so far apart that whatever comes after both comes after all others too? See Keep.
static bool are_enough(const Shadow *shadow, const Batch *batch, Epoch earlier, Epoch later) {
    if (batch->keep != KEEP_TWO_WARPS) return batch->keep == KEEP_TWO_THREADS;
    return epoch_time(earlier) < batch->times.slice_start ||
           (epoch_thread(earlier) ^ epoch_thread(later)) >= shadow->timeline->warp_size;
}

// The first slot takes the epoch if it supersedes what is there. Otherwise the second does, unless
// that would lose an epoch that is still needed: then the second becomes a list.
void set_add(Shadow *shadow, const Batch *batch, size_t cell, Epoch epoch) {
    Epoch *first = shadow->slots[batch->class][0] + cell;
    Epoch *second = shadow->slots[batch->class][1] + cell;
    if (supersedes(shadow, batch, epoch, *first)) {
        *first = epoch;
        return;
    }
    shadow->second_used[batch->class] = batch->times.now;
    bool suffice = are_enough(shadow, batch, *first, epoch);
    if (is_list(*second)) {
        EpochList *list = list_of(shadow, *second);
        Epoch latest = list->epochs[list->count - 1];
        if (!suffice && !(epoch_time(latest) < batch->times.all_ordered &&
                          (batch->class == PLAIN_READS || !has_mixed_scopes(shadow)))) {
            add_to_list(shadow, batch, list, epoch);
            return;
        }
        set_drop_list(shadow, second);
    }
    if (!suffice && !supersedes(shadow, batch, epoch, *second)) {
        if (are_enough(shadow, batch, *first, *second)) return;
        Epoch list = new_list(shadow, FIRST_LIST_EPOCHS);
        if (list) {
            add_to_list(shadow, batch, list_of(shadow, list), *second);
            add_to_list(shadow, batch, list_of(shadow, list), epoch);
            epoch = list;
        }
    }
    *second = epoch;
}
