// Shadow memory: what is remembered about the accesses to one object, or to one block's instance of
// a shared one. The object is divided into *cells*, and each cell has epochs of four classes.
#ifndef SIM_CHECK_RACE_SHADOW_H
#define SIM_CHECK_RACE_SHADOW_H

#include "sim/check/race/timeline.h"

// Plain writes must be ordered among themselves, so a cell keeps only the last. For each other
// class it keeps a set: two slots, of which the second may refer to a list.
typedef enum {
    PLAIN_WRITES, // volatile stores too
    PLAIN_READS,
    ATOMIC_WRITES,
    ATOMIC_READS, // volatile loads too
    CLASS_COUNT,
} AccessClass;

static inline bool is_atomic_class(AccessClass class) { return class >= ATOMIC_WRITES; }
static inline bool is_write_class(AccessClass class) {
    return class == PLAIN_WRITES || class == ATOMIC_WRITES;
}

// Past these, a list drops some of its epochs. That can hide a race, but never invents one.
enum { MAX_LIST_EPOCHS = 2048, LIST_BUDGET_BYTES = 32 << 20 };

// The accesses of several threads at one instruction, all of one class. It is either a *run*:
// `count` threads from the one in `accessor`, each using the bytes just above the last, from
// `offset`; or it is *scattered*: `lanes` of the warp that starts at that thread.
typedef struct {
    SyncTimes times;
    LaneMask lanes;  // 0 for a run
    uint32_t offset; // if scattered and logged: where its offsets are in the log
    uint32_t size;   // bytes that each thread uses
    uint32_t accessor;
    uint16_t count;
    uint8_t class; // AccessClass
    uint8_t keep;  // Keep
} Batch;

// Bounds on the accesses of one class to the whole object, logged ones included: see fast_log.h.
typedef struct {
    Time latest;
    Time since;   // accesses from this time on ...
    uint32_t end; // ... lie below this offset
} Summary;

typedef struct {
    Epoch *epochs;
    uint16_t count, capacity;
    bool is_full; // it may not grow, and pruning did not help
} EpochList;

struct Shadow {
    Summary summaries[CLASS_COUNT];
    bool is_shared;
    bool is_lost;   // memory ran out
    uint8_t scopes; // of the atomics so far: a bit for each WarpstepScope, and HOST_ATOMICS
    Time last_release;

    // Accesses that are later than all the epochs in the cells, in order: see fast_log.h.
    Batch *log;
    uint32_t *log_offsets;
    uint32_t log_count, log_capacity, offset_count, offset_capacity;
    uint32_t earlier_reads_end; // the `end` of the plain reads' summary before the last of them

    uint64_t size;
    unsigned shift; // a cell is 1 << shift bytes: the size of the smallest access so far
    Epoch *slots[CLASS_COUNT][2];  // each by cell, or NULL until the class is used
    Time second_used[CLASS_COUNT]; // when a second slot was last written
    EpochList *lists;              // stb_ds array
    uint32_t *free_lists;          // stb_ds array of indices
    size_t *list_bytes;            // in use by all shadows

    Release *releases; // stb_ds map: those that reach beyond a block
    Timeline *timeline;
};

enum { HOST_ATOMICS = 1 << 4 };

// May two atomics of this object race, because the scope of one leaves the other out?
static inline bool has_narrow_atomics(const Shadow *shadow) {
    enum { DEVICE = 1 << WARPSTEP_SCOPE_DEVICE, AGAINST_HOST = DEVICE | HOST_ATOMICS };
    return shadow->scopes & (DEVICE - 1) || (shadow->scopes & AGAINST_HOST) == AGAINST_HOST;
}

// If so, a later atomic may race with less than an earlier one does, and cannot simply replace it.
static inline bool has_mixed_scopes(const Shadow *shadow) {
    return shadow->scopes != 1 << WARPSTEP_SCOPE_DEVICE &&
           shadow->scopes != 1 << WARPSTEP_SCOPE_SYSTEM;
}

// shadow.c
Shadow *shadow_create(Timeline *timeline, size_t *list_bytes, uint64_t size, bool is_shared);
void shadow_free(Shadow *shadow);
// Makes the slots of the batch's class, and cells small enough for it. False if the shadow is lost.
// `offsets` is by lane; a run needs none.
bool shadow_prepare(Shadow *shadow, const Batch *batch, const uint32_t *offsets);
// Has there been a plain or volatile write to this byte at or after `time`?
bool shadow_written_since(Shadow *shadow, uint32_t offset, Time time);

// epoch_sets.c. A slot that refers to a list holds an epoch of no thread, at the end of time, so
// the quick test of order always fails for it.
static inline bool is_list(Epoch epoch) { return epoch_time(epoch) == END_OF_TIME; }
static inline EpochList *list_of(const Shadow *shadow, Epoch epoch) {
    return &shadow->lists[(uint32_t)epoch / (ACCESSOR_THREAD + 1)];
}
// The epochs that a slot stands for: its list, or itself.
static inline EpochList epochs_in(const Shadow *shadow, Epoch *slot) {
    return is_list(*slot) ? *list_of(shadow, *slot) : (EpochList){slot, .count = 1};
}
// Adds an epoch to a cell's set.
void set_add(Shadow *shadow, const Batch *batch, size_t cell, Epoch epoch);
// Empties a slot that refers to a list.
void set_drop_list(Shadow *shadow, Epoch *slot);
Epoch set_copy_list(Shadow *shadow, Epoch list);

static inline void shadow_record_cell(Shadow *shadow, const Batch *batch, size_t cell,
                                      Epoch epoch) {
    if (batch->class == PLAIN_WRITES)
        shadow->slots[PLAIN_WRITES][0][cell] = epoch;
    else
        set_add(shadow, batch, cell, epoch);
}

// fast_warp.c. The same as shadow_record_cell for each cell of each thread of a prepared batch.
void shadow_record(Shadow *shadow, const Batch *batch, const uint32_t *offsets);

// fast_log.c. Moves what is in the log into the cells.
void log_flush(Shadow *shadow);

#endif
