// When two threads race although one waited for the other, the cure is a fence and not a barrier.
// This looks for the word that they used: one that the later side has read as a flag or a lock, and
// that the earlier side has written with an atomic or a volatile store.
#include "sim/check/race/checker.h"

static bool in_one_block(const RaceSide *a, const RaceSide *b) {
    return a->operation == b->operation && a->block == b->block;
}

// Within one block the signal must be the earlier thread's own. From another block, any of its
// threads may have signalled for it.
static bool is_signal_of(const Race *race, const RaceSide *signal) {
    if (!in_one_block(signal, &race->earlier)) return false;
    return signal->thread == race->earlier.thread || !in_one_block(signal, &race->later);
}

// The earlier thread's own signal is likelier than a neighbour's, and a later one than an earlier.
static bool is_likelier(const Race *race, const RaceSide *signal, const RaceSide *best) {
    bool is_own = signal->thread == race->earlier.thread;
    if (best->time && is_own != (best->thread == race->earlier.thread)) return is_own;
    return signal->time > best->time;
}

// Makes `signal` the likeliest write in the slot, unless the one that it holds is likelier still.
static void find_signal_in(const Race *race, const Shadow *shadow, AccessClass class, Epoch *slot,
                           RaceSide *signal) {
    Timeline *timeline = &race->checker->timeline;
    EpochList set = epochs_in(shadow, slot);
    for (uint32_t i = set.count; i-- > 0;) {
        Epoch epoch = set.epochs[i];
        bool is_strong = class == ATOMIC_WRITES || epoch & ACCESSOR_FLAG;
        if (!epoch || !is_strong || epoch_time(epoch) < timeline->forgotten) continue;
        RaceSide side = race_side(timeline, class, epoch);
        if (is_signal_of(race, &side) && is_likelier(race, &side, signal)) *signal = side;
    }
}

static bool find_signal(const Race *race, const FlagRead *read, RaceSide *signal) {
    Shadow *shadow = shadow_of(race->checker, read->object, race->checker->block);
    log_flush(shadow);
    size_t cell = read->offset >> shadow->shift;
    *signal = (RaceSide){0};
    for (AccessClass class = 0; class < CLASS_COUNT; class ++)
        for (unsigned slot = 0; slot < 2 && is_write_class(class); slot++)
            if (shadow->slots[class][slot])
                find_signal_in(race, shadow, class, &shadow->slots[class][slot][cell], signal);
    return signal->time != 0;
}

bool race_find_handover(const Race *race, Handover *handover) {
    const BlockOrder *order = race->checker->timeline.block;
    if (!order || !order->flag_reads) return false;
    // Between blocks, one thread often waits for all of its block.
    bool is_local = in_one_block(&race->earlier, &race->later);
    unsigned count = order->block->thread_count;
    for (unsigned i = 0; i < (is_local ? 1 : count); i++) {
        const FlagRead *read = &order->flag_reads[(race->later.thread + i) % count];
        if (read->time < (is_local ? order->barrier : order->id) || read->object->is_freed)
            continue;
        bool is_same_word = read->object == race->object && read->offset == race->offset;
        if (is_same_word || !find_signal(race, read, &handover->signal)) continue;
        handover->wait = read->site;
        handover->wait_acquires = read->acquires;
        handover->wait_polls = read->polls;
        return true;
    }
    return false;
}
