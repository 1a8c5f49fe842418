// Order through memory: a writer *releases* what it has done and learned with an atomic write, and
// whoever reads that write *acquires* it. All of this is for whoever has the turn.
#ifndef SIM_CHECK_RACE_RELEASE_H
#define SIM_CHECK_RACE_RELEASE_H

#include "sim/check/race/timeline.h"

// One lane's atomic or volatile access, or the host's.
typedef struct {
    Shadow *shadow;
    uint32_t offset, size;
    Key word;
    unsigned thread;
    WarpstepOrder order;
    WarpstepScope scope;
} Signal;

static inline bool order_releases(WarpstepOrder order) {
    return order >= WARPSTEP_RELEASE && order <= WARPSTEP_SEQUENTIAL;
}

void release_fence(Timeline *timeline, const Actor *actor, WarpstepOrder order,
                   WarpstepScope scope);
// Would an atomic write by one of these lanes pass on a fence?
bool release_is_due(const Timeline *timeline, const Warp *warp, LaneMask lanes);

// A read that `waits` for a value also comes after the writes to its word, fenced or not.
void release_read(Timeline *timeline, const Signal *signal, bool waits);
// An update adds to what the word has released; any other write replaces it.
void release_write(Timeline *timeline, const Signal *signal, bool is_update);

// For barriers and warp syncs, just after the clock has ticked.
void release_pool_block(Timeline *timeline);
void release_pool_lanes(Timeline *timeline, const Warp *warp, LaneMask lanes);

void release_forget_block(BlockOrder *order, unsigned warp_size);
void release_forget_all(Release **releases);

#endif
