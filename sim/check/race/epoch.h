// An *epoch* says when an access happened and who made it, in 64 bits.
//
// There is one counter of time for the whole run. It ticks whenever order may change: at a barrier,
// a warp sync, a fence, a release, and when another block or operation starts to run. So a time
// also tells the block and the operation (see TimeSlice), and every ordering has the form "what X
// did before time T happens before me".
#ifndef SIM_CHECK_RACE_EPOCH_H
#define SIM_CHECK_RACE_EPOCH_H

#include "sim/vm/observer.h"

typedef uint32_t Time; // from 1, and below END_OF_TIME
// time << 32 | accessor; 0 means no access. It is signed because AVX2 compares signed numbers.
typedef int64_t Epoch;

// An accessor, from the lowest bit: 11 bits of thread, 2 of scope, two single bits, and the site.
enum {
    ACCESSOR_THREAD = (1 << 11) - 1,
    ACCESSOR_SCOPE_SHIFT = 11,
    // The access treats its word as a flag: a volatile store, or an atomic read that may be waiting
    // for one.
    ACCESSOR_FLAG = 1 << 13,
    // A read-modify-write: an atomic one, or the load of a volatile one.
    ACCESSOR_UPDATE = 1 << 14,
    ACCESSOR_SITE_SHIFT = 15,
    WHOLE_OPERATION = MAX_BLOCK_THREADS, // the "thread" of the host, a copy or a fill
    END_OF_TIME = INT32_MAX,
};

// A site that does not fit is left out, and its races are reported without a line.
static inline uint32_t make_accessor(unsigned thread, Site site) {
    return thread | (site >> (32 - ACCESSOR_SITE_SHIFT) ? 0 : site << ACCESSOR_SITE_SHIFT);
}

INLINED Epoch make_epoch(Time time, uint32_t accessor) { return (Epoch)time << 32 | accessor; }
static inline Time epoch_time(Epoch epoch) { return (Time)(epoch >> 32); }
static inline unsigned epoch_thread(Epoch epoch) { return epoch & ACCESSOR_THREAD; }
static inline WarpstepScope epoch_scope(Epoch epoch) { return epoch >> ACCESSOR_SCOPE_SHIFT & 3; }
static inline Site epoch_site(Epoch epoch) { return (uint32_t)epoch >> ACCESSOR_SITE_SHIFT; }

// The last synchronisations of a warp, at each level, as they were when it made an access.
typedef struct {
    Time now;
    Time all_ordered; // everything before this happens before the access, whoever did it
    Time slice_start; // everything since this was done by the warp's own block
    Time barrier;     // the block's last __syncthreads()
    Time warp_sync;   // the last __syncwarp() of the whole warp
} SyncTimes;

// The quick test of order. If it is true, the epoch's access happens before this thread's. If it is
// false, only happens_before() can tell. It has no branches, so that loops over lanes vectorise.
INLINED bool surely_before(Epoch epoch, SyncTimes times, Epoch thread) {
    Epoch differing_bits = (epoch & ACCESSOR_THREAD) ^ thread;
    int is_old = epoch < make_epoch(times.all_ordered, 0);
    int in_block = epoch >= make_epoch(times.slice_start, 0);
    int in_warp = differing_bits < CHUNK, in_thread = differing_bits == 0;
    int before_barrier = epoch < make_epoch(times.barrier, 0);
    int before_warp_sync = epoch < make_epoch(times.warp_sync, 0);
    return is_old | (in_block & (before_barrier | in_thread | (in_warp & before_warp_sync)));
}

// How many unordered readers of a cell must be remembered, so that a later write that is ordered
// after those is ordered after them all. It depends on the means of order that a kernel has.
typedef enum {
    KEEP_TWO_THREADS, // only a barrier can come after two threads, and it comes after the rest too
    KEEP_TWO_WARPS,   // __syncwarp() can come after two lanes, but not after two warps
    KEEP_ALL,         // a release or an event can single out anyone
} Keep;

#endif
