// Shortcuts that deal with a whole warp in one pass, mostly in loops that the compiler vectorises.
// Comparing only ever answers "no lane races"; any doubt goes to conflict.c, a thread at a time.
#include "sim/check/race/checker.h"

// ---- Comparing

// For a run of whole chunks with one cell a thread.
VECTORISED static bool run_is_ordered(const Check *check, const SlotArray *arrays, unsigned count) {
    const Batch *batch = &check->batch;
    const SyncTimes times = batch->times;
    Epoch doubts = 0;
    for (unsigned array = 0; array < count; array++)
        for (unsigned done = 0; done < batch->count; done += CHUNK) {
            const Epoch *epochs =
                arrays[array].epochs + (batch->offset >> check->shadow->shift) + done;
            Epoch thread = (batch->accessor & ACCESSOR_THREAD) + done;
            for (Epoch i = 0; i < CHUNK; i++)
                doubts += !surely_before(epochs[i], times, thread + i);
        }
    return !doubts;
}

// The same for scattered lanes that cannot race with each other.
static bool lanes_are_ordered(const Check *check, const SlotArray *arrays, unsigned count) {
    const Batch *batch = &check->batch;
    const uint32_t *offsets = check->access->offsets;
    const unsigned shift = check->shadow->shift, thread = batch->accessor & ACCESSOR_THREAD;
    for (unsigned array = 0; array < count; array++)
        for (unsigned part = 0; part < batch->size >> shift; part++)
            FOR_EACH_LANE (lane, batch->lanes) {
                Epoch epoch = arrays[array].epochs[(offsets[lane] >> shift) + part];
                if (epoch_time(epoch) >= batch->times.all_ordered &&
                    !surely_before(epoch, batch->times, (Epoch)(thread + lane)))
                    return false;
            }
    return true;
}

bool batch_is_surely_ordered(const Check *check, const SlotArray *arrays, unsigned count) {
    const Batch *batch = &check->batch;
    if (batch->lanes) return !check->lanes_may_race && lanes_are_ordered(check, arrays, count);
    return batch->count % CHUNK == 0 && batch->size == 1U << check->shadow->shift &&
           run_is_ordered(check, arrays, count);
}

// ---- Recording

// Each lane takes its cell's first slot if it comes after the epoch there, and else the second.
INLINED void record_in_either(Epoch *restrict first, Epoch *restrict second, SyncTimes times,
                              Epoch epoch) {
    for (Epoch i = 0; i < CHUNK; i++) {
        Epoch replaces = -(Epoch)surely_before(first[i], times, (epoch & ACCESSOR_THREAD) + i);
        first[i] ^= (first[i] ^ (epoch + i)) & replaces;
        second[i] ^= (second[i] ^ (epoch + i)) & ~replaces;
    }
}

// Records CHUNK threads of a run that have one cell each. False if some cell may need a list.
VECTORISED static bool record_chunk(Shadow *shadow, const Batch *batch, size_t cell, Epoch epoch) {
    Epoch *restrict first = shadow->slots[batch->class][0] + cell;
    SyncTimes times = batch->times;
    Epoch thread = epoch_thread(epoch), preceding = CHUNK;
    if (batch->class != PLAIN_WRITES) {
        if (batch->class != PLAIN_READS && has_mixed_scopes(shadow)) return false;
        preceding = 0;
        for (Epoch i = 0; i < CHUNK; i++) preceding += surely_before(first[i], times, thread + i);
    }
    if (preceding == CHUNK) {
        for (Epoch i = 0; i < CHUNK; i++) first[i] = epoch + i;
        return true;
    }
    if (batch->keep != KEEP_TWO_THREADS || shadow->lists) return false;
    Epoch *second = shadow->slots[batch->class][1] + cell;
    if (preceding)
        record_in_either(first, second, times, epoch);
    else
        for (Epoch i = 0; i < CHUNK; i++) second[i] = epoch + i;
    shadow->second_used[batch->class] = times.now;
    return true;
}

static void record_run(Shadow *shadow, const Batch *batch) {
    Epoch epoch = make_epoch(batch->times.now, batch->accessor);
    size_t cell = batch->offset >> shadow->shift, each = batch->size >> shadow->shift;
    for (unsigned done = 0; done < batch->count;) {
        unsigned end = SMALLER(done + CHUNK, batch->count);
        if (each == 1 && end - done == CHUNK &&
            record_chunk(shadow, batch, cell + done, epoch + done))
            done = end;
        for (; done < end; done++)
            for (size_t part = 0; part < each; part++)
                shadow_record_cell(shadow, batch, cell + done * each + part, epoch + done);
    }
}

// When a whole warp uses one cell and two threads are enough, its first and last lanes will do.
VECTORISED static LaneMask lanes_worth_recording(const uint32_t *offsets, LaneMask lanes) {
    if (lanes != first_lanes(CHUNK)) return lanes;
    uint32_t differences = 0;
    for (unsigned lane = 0; lane < CHUNK; lane++) differences |= offsets[lane] ^ offsets[0];
    return differences ? lanes : LANE_BIT(0) | LANE_BIT(CHUNK - 1);
}

// Records one cell of each lane. The last case is what set_add does when two threads are enough.
static void record_lanes(Shadow *shadow, const Batch *batch, const uint32_t *offsets, size_t part) {
    Epoch *first = shadow->slots[batch->class][0] + part;
    const SyncTimes times = batch->times;
    const Epoch epoch = make_epoch(times.now, batch->accessor), thread = epoch_thread(epoch);
    const unsigned shift = shadow->shift;
    if (batch->class == PLAIN_WRITES) {
        FOR_EACH_LANE (lane, batch->lanes) first[offsets[lane] >> shift] = epoch + (Epoch)lane;
    } else if (batch->keep != KEEP_TWO_THREADS || shadow->lists) {
        FOR_EACH_LANE (lane, batch->lanes)
            set_add(shadow, batch, (offsets[lane] >> shift) + part, epoch + (Epoch)lane);
    } else {
        Epoch *second = shadow->slots[batch->class][1] + part;
        FOR_EACH_LANE (lane, lanes_worth_recording(offsets, batch->lanes)) {
            size_t cell = offsets[lane] >> shift;
            if (epoch_time(first[cell]) < times.all_ordered ||
                surely_before(first[cell], times, thread + (Epoch)lane)) {
                first[cell] = epoch + (Epoch)lane;
            } else {
                second[cell] = epoch + (Epoch)lane;
                shadow->second_used[batch->class] = times.now;
            }
        }
    }
}

void shadow_record(Shadow *shadow, const Batch *batch, const uint32_t *offsets) {
    if (!batch->lanes) record_run(shadow, batch);
    for (size_t part = 0; batch->lanes && part < batch->size >> shadow->shift; part++)
        record_lanes(shadow, batch, offsets, part);
}
