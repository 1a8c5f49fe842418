// The race checker. Two accesses race if they share a byte, one writes, and nothing orders them.
//
//   stamp.h      how one access is remembered
//   timeline.c   who ran when, and which accesses come before which: barriers and streams
//   release.c    what fences and atomics add to that order; knowledge.c holds it
//   shadow.c     the stamps of each cell of memory
//   log.c        accesses that cannot race yet, kept out of the shadow for speed
//   checker.c    the observer, which puts these together
//   report.c     the words
#ifndef SIM_CHECK_RACE_RACE_H
#define SIM_CHECK_RACE_RACE_H

#include "sim/vm/launch.h"

// One of the two accesses.
typedef struct {
    const Operation *operation;
    Site site;
    bool writes, is_atomic;
    WarpstepScope scope; // of an atomic
    bool is_thread;      // otherwise it is the host, a copy or a fill
    uint64_t block;
    unsigned thread;
} Party;

typedef struct {
    const Object *object;
    uint32_t offset, size; // of the later access, from the first byte that they share
    Party earlier, later;  // in the order that the schedule happened to run them
    const Actor *actor;    // of the later, if that is a thread
    bool same_value;       // both write, and they write the same
    bool host_signals;     // the host has used atomics or volatile since the other's launch
} Race;

typedef struct {
    void *context;
    // At most once for each lane of an access.
    void (*race)(void *context, const Race *race);
    // There is no memory for this object's shadow, so it is not checked any more.
    void (*gave_up)(void *context, const Object *object);
} RaceListener;

typedef struct RaceChecker RaceChecker;

RaceChecker *race_checker_create(unsigned warp_size, RaceListener listener);
Observer race_checker_observer(RaceChecker *checker);
void race_checker_free(RaceChecker *checker);

#endif
