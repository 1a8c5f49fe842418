// The numbers by which a kernel asks the simulator for something. Both sides include this file.
#ifndef WARPSTEP_OPERATIONS_H
#define WARPSTEP_OPERATIONS_H

// What the lanes of a warp can do together.
typedef enum {
    WARPSTEP_SYNC_WARP, // the only one that orders memory
    WARPSTEP_SHUFFLE_INDEX,
    WARPSTEP_SHUFFLE_UP,
    WARPSTEP_SHUFFLE_DOWN,
    WARPSTEP_SHUFFLE_XOR,
    WARPSTEP_BALLOT,      // the lanes whose value is not 0
    WARPSTEP_ACTIVE_MASK, // the lanes that take part
    WARPSTEP_MATCH_ANY,   // the lanes that hold the caller's value
    WARPSTEP_MATCH_ALL,   // the lanes that take part if all hold one value, else 0
    WARPSTEP_REDUCE_ADD,  // reductions work on 32 bits
    WARPSTEP_REDUCE_MIN_SIGNED,
    WARPSTEP_REDUCE_MAX_SIGNED,
    WARPSTEP_REDUCE_MIN_UNSIGNED,
    WARPSTEP_REDUCE_MAX_UNSIGNED,
    WARPSTEP_REDUCE_AND,
    WARPSTEP_REDUCE_OR,
    WARPSTEP_REDUCE_XOR,
    WARPSTEP_MATRIX, // the tensor core's instructions, which have built-ins of their own
} WarpstepCollective;

typedef enum {
    WARPSTEP_ATOMIC_LOAD,
    WARPSTEP_ATOMIC_STORE,
    WARPSTEP_ATOMIC_EXCHANGE,
    WARPSTEP_ATOMIC_COMPARE_EXCHANGE,
    WARPSTEP_ATOMIC_ADD,
    WARPSTEP_ATOMIC_SUBTRACT,
    WARPSTEP_ATOMIC_AND,
    WARPSTEP_ATOMIC_OR,
    WARPSTEP_ATOMIC_XOR,
    WARPSTEP_ATOMIC_MIN_SIGNED,
    WARPSTEP_ATOMIC_MAX_SIGNED,
    WARPSTEP_ATOMIC_MIN_UNSIGNED,
    WARPSTEP_ATOMIC_MAX_UNSIGNED,
    WARPSTEP_ATOMIC_INCREMENT, // old >= value ? 0 : old + 1
    WARPSTEP_ATOMIC_DECREMENT, // old == 0 || old > value ? value : old - 1
    WARPSTEP_ATOMIC_ADD_FLOAT, // float or double, by size
    WARPSTEP_ATOMIC_MIN_FLOAT,
    WARPSTEP_ATOMIC_MAX_FLOAT,
} WarpstepAtomic;

// The first six have the values of __ATOMIC_RELAXED to __ATOMIC_SEQ_CST.
typedef enum {
    WARPSTEP_RELAXED,
    WARPSTEP_CONSUME,
    WARPSTEP_ACQUIRE,
    WARPSTEP_RELEASE,
    WARPSTEP_ACQUIRE_RELEASE,
    WARPSTEP_SEQUENTIAL,
    // atomicAdd and its family, and volatile accesses. In a kernel this is the same as relaxed.
    WARPSTEP_CLASSIC,
} WarpstepOrder;

typedef enum {
    WARPSTEP_SCOPE_THREAD,
    WARPSTEP_SCOPE_BLOCK,
    WARPSTEP_SCOPE_DEVICE,
    WARPSTEP_SCOPE_SYSTEM,
} WarpstepScope;

// A load is read-only, as __ldg is, if its pointer was cast to this address space and back.
enum { WARPSTEP_READ_ONLY_SPACE = 4 };

// An order and a scope travel as one number.
#define WARPSTEP_ORDERING(order, scope) ((int)(order) + 8 * (int)(scope))
#define WARPSTEP_ORDER_OF(ordering) ((WarpstepOrder)((ordering) % 8))
#define WARPSTEP_SCOPE_OF(ordering) ((WarpstepScope)((ordering) / 8 % 4))

// Of a named barrier, and the first two of a cluster's.
typedef enum {
    WARPSTEP_BARRIER_ARRIVE,
    WARPSTEP_BARRIER_WAIT, // at a named barrier, this arrives first
    WARPSTEP_BARRIER_TILE, // the same, at one of those that are kept for wide tiles
} WarpstepBarrier;

// What can be done to an mbarrier, with one value. All but the tests give its state before.
typedef enum {
    WARPSTEP_MBARRIER_INIT,
    WARPSTEP_MBARRIER_INVALIDATE,
    WARPSTEP_MBARRIER_ARRIVE,
    WARPSTEP_MBARRIER_DROP, // arrives, and is not expected in later phases
    WARPSTEP_MBARRIER_EXPECT_BYTES,
    WARPSTEP_MBARRIER_TIE,         // the phase will not end before the thread's copies so far have
    WARPSTEP_MBARRIER_TIE_ARRIVAL, // and they count as an arrival
    WARPSTEP_MBARRIER_TIE_BYTES,   // or as this many of the expected bytes
    WARPSTEP_MBARRIER_TEST,        // whether the phase of this state is over
    WARPSTEP_MBARRIER_TEST_PARITY, // or that of this parity
} WarpstepMbarrier;

typedef enum {
    WARPSTEP_GLOBAL,
    WARPSTEP_CONSTANT,
    WARPSTEP_LOCAL,
    WARPSTEP_SHARED,
    WARPSTEP_REMOTE, // the shared memory of another block of the cluster
} WarpstepSpace;

// A pointer into another block's shared memory has that block's rank, plus 1, from this bit up.
enum { WARPSTEP_RANK_SHIFT = 20 };

typedef enum {
    WARPSTEP_MALLOC,
    WARPSTEP_FREE,
    WARPSTEP_NEW_STREAM,
    WARPSTEP_WAIT_FOR_EVENT,
    WARPSTEP_TAKE_ERROR,
    WARPSTEP_PEEK_AT_ERROR,
} WarpstepRuntimeCall;

// The streams in which a kernel can launch another, besides its block's default one.
enum { WARPSTEP_TAIL_STREAM = 3, WARPSTEP_FORGETFUL_STREAM, WARPSTEP_FIRST_DEVICE_STREAM };

// Values that a thread can read but not write.
typedef enum {
    WARPSTEP_THREAD_X,
    WARPSTEP_THREAD_Y,
    WARPSTEP_THREAD_Z,
    WARPSTEP_BLOCK_X,
    WARPSTEP_BLOCK_Y,
    WARPSTEP_BLOCK_Z,
    WARPSTEP_BLOCK_SIZE_X,
    WARPSTEP_BLOCK_SIZE_Y,
    WARPSTEP_BLOCK_SIZE_Z,
    WARPSTEP_GRID_SIZE_X,
    WARPSTEP_GRID_SIZE_Y,
    WARPSTEP_GRID_SIZE_Z,
    WARPSTEP_LANE,
    WARPSTEP_WARP,
    WARPSTEP_LANE_COUNT,
    WARPSTEP_MULTIPROCESSOR,
    WARPSTEP_DYNAMIC_SHARED_BYTES,
    WARPSTEP_IS_COOPERATIVE,
    WARPSTEP_CLUSTER_SIZE_X,
    WARPSTEP_CLUSTER_SIZE_Y,
    WARPSTEP_CLUSTER_SIZE_Z,
    WARPSTEP_SPECIAL_COUNT,
} WarpstepSpecial;

#endif
