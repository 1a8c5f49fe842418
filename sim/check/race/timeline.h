// Who ran when, and whose accesses come before whose.
#ifndef SIM_CHECK_RACE_TIMELINE_H
#define SIM_CHECK_RACE_TIMELINE_H

#include "sim/check/race/knowledge.h"
#include "sim/vm/launch.h"

typedef struct Shadow Shadow;

// A stretch of time in which one block, or the host, a copy or a fill, had the machine.
typedef struct {
    Time start;
    Time block; // when the block's first slice started; 0 if this is not a block's
    uint64_t block_index;
    const Operation *operation;
} Slice;

typedef struct {
    uint32_t sequence;
    Time start;
    Knowledge *learned; // from other operations, by the time that it ended
} PastOperation;

// A stream runs one operation at a time, so it holds the state of its latest.
typedef struct {
    const Operation *operation;
    const Launch *launch;
    PastOperation *history; // stb_ds array; the last is the latest
    Time settled;           // what the stream did before this comes first: see grid barriers
    Time oldest_rival;      // when the first operation that this one does not follow began
    uint64_t rivals_known;  // Timeline.operations_begun when that was worked out
    Knowledge *inherited;   // what the operations that it follows had learned
    Knowledge *background;  // that and the order of streams, made when first released
} Stream;

// How far a fence or an atomic reaches: a WarpstepScope less one.
enum { REACH_BLOCK, REACH_DEVICE, REACH_SYSTEM, REACH_COUNT };

// What a thread carries. Barriers and warp syncs pool all of it.
typedef struct {
    Knowledge *acquired;
    Knowledge *pending[REACH_COUNT]; // seen by relaxed reads; acquired at the next fence
    Knowledge *fenced[REACH_COUNT];  // released by the next atomic write
} View;

// What the atomic writes to one word have released.
typedef struct {
    Key key;
    Time time;   // just after the last of them
    Time broken; // the last store that ended a sequence of releases
    // Mostly, what is known to the device includes the rest. Not if a release reached only the
    // block, in a block's record, or came from the host, in an object's.
    bool has_more;
    Knowledge *known[REACH_COUNT];
} Release;

enum { MAX_WARPS = MAX_BLOCK_THREADS / 32 };

typedef struct {
    Time synced;                    // the last __syncwarp of the whole warp
    Time part_synced;               // and of some lanes: see BlockOrder.lane_synced
    LaneMask has_view;              // lanes whose View may hold something
    LaneMask fencing[REACH_COUNT];  // lanes whose last fence is not in their View yet
    LaneMask unfenced[REACH_COUNT]; // lanes that have used global memory since their last fence
} WarpOrder;

typedef struct {
    View view;
    Time fence[REACH_COUNT];
} ThreadOrder;

// A running block. It is used again for later blocks, whose times make its old contents harmless.
typedef struct {
    const Block *block;
    Time id, barrier, slice_start;
    bool has_views; // some thread has fenced or acquired since the last barrier
    View common;
    WarpOrder warps[MAX_WARPS];
    ThreadOrder *threads; // made when first needed, like the next
    Time *lane_synced;    // [thread][lane]: that lane's accesses before this come before the thread
    Release *releases;    // stb_ds map: those that reach this block only
    Shadow **shadows;     // of shared arrays: an stb_ds array that the checker fills and empties
} BlockOrder;

typedef struct {
    unsigned warp_size;
    Time now;
    Slice *slices; // stb_ds arrays, all three
    Stream **streams;
    BlockOrder **blocks;     // those whose `block` is NULL are free
    size_t recent_slices[2]; // the two that were last looked up
    uint64_t operations_begun;

    // Whose turn it is. `block` is NULL for the host, a copy or a fill; `stream`, between turns.
    Stream *stream;
    BlockOrder *block;
    Time safe; // for global memory
    Keep keep_global, keep_shared;
} Timeline;

void timeline_free(Timeline *timeline);

// Each starts a slice.
void timeline_enter_block(Timeline *timeline, const Block *block);
void timeline_enter_operation(Timeline *timeline, const Operation *operation);

void timeline_end_block(Timeline *timeline, const Block *block);
void timeline_end_launch(Timeline *timeline, const Launch *launch);
void timeline_grid_barrier(Timeline *timeline, const Launch *launch);
// These two are for the block whose turn it is.
void timeline_barrier(Timeline *timeline);
void timeline_warp_sync(Timeline *timeline, const Warp *warp, LaneMask lanes);

const Slice *timeline_slice(Timeline *timeline, Time time);
bool operation_follows(const Operation *later, const Operation *earlier);

// Everything that the running operation as a whole comes after.
Knowledge *timeline_background(Timeline *timeline);

// The exact test: does the stamp's access come before what this thread, of whoever has the turn,
// does now? `word` is the key of the word if the access was an atomic or volatile write, or else 0.
bool timeline_precedes(Timeline *timeline, Stamp stamp, Key word, unsigned thread);

#endif
