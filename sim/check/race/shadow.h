// What is remembered about the accesses to one object, or to one block's instance of a shared one.
#ifndef SIM_CHECK_RACE_SHADOW_H
#define SIM_CHECK_RACE_SHADOW_H

#include "sim/check/race/timeline.h"

// Writes must be ordered among themselves, so a cell keeps the last. The other planes keep a set
// for each cell: two stamps, of which the second may stand for a list.
typedef enum {
    PLANE_WRITES,
    PLANE_READS,
    PLANE_ATOMIC_WRITES,
    PLANE_ATOMIC_READS,
    PLANE_COUNT,
} Plane;

// Past these, a list drops some of its stamps. That can hide a race, but never invents one.
enum { MAX_LIST_STAMPS = 2048, LIST_BUDGET_BYTES = 32 << 20 };

// Accesses of one kind, by one instruction. Either a *run*: `count` threads from the one in `who`,
// each just above the last, from `offset`; or *scattered*: `lanes` of the warp that starts there.
typedef struct {
    Moment moment;
    LaneMask lanes;  // 0 for a run
    uint32_t offset; // scattered, in the log: where its offsets are
    uint32_t size;   // bytes that each thread uses
    uint32_t who;
    uint16_t count;
    uint8_t plane, keep;
} Touch;

// Enough about a plane, logged accesses included, to tell that most accesses cannot meet it.
typedef struct {
    Time latest;
    Time since;   // accesses from this time on ...
    uint32_t end; // ... lie below this offset
} Summary;

typedef struct {
    Stamp *stamps;
    uint16_t count, capacity;
    bool is_full; // it may not grow, and pruning did not help
} StampList;

struct Shadow {
    Summary summaries[PLANE_COUNT];
    bool is_shared;
    bool is_lost;   // memory ran out
    uint8_t scopes; // of the atomics so far: a bit for each WarpstepScope, and HOST_ATOMICS
    Time released_at;

    // Accesses that are later than all the stamps, in order: see log.c.
    Touch *log;
    uint32_t *log_offsets;
    uint32_t log_count, log_capacity, offset_count, offset_capacity;
    uint32_t earlier_reads_end; // the reads' `end` before the last one

    uint64_t size;
    unsigned shift; // a cell is 1 << shift bytes: the size of the smallest access so far
    Stamp *planes[PLANE_COUNT][2];
    Time second_used[PLANE_COUNT]; // when a second slot was last written
    StampList *lists;              // stb_ds array
    uint32_t *free_lists;          // stb_ds array of indices
    size_t *list_bytes;            // in use by all shadows

    Release *releases; // stb_ds map: those that reach beyond a block
    Timeline *timeline;
};

enum { HOST_ATOMICS = 1 << 4 };

// May two atomics of this object race?
static inline bool has_narrow_atomics(const Shadow *shadow) {
    enum { DEVICE = 1 << WARPSTEP_SCOPE_DEVICE, AGAINST_HOST = DEVICE | HOST_ATOMICS };
    return shadow->scopes & (DEVICE - 1) || (shadow->scopes & AGAINST_HOST) == AGAINST_HOST;
}

// If so, an atomic cannot stand in for another just by coming after it.
static inline bool has_unlike_atomics(const Shadow *shadow) {
    return shadow->scopes != 1 << WARPSTEP_SCOPE_DEVICE &&
           shadow->scopes != 1 << WARPSTEP_SCOPE_SYSTEM;
}

Shadow *shadow_create(Timeline *timeline, size_t *list_bytes, uint64_t size, bool is_shared);
void shadow_free(Shadow *shadow);

// Makes the touch's plane, and cells small enough for it. False if the shadow is lost.
bool shadow_prepare(Shadow *shadow, const Touch *touch, const uint32_t *offsets);
// Stamps a touch that has been prepared for. `offsets` is by lane; a run needs none.
void shadow_stamp(Shadow *shadow, const Touch *touch, const uint32_t *offsets);
// Has there been a plain or volatile write to this byte at or after `time`?
bool shadow_written_since(Shadow *shadow, uint32_t offset, Time time);

// sets.c. A stamp that stands for a list is of no thread and of no time that passes.
static inline bool is_list(Stamp stamp) { return stamp_time(stamp) == END_OF_TIME; }
static inline StampList *list_of(const Shadow *shadow, Stamp stamp) {
    return &shadow->lists[(uint32_t)stamp / (WHO_THREAD + 1)];
}
// Adds a stamp to a cell's set, the exact way.
void set_add(Shadow *shadow, const Touch *touch, size_t cell, Stamp stamp);
// Empties a slot that holds a list.
void set_drop_list(Shadow *shadow, Stamp *slot);
Stamp set_copy_list(Shadow *shadow, Stamp list);

static inline void shadow_stamp_cell(Shadow *shadow, const Touch *touch, size_t cell, Stamp stamp) {
    if (touch->plane == PLANE_WRITES)
        shadow->planes[PLANE_WRITES][0][cell] = stamp;
    else
        set_add(shadow, touch, cell, stamp);
}

// log.c
// Stamps what is in the log, and empties it.
void log_flush(Shadow *shadow);
// For one more touch and its offsets.
void log_make_room(Shadow *shadow);

#endif
