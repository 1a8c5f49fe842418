// A stamp says when an access happened and who made it, in 64 bits.
//
// There is one clock. It ticks whenever order may change: at a barrier, a warp sync, a fence, a
// release, and when another block or operation gets its turn. So a time also tells the block and
// the operation (see Slice), and an ordering is always "what X did before time T comes first".
#ifndef SIM_CHECK_RACE_STAMP_H
#define SIM_CHECK_RACE_STAMP_H

#include "sim/vm/observer.h"

typedef uint32_t Time; // from 1, and below END_OF_TIME
typedef int64_t Stamp; // time << 32 | who. Signed, because AVX2 compares signed numbers. 0 is none

// `who`, from the lowest bit: 11 of thread, 2 of scope, WHO_SIGNALS, and the site.
enum {
    WHO_THREAD = (1 << 11) - 1,
    WHO_SCOPE_SHIFT = 11,
    WHO_SIGNALS = 1 << 13, // a volatile store, or an atomic that may be waiting for one
    WHO_SITE_SHIFT = 14,
    WHOLE_OPERATION = MAX_BLOCK_THREADS, // the "thread" of the host, a copy or a fill
    END_OF_TIME = INT32_MAX,
};

static inline uint32_t make_who(unsigned thread, Site site) {
    return thread | (site >> (32 - WHO_SITE_SHIFT) ? 0 : site << WHO_SITE_SHIFT);
}

INLINED Stamp make_stamp(Time time, uint32_t who) { return (Stamp)time << 32 | who; }
static inline Time stamp_time(Stamp stamp) { return (Time)(stamp >> 32); }
static inline unsigned stamp_thread(Stamp stamp) { return stamp & WHO_THREAD; }
static inline WarpstepScope stamp_scope(Stamp stamp) { return stamp >> WHO_SCOPE_SHIFT & 3; }
static inline Site stamp_site(Stamp stamp) { return (uint32_t)stamp >> WHO_SITE_SHIFT; }

// The times that an access needs for the quick test of order.
typedef struct {
    Time now;
    Time safe;        // whatever happened before this comes first, whoever did it
    Time slice_start; // whatever happened since this was done by this block
    Time barrier;     // the block's last
    Time warp_synced; // the last __syncwarp of the whole warp
} Moment;

// True only if the stamp's access comes before this thread's. It has no branches, so that loops
// over lanes vectorise. Nothing is ever cleared: old stamps just fall behind `safe`.
INLINED bool plainly_precedes(Stamp stamp, Moment moment, Stamp thread) {
    Stamp apart = (stamp & WHO_THREAD) ^ thread;
    int is_old = stamp < make_stamp(moment.safe, 0);
    int in_block = stamp >= make_stamp(moment.slice_start, 0), in_warp = apart < CHUNK;
    int before_barrier = stamp < make_stamp(moment.barrier, 0);
    int before_warp_sync = stamp < make_stamp(moment.warp_synced, 0);
    return is_old | (in_block & (before_barrier | (apart == 0) | (in_warp & before_warp_sync)));
}

// How many unordered readers of a cell must be remembered, so that a later write that is ordered
// after those is ordered after them all.
typedef enum {
    KEEP_TWO_THREADS, // only a barrier can follow two threads, and it follows the rest too
    KEEP_TWO_WARPS,   // __syncwarp can follow two lanes, but not two warps
    KEEP_ALL,         // a release or an event can single out anyone
} Keep;

#endif
