#include "sim/check/race/knowledge.h"

struct Knowledge {
    // Of a branch: the bits that its keys have in common, then a 1 where they differ, then zeros.
    Key key;
    uint32_t holders;
    Time time;           // of a leaf
    Knowledge *sides[2]; // of a branch
};

static Key branch_bit(const Knowledge *node) { return node->sides[0] ? node->key & -node->key : 0; }

// Does the key belong under this branch?
static bool covers(const Knowledge *branch, Key key) {
    return (branch->key ^ key) >> 1 < branch_bit(branch);
}

static Knowledge *hold(Knowledge *node) {
    if (node) node->holders++;
    return node;
}

static void let_go(Knowledge *node) {
    if (!node || --node->holders) return;
    let_go(node->sides[0]);
    let_go(node->sides[1]);
    free(node);
}

static Knowledge *new_node(Key key, Time time, Knowledge *low, Knowledge *high) {
    return duplicate(&(Knowledge){key, 1, time, {low, high}}, sizeof(Knowledge));
}

// A branch like `model` with these sides, which it takes over: the model itself, if possible.
static Knowledge *rebuild(Knowledge *model, Knowledge *low, Knowledge *high) {
    if (low != model->sides[0] || high != model->sides[1])
        return new_node(model->key, 0, low, high);
    let_go(low);
    let_go(high);
    return hold(model);
}

static Knowledge *joined(Knowledge *a, Knowledge *b);

static Knowledge *joined_under(Knowledge *branch, Knowledge *inner) {
    if (inner->key & branch_bit(branch))
        return rebuild(branch, hold(branch->sides[0]), joined(branch->sides[1], inner));
    return rebuild(branch, joined(branch->sides[0], inner), hold(branch->sides[1]));
}

static Knowledge *joined(Knowledge *a, Knowledge *b) {
    if (a == b || !a) return hold(b);
    if (!b) return hold(a);
    Key a_bit = branch_bit(a), b_bit = branch_bit(b);
    if (a_bit == b_bit && a->key == b->key) {
        if (!a_bit) return hold(a->time > b->time ? a : b);
        Knowledge *low = joined(a->sides[0], b->sides[0]), *high = joined(a->sides[1], b->sides[1]);
        return rebuild(low == b->sides[0] && high == b->sides[1] ? b : a, low, high);
    }
    if (a_bit > b_bit && covers(a, b->key)) return joined_under(a, b);
    if (b_bit > a_bit && covers(b, a->key)) return joined_under(b, a);

    Key bit = (Key)1 << (63 - __builtin_clzll(a->key ^ b->key));
    Key key = (a->key & -bit) | bit;
    return a->key & bit ? new_node(key, 0, hold(b), hold(a)) : new_node(key, 0, hold(a), hold(b));
}

Time knowledge_time(const Knowledge *knowledge, Key key) {
    while (knowledge && knowledge->sides[0] && covers(knowledge, key))
        knowledge = knowledge->sides[(key & branch_bit(knowledge)) != 0];
    return knowledge && knowledge->key == key ? knowledge->time : 0;
}

void knowledge_join(Knowledge **into, Knowledge *more) {
    if (!more || more == *into) return;
    Knowledge *result = joined(*into, more);
    let_go(*into);
    *into = result;
}

void knowledge_learn(Knowledge **into, Key key, Time time) {
    if (knowledge_time(*into, key) >= time) return;
    Knowledge *leaf = new_node(key, time, NULL, NULL);
    knowledge_join(into, leaf);
    let_go(leaf);
}

void knowledge_forget(Knowledge **into) {
    let_go(*into);
    *into = NULL;
}
