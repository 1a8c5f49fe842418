// One mistake makes many races, often on many lines. Each new kind of pair gets a Diagnosis, and
// pairs with one cure are gathered into a RaceCause, from all of which that cure is chosen.
#ifndef SIM_CHECK_RACE_CAUSES_H
#define SIM_CHECK_RACE_CAUSES_H

#include "sim/check/reporter.h"

// How far apart the two sides are.
typedef enum { SAME_WARP, SAME_BLOCK, SAME_LAUNCH, OTHER_STREAM, WITH_HOST } Distance;

typedef enum {
    MISTAKE_IN_LAUNCH,    // threads of a launch, with no attempt at order: see Fact
    MISTAKE_HANDOVER,     // they use a flag or a lock, but a fence is missing
    MISTAKE_PLAIN_FLAG,   // the flag or lock itself is read or written plainly
    MISTAKE_PLAIN_GATE,   // the host or a copy writes plainly what a kernel is polling
    MISTAKE_NARROW_SCOPE, // of two atomics
    MISTAKE_OVER_THE_BUS,
    MISTAKE_INCOHERENT,
    MISTAKE_READ_ONLY,
    MISTAKE_STREAMS,
    MISTAKE_HOST_DOES_NOT_WAIT,
    MISTAKE_HOST_HANDOVER, // the host and a running kernel talk, without release and acquire
} Mistake;

// What is known about a pair within one launch.
typedef enum {
    FACT_BOTH_STORE = 1 << 0,   // both write, and neither is atomic
    FACT_OVERWRITES = 1 << 1,   // both are the same store
    FACT_SAME_VALUE = 1 << 2,   // they write the same value
    FACT_UPDATE = 1 << 3,       // both belong to a load and a store of one cell
    FACT_LOST_UPDATE = 1 << 4,  // and they are not in different rounds of a loop
    FACT_WITH_ATOMIC = 1 << 5,  // one is atomic and the other is not
    FACT_VOLATILE = 1 << 6,     // both are volatile
    FACT_INDEXED = 1 << 7,      // the cell is chosen by an index
    FACT_ONE_LINE = 1 << 8,     // both are on one line of the source
    FACT_READ_FIRST = 1 << 9,   // the one that comes first in the code is a read
    FACT_FORWARD = 1 << 10,     // the one that comes first in the code also ran first
    FACT_IN_LOOP = 1 << 11,     // one loop holds both
    FACT_BARE_LOOP = 1 << 12,   // and that loop has no barrier
    FACT_NEXT_ROUND = 1 << 13,  // or it has one between them, so they are rounds apart
    FACT_IN_BRANCH = 1 << 14,   // some threads may skip one of them
    FACT_ONE_BRANCH = 1 << 15,  // or both, with all that lies between them
    FACT_MANY_WARPS = 1 << 16,  // the block has more than one warp
    FACT_IN_LOCKSTEP = 1 << 17, // the schedule runs a warp's lanes together
} Fact;

// What each side has of the fences that a handover needs.
typedef struct {
    Site signal, wait; // 0 if they were not found
    WarpstepScope needed;
    WarpstepScope signal_scope;
    WarpstepScope writer_fence, reader_fence; // the widest that the code has; THREAD for none
    bool lacks_release, lacks_acquire;
    bool signals_too_early; // before the access, in the code
    bool signals_for_block; // another thread signals, with no barrier after the access
} Fences;

typedef struct {
    Mistake mistake;
    Distance distance;
    Severity severity;
    const Kernel *kernel; // of the later side
    uint32_t object;
    bool is_shared;
    Site sites[2];          // the earlier and the later
    Site roots[2];          // where the mistake itself is, if that is somewhere else; or 0
    bool plain_side_writes; // with FACT_WITH_ATOMIC
    bool is_lock;           // of a plain flag: it is a lock, freed by a plain store
    bool returns_early; // between streams: one is a call such as cudaMemset, which seems to wait
    bool in_graph;      // between streams: both are nodes of a graph

    unsigned facts;
    CodeRange gap;                 // where a barrier would come between the two
    UpdateKind update;             // with FACT_UPDATE
    const char *unused_coordinate; // "blockIdx.x", if nothing else tells the two threads apart
    Fences fences;
} Diagnosis;

typedef struct {
    Diagnosis main; // the pair that says most about the cure
    unsigned facts_of_any, facts_of_all;
    CodeRange gap;    // common to all pairs; empty if one barrier cannot part them all
    Diagnosis *pairs; // stb_ds array
} RaceCause;

// diagnosis.c
Distance distance_of(const Race *race);
// The host is at fault only for not waiting: nothing shows that it meant to talk to the kernel.
bool host_does_not_wait(const Race *race);
Diagnosis diagnose_race(const Race *race);

// causes.c. Adds the pair to its cause in the stb_ds array, or to a new one. Returns its index.
size_t add_to_causes(const Machine *machine, RaceCause **causes, const Diagnosis *pair);
void causes_free(RaceCause **causes);

// advice.c. The caller frees both.
typedef struct {
    char *note, *help;
} Advice;

Advice advise_on_race(const RaceCause *cause);

static inline bool on_one_line(const Machine *machine, Site a, Site b) {
    Place first = machine_place(machine, a), second = machine_place(machine, b);
    return first.line == second.line && first.file && second.file &&
           !strcmp(first.file, second.file);
}

#endif
