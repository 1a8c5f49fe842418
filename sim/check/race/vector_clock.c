#include "sim/check/race/vector_clock.h"

struct VectorClock {
    // Of a branch: the bits that its keys have in common, then a 1 where they differ, then zeros.
    ClockKey key;
    uint32_t references;
    Time time;             // of a leaf
    VectorClock *sides[2]; // of a branch
};

static ClockKey branch_bit(const VectorClock *node) {
    return node->sides[0] ? node->key & -node->key : 0;
}

// Does the key belong under this branch?
static bool covers(const VectorClock *branch, ClockKey key) {
    return (branch->key ^ key) >> 1 < branch_bit(branch);
}

static VectorClock *retain(VectorClock *node) {
    if (node) node->references++;
    return node;
}

static void drop(VectorClock *node) {
    if (!node || --node->references) return;
    drop(node->sides[0]);
    drop(node->sides[1]);
    free(node);
}

static VectorClock *new_node(ClockKey key, Time time, VectorClock *low, VectorClock *high) {
    return duplicate(&(VectorClock){key, 1, time, {low, high}}, sizeof(VectorClock));
}

// A branch like `model` with these sides, which it takes over: the model itself, if possible.
static VectorClock *rebuild(VectorClock *model, VectorClock *low, VectorClock *high) {
    if (low != model->sides[0] || high != model->sides[1])
        return new_node(model->key, 0, low, high);
    drop(low);
    drop(high);
    return retain(model);
}

static VectorClock *joined(VectorClock *a, VectorClock *b);

static VectorClock *joined_under(VectorClock *branch, VectorClock *inner) {
    if (inner->key & branch_bit(branch))
        return rebuild(branch, retain(branch->sides[0]), joined(branch->sides[1], inner));
    return rebuild(branch, joined(branch->sides[0], inner), retain(branch->sides[1]));
}

static VectorClock *joined(VectorClock *a, VectorClock *b) {
    if (a == b || !a) return retain(b);
    if (!b) return retain(a);
    ClockKey a_bit = branch_bit(a), b_bit = branch_bit(b);
    if (a_bit == b_bit && a->key == b->key) {
        if (!a_bit) return retain(a->time > b->time ? a : b);
        VectorClock *low = joined(a->sides[0], b->sides[0]),
                    *high = joined(a->sides[1], b->sides[1]);
        return rebuild(low == b->sides[0] && high == b->sides[1] ? b : a, low, high);
    }
    if (a_bit > b_bit && covers(a, b->key)) return joined_under(a, b);
    if (b_bit > a_bit && covers(b, a->key)) return joined_under(b, a);

    ClockKey bit = (ClockKey)1 << (63 - __builtin_clzll(a->key ^ b->key));
    ClockKey key = (a->key & -bit) | bit;
    return a->key & bit ? new_node(key, 0, retain(b), retain(a))
                        : new_node(key, 0, retain(a), retain(b));
}

Time vclock_time(const VectorClock *clock, ClockKey key) {
    while (clock && clock->sides[0] && covers(clock, key))
        clock = clock->sides[(key & branch_bit(clock)) != 0];
    return clock && clock->key == key ? clock->time : 0;
}

void vclock_join(VectorClock **into, VectorClock *more) {
    if (!more || more == *into) return;
    VectorClock *result = joined(*into, more);
    drop(*into);
    *into = result;
}

void vclock_raise(VectorClock **into, ClockKey key, Time time) {
    if (vclock_time(*into, key) >= time) return;
    VectorClock *leaf = new_node(key, time, NULL, NULL);
    vclock_join(into, leaf);
    drop(leaf);
}

void vclock_clear(VectorClock **into) {
    drop(*into);
    *into = NULL;
}
