// One run of a kernel over a grid, as a repeatable sequence of *moves*. In a move, some lanes of
// one warp carry out one source line. A block runs to its end before the next starts, unless it
// polls memory: then the other resident blocks get a turn.
#ifndef SIM_VM_LAUNCH_H
#define SIM_VM_LAUNCH_H

#include "sim/vm/block.h"
#include "sim/vm/endless.h"
#include "sim/vm/machine.h"

typedef struct {
    uint32_t x, y, z;
} Extent;

static inline uint64_t extent_volume(Extent extent) {
    return (uint64_t)extent.x * extent.y * extent.z;
}

static inline Extent extent_position(Extent extent, uint64_t index) {
    return (Extent){(uint32_t)(index % extent.x), (uint32_t)(index / extent.x % extent.y),
                    (uint32_t)(index / extent.x / extent.y)};
}

// The runtime has checked it against the device's limits.
typedef struct {
    const Kernel *kernel;
    Extent grid, block;
    uint32_t dynamic_shared_bytes;
    bool cooperative;
    const uint8_t *arguments;   // the kernel's argument_bytes; the launch keeps a copy
    const Operation *operation; // for observers; may be NULL
    Extent cluster;             // in blocks; zeros if the launch has no clusters
    uint64_t heap;              // its address, or 0
    uint32_t depth;             // 0 if the host launched it, 1 if such a kernel did, and so on
} LaunchConfig;

// A launch that a kernel has asked for.
typedef struct {
    LaunchConfig config; // owns its arguments
    uint64_t stream;     // tells apart the streams of one parent; see WARPSTEP_TAIL_STREAM
    Site site;
    uint32_t number; // in the order that they were made
} ChildLaunch;

typedef enum {
    LAUNCH_RUNNING,  // it stopped where it was asked to, or was interrupted
    LAUNCH_YIELDED,  // it has polled for a while, and others should have a turn
    LAUNCH_STALLED,  // it cannot end unless someone else changes memory
    LAUNCH_FINISHED, // from here on, running it does nothing
    LAUNCH_FAILED,   // see `failure`
} LaunchState;

typedef struct {
    Warp *warp; // NULL if none is chosen yet
    LaneMask lanes;
    uint32_t pc;
} Move;

struct Launch {
    Machine *machine;
    LaunchConfig config;
    LaunchState state;
    FaultKind failure;
    uint64_t moves;          // made so far: the launch's clock
    uint64_t skipped_cycles; // by which kernels' delay loops have put clock() forward
    Move next;

    Block **resident; // stb_ds array, in order of starting
    Block *current;   // the one of them that has the turn; may be NULL
    size_t turn;      // the place in `resident` of that block, or of the next
    Block *spare;     // a finished block, kept for its memory
    uint64_t blocks_started;
    uint64_t last_block_end; // the move at which a block last ended
    uint64_t accesses;       // to memory, by a warp, since then
    bool is_traced;          // an observer listens to every instruction
    uint64_t random_state;
    LoopWatch watch;

    ChildLaunch *children; // stb_ds array, for the runtime to take. A clone starts with none
    uint32_t child_count;
    uint64_t streams; // that its threads have created
    bool orders_all_children;

    // For telling waiting from working; kept only if the kernel polls.
    uint64_t changes;      // writes that changed memory, and blocks that ended
    uint64_t changes_seen; // at the end of the last turn
    unsigned idle_turns;   // turns in a row that changed nothing
    unsigned turn_polls, polls_since_yield;
    bool may_end_alone; // one of those turns went round a loop that has a way out of its own
    bool ends_turn;
};

// Announces launch_begin. Nothing runs yet.
Launch *launch_create(Machine *machine, const LaunchConfig *config);
void launch_free(Launch *launch);

// Runs until `moves` reaches `until`, or the state changes. After YIELDED or STALLED, call it again
// to go on: what follows depends only on memory, not on how long the pause was. It stops straight
// after a move, so a block may be seen with all threads at its barrier, or all exited.
LaunchState launch_run(Launch *launch, uint64_t until);
#define TO_THE_END UINT64_MAX

// Does what comes between two moves (opens a barrier, ends a block, starts one) and fills in
// `next`, unless the state is no longer LAUNCH_RUNNING. launch_run does this itself; calling it
// first, or twice, changes nothing.
LaunchState launch_prepare(Launch *launch);

// Those that the launch has taken since a block last ended.
static inline uint64_t launch_steps_in_block(const Launch *launch) {
    return launch->moves - launch->last_block_end + launch->accesses * STEPS_PER_ACCESS;
}

// For the runtime, when a launch is STALLED and nobody is left who could change memory.
void launch_declare_deadlock(Launch *launch);

// A copy that goes on exactly as the original would, given the same memory. No event is sent.
Launch *launch_clone(const Launch *launch, Machine *machine);

#endif
