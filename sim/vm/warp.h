// A warp: 32 or 64 threads that share one instruction stream.
//
// When its lanes branch different ways, the warp splits into *paths*. The path with the lowest
// program counter runs first, and paths that reach the same instruction merge. Because of the way
// that code is laid out, lanes come together again where the branches join.
#ifndef SIM_VM_WARP_H
#define SIM_VM_WARP_H

#include "sim/vm/observer.h"

typedef struct {
    uint32_t pc;
    LaneMask lanes;
} Path;

// A call that was not inlined.
typedef struct {
    uint32_t call_pc;
    const Function *function;
    uint8_t *storage; // local bytes, their definedness, then the registers that the call displaced
    size_t storage_size;
} Frame;

// Up to a word of an asynchronous copy that is in flight. With a size of 0, it instead ties the
// lane's earlier copies to the mbarrier `address`, in its phase `group`.
typedef struct {
    uint64_t address;
    uint32_t pc, group;
    uint32_t bytes;
    uint8_t definedness[4];
    uint8_t size, lane;
    bool is_due;
} PendingCopy;

// Each lane is in exactly one of: a path, at_barrier, at_collective, resting, or not live.
struct Warp {
    Block *block;
    unsigned index;        // in its block
    unsigned first_thread; // in its block
    unsigned size;         // 32 or 64, even if the block has too few threads to fill it

    uint32_t *registers; // [row][lane]
    LaneMask *undefined; // [row]
    uint8_t *origins;    // [row][lane], where undefined
    bool has_undefined;  // if not, no row is undefined, and nobody needs to look

    LaneMask present; // the lanes that are threads
    LaneMask live;    // and have not exited
    LaneMask at_barrier, at_collective;
    LaneMask at_partial_barrier; // those of `at_barrier` whose barrier is not the whole block's
    LaneMask in_cluster_round;   // they have arrived at the cluster's barrier, and others have not
    LaneMask resting;            // they poll memory that is not changing, so others go first
    uint64_t idle_since; // the launch's `changes` when this warp last went round a polling loop
    unsigned idle_polls, polls;

    unsigned path_count;
    Path paths[MAX_LANES];         // by falling pc: the last runs next
    uint32_t parked_at[MAX_LANES]; // the pc of a lane in no path; of an exited lane, its last line
    LaneMask parked_together;      // the lanes that were parked last, which have one pc
    Frame *frames[MAX_LANES];      // stb_ds arrays

    PendingCopy *copies;             // stb_ds array, oldest first
    uint32_t copy_groups[MAX_LANES]; // how many each lane has committed
    Site failed_launches[MAX_LANES]; // the last, until the lane asks for its last error; or 0
};

static inline uint32_t *warp_row(const Warp *warp, Row row) {
    return warp->registers + (size_t)row * warp->size;
}

static inline uint64_t warp_read_64(const Warp *warp, Row row, unsigned lane) {
    return warp_row(warp, row)[lane] | (uint64_t)warp_row(warp, row + 1)[lane] << 32;
}

// The instruction that a lane will carry out next, or waits at.
uint32_t warp_lane_pc(const Warp *warp, unsigned lane);

// Makes lanes ready to run at `pc`, together with any that are there already.
void warp_add_path(Warp *warp, uint32_t pc, LaneMask lanes);
// Takes lanes out of the path that they are in.
void warp_take_lanes(Warp *warp, LaneMask lanes);

INLINED void warp_park(Warp *warp, uint32_t pc, LaneMask lanes) {
    warp->parked_together = lanes;
    if (lanes == first_lanes(CHUNK)) {
        LANES_ARE_INDEPENDENT
        for (unsigned lane = 0; lane < CHUNK; lane++) warp->parked_at[lane] = pc;
    } else {
        FOR_EACH_LANE (lane, lanes) warp->parked_at[lane] = pc;
    }
}

// Those of these parked lanes that are at the same instruction as the lowest.
LaneMask warp_parked_with(const Warp *warp, LaneMask lanes);
void warp_wake(Warp *warp);

void warp_wait_at_partial_barrier(Warp *warp, uint32_t pc, LaneMask lanes);
// Lanes that wait at one go on from `pc`.
void warp_resume(Warp *warp, uint32_t pc, LaneMask lanes);
// Those that wait at an instruction with this opcode carry it out again.
void warp_retry(Warp *warp, Opcode opcode);

#endif
