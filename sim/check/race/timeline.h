// Who ran when, and the state from which "happens before" is worked out.
#ifndef SIM_CHECK_RACE_TIMELINE_H
#define SIM_CHECK_RACE_TIMELINE_H

#include "sim/check/race/vector_clock.h"
#include "sim/vm/launch.h"

typedef struct Shadow Shadow;

// Past any of these, the older half of the past is forgotten. That can hide a race with it, but
// never invents one.
enum { MAX_SLICES = 1 << 20, MAX_OPERATIONS = 1 << 14, MAX_STREAMS = 1 << 10 };

// A launch, a copy, a fill or a stretch of host code that has used memory.
typedef struct {
    Operation operation;  // a copy, without `follows`
    const Kernel *kernel; // of a launch
    Time start;
    // What it and the operations before it acquired. Whatever follows it starts with this.
    VectorClock *acquired;
    bool polls_global_memory;
} OperationRecord;

// A stretch of time in which one block, or the host, a copy or a fill, had the machine.
typedef struct {
    Time start;
    Time block; // when the block's first slice started; 0 if this is not a block's
    uint64_t block_index;
    const OperationRecord *record;
} TimeSlice;

// A stream runs one operation at a time, so it holds the state of its latest.
typedef struct {
    uint32_t number;
    OperationRecord **records;  // stb_ds array; the last is the latest
    const Operation *operation; // the latest; good only while that runs
    const Launch *launch;       // while the latest is a launch that has not ended
    Time last_slice;            // when the stream last started to run
    Time grid_barrier;          // the launch's last, or else its start
    // When the first operation began that is not ordered before this one; END_OF_TIME if none has.
    Time first_concurrent;
    uint64_t concurrent_as_of; // Timeline.operations_begun when that was worked out
    VectorClock *inherited;    // what the operations that it follows had acquired
    VectorClock *clock;        // that and the order of streams; made when first released
} StreamOrder;

// Clocks are kept for each scope that reaches another thread: these are a WarpstepScope less one.
enum { IN_BLOCK, IN_DEVICE, IN_SYSTEM, SCOPE_COUNT };

// A thread's part in releases and acquires. Threads that meet at a barrier join all of theirs.
typedef struct {
    VectorClock *acquired;              // happens before whatever the thread does next
    VectorClock *observed[SCOPE_COUNT]; // seen by relaxed reads; its next fence acquires this
    VectorClock *fenced[SCOPE_COUNT];   // before its last fence; its atomic writes release this
} ThreadClocks;

// What the atomic writes to one word have released: the word's release sequence.
typedef struct {
    ClockKey key;
    Time time;   // just after the last of those writes
    Time broken; // the last store that ended the sequence
    // Usually the clock for the device includes the other two. This is set if it may not: when a
    // release reached only the block, or came from the host.
    bool differs_by_scope;
    VectorClock *released[SCOPE_COUNT];
} Release;

// What has been released into a counted barrier, an mbarrier or the like.
typedef struct {
    uint64_t key;
    ThreadClocks clocks;
} SyncObject;

// A thread's last read of a flag or lock. It decides no verdict, and only helps to explain one.
typedef struct {
    const Object *object;
    uint32_t offset;
    Site site;
    Time time;
    bool acquires, polls;
} FlagRead;

enum { MAX_WARPS = MAX_BLOCK_THREADS / 32 };

typedef struct {
    Time full_sync;                 // the last __syncwarp() of the whole warp
    Time partial_sync;              // and of only some lanes: see BlockOrder.lane_syncs
    LaneMask has_clocks;            // lanes whose ThreadClocks may hold something
    LaneMask fencing[SCOPE_COUNT];  // lanes whose last fence is not in their ThreadClocks yet
    LaneMask unfenced[SCOPE_COUNT]; // lanes that have used global memory since their last fence
} WarpOrder;

typedef struct {
    ThreadClocks clocks;
    Time last_fence[SCOPE_COUNT];
} ThreadOrder;

// A running block. It is used again for later blocks, whose times make its old contents harmless.
typedef struct {
    const Block *block;
    Time id, barrier, slice_start;
    bool has_clocks;     // some thread has fenced or acquired since the last barrier
    ThreadClocks common; // what all threads have had since that barrier
    WarpOrder warps[MAX_WARPS];
    // The next three are by thread, and are made when first needed.
    ThreadOrder *threads;
    Time *lane_syncs; // [thread][lane]: that lane's accesses before this happen before the thread
    FlagRead *flag_reads;
    Release *releases;        // stb_ds map: those that reach this block only
    SyncObject *sync_objects; // stb_ds map
    Shadow **shadows; // of shared arrays: an stb_ds array that the checker fills and empties
} BlockOrder;

typedef struct {
    unsigned warp_size;
    Time now;
    Time forgotten; // accesses before this count as ordered before everything
    // stb_ds arrays
    TimeSlice *slices;
    StreamOrder **streams;
    BlockOrder **blocks;      // those whose `block` is NULL are free
    SyncObject *sync_objects; // stb_ds map: those that reach beyond a block
    ThreadClocks host;        // only `observed` and `fenced`: what it acquires is in its records
    size_t recent_slices[2];  // the two that were last looked up
    size_t record_count;
    uint64_t operations_begun;

    // Who is running. `block` is NULL for the host, a copy or a fill; `stream`, between slices.
    StreamOrder *stream;
    BlockOrder *block;
    Time all_ordered; // for global memory: see SyncTimes
    Keep keep_global, keep_shared;
} Timeline;

// timeline.c
void timeline_free(Timeline *timeline);
// Each of these starts a slice.
void timeline_enter_block(Timeline *timeline, const Block *block);
void timeline_enter_operation(Timeline *timeline, const Operation *operation);
void timeline_end_block(Timeline *timeline, const Block *block);
void timeline_end_launch(Timeline *timeline, const Launch *launch);
void timeline_grid_barrier(Timeline *timeline, const Launch *launch);
// Forgets the past if the host has waited for all of it, since nothing can race with it any more.
void timeline_host_goes_on(Timeline *timeline, const Operation *host);

// The time must not be forgotten.
const TimeSlice *timeline_slice(Timeline *timeline, Time time);
StreamOrder *timeline_stream(const Timeline *timeline, uint32_t number); // NULL if there is none
static inline OperationRecord *running_record(const Timeline *timeline) {
    return arrlast(timeline->stream->records);
}
// Do streams and events put that operation before the running one?
bool timeline_follows(const Timeline *timeline, const OperationRecord *earlier);
// Everything that happens before the running operation as a whole.
VectorClock *timeline_stream_clock(Timeline *timeline);

// barriers.c, for the running block
void order_by_barrier(Timeline *timeline);
void order_by_warp_sync(Timeline *timeline, const Warp *warp, LaneMask lanes);

// happens_before.c. Does the epoch's access happen before what this thread, of the running block or
// operation, does now? `word` is the key of its word if that word's entry covers it, or else 0.
bool happens_before(Timeline *timeline, Epoch epoch, ClockKey word, unsigned thread);
// Would it, if the thread had just made a fence?
bool happens_before_a_fence(Timeline *timeline, Epoch epoch, ClockKey word, unsigned thread);

#endif
