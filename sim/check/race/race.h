// The race checker. Two accesses race if they share a byte, one of them writes, and neither happens
// before the other. docs/ordering.md has the rules, and docs/race-checker.md the algorithm.
//
// The rules, in the order to read them:
//   epoch.h            how one access is remembered
//   timeline.c         who ran when, and the order of streams
//   barriers.c         order from __syncthreads() and __syncwarp()
//   release_acquire.c  order from atomics; thread_clocks.c has fences, and vector_clock.c the
//   clocks sync_objects.c     order from barriers that only some threads use happens_before.c   the
//   test that puts those together accesses.c         which accesses count as atomic, and which of
//   them release or acquire conflict.c         which unordered pairs are races shadow.c the epochs
//   of each cell of memory; epoch_sets.c keeps a cell's readers checker.c          the observer,
//   which hands each event to one of the above
//
// The shortcuts, which change no verdict:
//   fast_log.h         accesses that cannot race yet are only logged
//   fast_warp.c        a whole warp is compared and recorded in one pass
//
// The words:
//   handover.c         finds the flag or lock that was meant to order a race
//   code_shape.c       the loops, branches and barriers around an access
//   diagnosis.c        what mistake one pair shows
//   causes.c           gathers the pairs that have one cure
//   advice.c           chooses the cure for a cause
//   report.c           writes the finding
#ifndef SIM_CHECK_RACE_RACE_H
#define SIM_CHECK_RACE_RACE_H

#include "sim/vm/launch.h"

// One of the two accesses of a race.
typedef struct {
    const Operation *operation; // a copy without `follows`, good until the next event
    const Kernel *kernel;       // NULL for the host, a copy or a fill
    Site site;
    uint32_t time;
    bool writes;
    bool is_atomic;      // or a load that counts as atomic: a volatile one, or a first guess
    WarpstepScope scope; // of an atomic
    uint64_t block;
    unsigned thread;
} RaceSide;

typedef enum {
    RACE_UNORDERED,
    RACE_LACKS_ACQUIRE, // a relaxed read has seen the earlier access released, but no fence
                        // followed
    RACE_OVER_THE_BUS,  // a kernel updates pinned memory atomically, and the host writes it too
    RACE_READ_ONLY,     // a read-only load follows a write by its own launch, ordered or not
} RaceKind;

typedef struct RaceChecker RaceChecker;

typedef struct {
    RaceKind kind;
    const Object *object;
    uint32_t offset, size;   // of the later access, from the first byte that they share
    RaceSide earlier, later; // in the order that the schedule happened to run them
    const Access *access;    // the later, if that is a thread's
    bool same_value;         // both write, and they write the same
    bool host_signals;       // the host has used atomics or volatile since the other's launch
    bool kernel_waits;       // a kernel of the two was left polling while the other side ran
    RaceChecker *checker;
} Race;

// A flag or lock through which the earlier side of a race signalled to the later.
typedef struct {
    RaceSide signal; // the atomic or volatile write
    Site wait;       // the read of that word
    bool wait_acquires;
    bool wait_polls; // it changed nothing, as opposed to taking a lock or counting
} Handover;

// False if there is none. This is slow, and may be called only while the race is being reported.
bool race_find_handover(const Race *race, Handover *handover);

typedef struct {
    void *context;
    // At most once for each lane of an access.
    void (*race)(void *context, const Race *race);
    // There is no memory for this object's shadow, so it is not checked any more.
    void (*gave_up)(void *context, const Object *object);
    // The checker is being freed. May be NULL.
    void (*close)(void *context);
} RaceListener;

RaceChecker *race_checker_create(unsigned warp_size, RaceListener listener);
Observer race_checker_observer(RaceChecker *checker);
void race_checker_free(RaceChecker *checker);

#endif
