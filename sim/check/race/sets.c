// The set of a cell's readers, or of its atomics: those that no later one stands in for.
#include "sim/check/race/shadow.h"

enum { FIRST_LIST_STAMPS = 8 };

static bool can_afford(const Shadow *shadow, size_t stamps) {
    return *shadow->list_bytes + stamps * sizeof(Stamp) <= LIST_BUDGET_BYTES;
}

static void resize_list(Shadow *shadow, StampList *list, uint32_t capacity) {
    Stamp *stamps = allocate(capacity, sizeof(Stamp));
    if (list->count) memcpy(stamps, list->stamps, list->count * sizeof(Stamp));
    free(list->stamps);
    *shadow->list_bytes += (capacity - list->capacity) * sizeof(Stamp);
    list->stamps = stamps;
    list->capacity = capacity;
}

// The stamp for an empty list, or 0 if the budget is spent.
static Stamp new_list(Shadow *shadow, uint32_t capacity) {
    if (!can_afford(shadow, capacity)) return 0;
    if (!arrlen(shadow->free_lists)) {
        arrput(shadow->free_lists, arrlenu(shadow->lists));
        arrput(shadow->lists, (StampList){0});
    }
    uint32_t index = arrpop(shadow->free_lists);
    if (shadow->lists[index].capacity < capacity)
        resize_list(shadow, &shadow->lists[index], capacity);
    return make_stamp(END_OF_TIME, index * (WHO_THREAD + 1) + WHO_THREAD);
}

void set_drop_list(Shadow *shadow, Stamp *slot) {
    StampList *list = list_of(shadow, *slot);
    list->count = 0;
    list->is_full = false;
    arrput(shadow->free_lists, list - shadow->lists);
    *slot = 0;
}

Stamp set_copy_list(Shadow *shadow, Stamp list) {
    StampList original = *list_of(shadow, list);
    Stamp copy = new_list(shadow, original.capacity);
    if (!copy) return original.stamps[original.count - 1];
    memcpy(list_of(shadow, copy)->stamps, original.stamps, original.count * sizeof(Stamp));
    list_of(shadow, copy)->count = original.count;
    return copy;
}

// Will whatever races with `old` race with `stamp` too? This leaves out fences and partial warp
// syncs, which a logged access can no longer ask about. That only makes sets larger than they need
// be.
static bool stands_in(Shadow *shadow, const Touch *touch, Stamp stamp, Stamp old) {
    bool scope_matters = touch->plane >= PLANE_ATOMIC_WRITES && has_unlike_atomics(shadow);
    bool precedes = plainly_precedes(old, touch->moment, stamp_thread(stamp));
    if (!old || (precedes &&
                 (!scope_matters || (shadow->is_shared && stamp_time(old) < touch->moment.safe))))
        return true;
    if (!precedes && stamp_time(old) >= touch->moment.slice_start) return false;

    const Slice *mine = timeline_slice(shadow->timeline, touch->moment.now);
    const Slice *theirs = timeline_slice(shadow->timeline, stamp_time(old));
    bool same_block = mine->block == theirs->block && mine->operation == theirs->operation;
    bool same_thread = same_block && stamp_thread(old) == stamp_thread(stamp);
    if (!precedes && !same_thread && !(same_block && stamp_time(old) < touch->moment.barrier) &&
        !operation_follows(mine->operation, theirs->operation))
        return false;
    if (!scope_matters) return true;
    bool alike[] = {same_thread, same_block, true, !mine->block == !theirs->block};
    return stamp_scope(stamp) == stamp_scope(old) && alike[stamp_scope(old)];
}

// Keeps only what `stamp` does not stand in for, and only the last of each thread.
static void prune(Shadow *shadow, const Touch *touch, StampList *list, Stamp stamp) {
    uint64_t seen[2 * MAX_LIST_STAMPS];
    size_t mask = 2 * (size_t)list->capacity - 1;
    memset(seen, 0, (mask + 1) * sizeof *seen);
    uint32_t kept = list->count;
    for (uint32_t i = list->count; i-- > 0;) {
        Stamp old = list->stamps[i];
        if (stands_in(shadow, touch, stamp, old)) continue;
        const Slice *slice = timeline_slice(shadow->timeline, stamp_time(old));
        uint64_t who = make_stamp(slice->block ? slice->block : slice->start, old % WHO_SIGNALS);
        size_t slot = who * 0x9e3779b97f4a7c15 >> 40;
        while (seen[slot & mask] && seen[slot & mask] != who) slot++;
        if (!seen[slot & mask]) list->stamps[--kept] = old;
        seen[slot & mask] = who;
    }
    list->count -= kept;
    memmove(list->stamps, list->stamps + kept, list->count * sizeof(Stamp));
}

static void add_to_list(Shadow *shadow, const Touch *touch, StampList *list, Stamp stamp) {
    if (list->count == list->capacity) {
        if (!list->is_full) prune(shadow, touch, list, stamp);
        bool may_grow = list->capacity < MAX_LIST_STAMPS && can_afford(shadow, list->capacity);
        if (may_grow && list->count > list->capacity / 2)
            resize_list(shadow, list, 2 * list->capacity);
        // The oldest stay, and the last quarter goes round and round.
        list->is_full = list->count > list->capacity / 4 * 3;
        if (list->is_full) list->count = list->capacity / 4 * 3;
    }
    list->stamps[list->count++] = stamp;
}

// Are the two so far apart that, by `keep`, they stand in for all the others?
static bool are_enough(const Shadow *shadow, const Touch *touch, Stamp earlier, Stamp later) {
    if (touch->keep != KEEP_TWO_WARPS) return touch->keep == KEEP_TWO_THREADS;
    return stamp_time(earlier) < touch->moment.slice_start ||
           (stamp_thread(earlier) ^ stamp_thread(later)) >= shadow->timeline->warp_size;
}

void set_add(Shadow *shadow, const Touch *touch, size_t cell, Stamp stamp) {
    Stamp *first = shadow->planes[touch->plane][0] + cell;
    Stamp *second = shadow->planes[touch->plane][1] + cell;
    if (stands_in(shadow, touch, stamp, *first)) {
        *first = stamp;
        return;
    }
    shadow->second_used[touch->plane] = touch->moment.now;
    bool suffice = are_enough(shadow, touch, *first, stamp);
    if (is_list(*second)) {
        StampList *list = list_of(shadow, *second);
        Stamp latest = list->stamps[list->count - 1];
        if (!suffice && !(stamp_time(latest) < touch->moment.safe &&
                          (touch->plane == PLANE_READS || !has_unlike_atomics(shadow)))) {
            add_to_list(shadow, touch, list, stamp);
            return;
        }
        set_drop_list(shadow, second);
    }
    if (!suffice && !stands_in(shadow, touch, stamp, *second)) {
        if (are_enough(shadow, touch, *first, *second)) return;
        Stamp list = new_list(shadow, FIRST_LIST_STAMPS);
        if (list) {
            add_to_list(shadow, touch, list_of(shadow, list), *second);
            add_to_list(shadow, touch, list_of(shadow, list), stamp);
            stamp = list;
        }
    }
    *second = stamp;
}
