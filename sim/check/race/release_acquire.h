// Order through memory, as the PTX memory model has it. A writer *releases* its clock with a fence
// and then an atomic write. Whoever reads that write *observes* the clock, and *acquires* it with a
// fence of its own. An atomic with release or acquire order has its fence built in.
//
// All of this is for the running block or operation.
#ifndef SIM_CHECK_RACE_RELEASE_ACQUIRE_H
#define SIM_CHECK_RACE_RELEASE_ACQUIRE_H

#include "sim/check/race/timeline.h"

// One lane's atomic or volatile access, or the host's. PTX calls these *strong*.
typedef struct {
    Shadow *shadow;
    uint32_t offset, size;
    ClockKey word;
    unsigned thread;
    WarpstepOrder order;
    WarpstepScope scope;
} StrongAccess;

static inline bool order_releases(WarpstepOrder order) {
    return order >= WARPSTEP_RELEASE && order <= WARPSTEP_SEQUENTIAL;
}

static inline bool order_acquires(WarpstepOrder order) {
    return order != WARPSTEP_RELAXED && order != WARPSTEP_RELEASE && order != WARPSTEP_CLASSIC;
}

// A scope includes the narrower ones, so this goes through IN_BLOCK and those after it.
#define FOR_EACH_SCOPE(each, widest) for (unsigned each = 0; each < (unsigned)(widest); each++)

// release_acquire.c
// Takes in what the word has released.
void strong_read(Timeline *timeline, const StrongAccess *access);
// Puts the thread after the strong writes to the word so far, fenced or not. This is for a read
// whose value is waited for: the thread would not go on without those writes.
void follow_writes_to_word(Timeline *timeline, const StrongAccess *access);
// A read-modify-write adds to what the word has released; any other write replaces it.
void strong_write(Timeline *timeline, const StrongAccess *access, bool is_update);
void order_by_host_fence(Timeline *timeline, WarpstepOrder order);
void releases_free(Release **releases);

// thread_clocks.c
void order_by_fence(Timeline *timeline, const Actor *actor, WarpstepOrder order,
                    WarpstepScope scope);
// Would an atomic write by one of these lanes release something that a fence came after?
bool has_fenced(const Timeline *timeline, const Warp *warp, LaneMask lanes);
// The thread's own clocks, up to date. Those of BlockOrder.common count as the thread's too.
ThreadClocks *clocks_of_thread(Timeline *timeline, unsigned thread);
// Adds everything that happens before what the thread did at `time`.
void add_thread_past(Timeline *timeline, VectorClock **into, unsigned thread, Time time);
// For barriers and warp syncs, just after the time has ticked.
void join_block_clocks(Timeline *timeline);
void join_lane_clocks(Timeline *timeline, const Warp *warp, LaneMask lanes);
void clear_block_clocks(BlockOrder *order, unsigned warp_size);
void clocks_join(ThreadClocks *into, const ThreadClocks *more);
void clocks_clear(ThreadClocks *clocks);

// sync_objects.c. `is_first` starts the object afresh.
void sync_object_release(Timeline *timeline, const Actor *actor, SyncObject **objects, uint64_t key,
                         bool is_first);
void sync_object_acquire(Timeline *timeline, const Actor *actor, SyncObject **objects,
                         uint64_t key);
void sync_objects_free(SyncObject **objects);

#endif
