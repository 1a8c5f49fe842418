// What the machine tells checkers, counters and recorders. Observing never changes a result.
#ifndef SIM_VM_OBSERVER_H
#define SIM_VM_OBSERVER_H

#include "sim/include/warpstep/checks.h"
#include "sim/vm/fragment.h"
#include "sim/vm/lanes.h"
#include "sim/vm/memory.h"
#include "sim/vm/misuse.h"

typedef struct Machine Machine;
typedef struct Launch Launch;
typedef struct Block Block;
typedef struct Warp Warp;

// Some lanes of one warp, at one instruction. The warp leads to its block and launch.
typedef struct {
    const Warp *warp;
    const Instruction *instruction;
    LaneMask lanes;
} Actor;

typedef enum {
    ACCESS_READ,
    ACCESS_WRITE,
    ACCESS_ATOMIC_READ, // also a compare-exchange that fails
    ACCESS_ATOMIC_WRITE,
    ACCESS_ATOMIC_UPDATE,
} AccessKind;

static inline bool access_writes(AccessKind kind) {
    return kind != ACCESS_READ && kind != ACCESS_ATOMIC_READ;
}

// Lanes use `size` bytes each of one object, in bounds. Lanes that use different objects, and the
// pieces of a struct copy, come as several accesses. Arrays are by lane, and as long as the warp;
// entries of other lanes are arbitrary. The thread's own local memory is reported only to
// observers that ask for it.
typedef struct {
    Actor actor;
    AccessKind kind;
    const Object *object;
    unsigned size; // 1, 2, 4 or 8; offsets are multiples of it unless the struct is packed
    const uint32_t *offsets;
    bool contiguous;    // offsets[lane] - lane * size is the same for all of the actor's lanes
    const Block *owner; // of shared memory, if that is another block of the cluster; else NULL
    // Shared or global: the object's bytes. For reads and writes they are still the old ones;
    // atomics are reported afterwards, in lane order.
    const uint8_t *bytes, *definedness;
    const uint32_t *written[2]; // low and high halves of what a write or an atomic leaves there
    const uint32_t *found[2];   // and of what an atomic found
    WarpstepOrder order;        // of an atomic
    WarpstepScope scope;
} Access;

// A collective that has just been carried out. Arrays are by lane.
typedef struct {
    Actor actor;
    WarpstepCollective kind;
    LaneMask mask; // as the source gave it
    const uint64_t *values, *results;
    const uint8_t *source_lanes; // of a shuffle
} Exchange;

// One of the matrices of an MMA, or the one that LOAD_MATRIX or STORE_MATRIX has just moved.
typedef struct {
    Actor actor; // lanes 0 to 31, or 32 to 63
    WarpstepOperand operand;
    const Matrix *matrix;
} MatrixUse;

// Lanes arrive at a barrier that is not __syncthreads(), or depart from it. All that came before an
// arrival is ordered before all that follows a later departure from the same barrier.
typedef struct {
    Actor actor;
    bool arrives;
    bool is_first;   // an arrival that starts a round, so that earlier ones no longer count
    uint64_t owner;  // the index of the block that holds the barrier
    uint64_t number; // which of that block's barriers it is
} Rendezvous;

typedef enum {
    // The access is skipped (a read gives 0) and the kernel goes on, as it often does on a GPU.
    FAULT_OUT_OF_BOUNDS, // `offset` bytes from the start of `object`
    FAULT_USE_AFTER_FREE,
    // An undefined value, from `origin`, came to matter.
    FAULT_UNDEFINED_BRANCH,
    FAULT_UNDEFINED_ADDRESS,
    FAULT_UNDEFINED_PRINTF,
    // Threads that should meet do not. They are let go.
    FAULT_BARRIER_MISMATCH, // some wait here, `other_thread` at the barrier at `other_site`
    FAULT_BARRIER_EXITED,   // `other_thread` returned, at `other_site`, without coming here
    FAULT_MASK_LACKS_CALLER,
    FAULT_MASK_LANE_ABSENT, // `other_thread` is in `mask` but waits elsewhere, at `other_site`
    FAULT_MISUSE,           // see `misuse`
    // These end the launch.
    FAULT_WILD_POINTER, // `address` is null or in no object; also a call of a bad pointer
    FAULT_HOST_POINTER,
    FAULT_MISALIGNED, // `address` is no multiple of `alignment`
    FAULT_WRITE_TO_CONSTANT,
    FAULT_STACK_OVERFLOW, // calls nest too deeply, or local memory is too large
    FAULT_ASSERT,         // `text` is the condition
    FAULT_TRAP,           // __trap(), or the end of a function that had to return a value
    FAULT_FATAL_MISUSE,
    FAULT_DEADLOCK,
    FAULT_STEP_LIMIT,
} FaultKind;

// Something wrong, which all of the actor's lanes did. The details are those of the lowest.
typedef struct {
    FaultKind kind;
    Actor actor;
    AccessKind access;
    const Object *object;
    uint64_t address;
    int64_t offset;
    unsigned size, alignment;
    Misuse misuse;
    uint32_t number; // that goes with it
    uint8_t origin;
    LaneMask mask;
    unsigned other_thread, other_count; // one of the other party, and how many there are
    Site other_site;
    const char *text;
} Fault;

// A piece of work in a stream (a launch, a copy, a fill), or the host's own work between two calls.
// An operation may be freed once it has finished.
typedef struct {
    uint32_t stream;   // HOST_STREAM, or a number from 1; see find_spare_stream
    uint32_t sequence; // from 1, across all streams, in the order that the host issued them
    // stb_ds array by stream: its operations up to this sequence are ordered before this one.
    // Streams past the end count as 0. Earlier work in its own stream is always included.
    uint32_t *follows;
    Site site;
    const char *name; // "cudaMemcpyAsync", or the kernel's
    bool is_graph_node;
    uint32_t ancestor; // of a launch that a kernel made: the sequence of the host's that led to it
} Operation;

enum { HOST_STREAM = 0, DEFAULT_STREAM = 1 };

// The host, or a copy or fill, uses consecutive bytes of a live object, in bounds.
typedef struct {
    const Operation *operation;
    Site site;
    AccessKind kind; // the host's volatile accesses count as atomic, with WARPSTEP_CLASSIC
    WarpstepOrder order;
    const Object *object;
    uint64_t offset, size;
} RangeAccess;

typedef enum {
    // `call` has just failed with `error`, which is no mistake if the program looks.
    HOST_CALL_FAILED,
    // The same again when the program ends, if it never looked.
    HOST_UNCHECKED_ERROR,
    // Kernel `call` was called like a function, and does not run.
    HOST_UNCONFIGURED_CALL,
    // The fill `call` of `object` was given `value`, of which it uses the lowest byte.
    HOST_FILL_VALUE,
    // Host code uses `size` bytes at `offset` in `object`, and may not. It is stopped if real
    // hardware would crash it.
    HOST_WRONG_FREE,     // free or delete of memory from the runtime
    HOST_DEVICE_POINTER, // also a __device__ variable, by its name
    HOST_USE_AFTER_FREE,
    HOST_OUT_OF_BOUNDS,
    // The copy `call` uses `size` bytes of an object of the host's own that has at most `limit`.
    HOST_HEAP_OVERRUN,
    HOST_VARIABLE_OVERRUN,
    // It loads a value that is undefined in `object`, from `origin` (or NEVER_WRITTEN): directly,
    // or after the copy at `other_site` brought it to the host.
    HOST_UNDEFINED_LOAD,
    // The library's routine `call` cannot use `size` bytes at `offset` in `object` (or NULL) as the
    // operand that `reason` describes. `value` is the FaultKind that its kernel would meet.
    HOST_BAD_OPERAND,
    // It polls `object` (if NULL, a stream or event) and nobody is left who could change that.
    HOST_DEADLOCK,
    // A launch of kernel `call` is refused: its `size` threads are more than `limit`.
    HOST_TOO_MANY_THREADS,
} HostFaultKind;

typedef struct {
    HostFaultKind kind;
    Site site, other_site;
    uint64_t count;    // at least 1
    AccessKind access; // ACCESS_READ if it is not known
    const Object *object;
    int64_t offset; // of the first time
    uint64_t size, limit;
    int32_t value;
    uint32_t sequence; // of the host's operation in which a call failed
    uint8_t origin;
    const char *call;   // "cudaMemcpy", or a kernel's name
    bool is_launch;     // then only cudaGetLastError could have told
    const char *error;  // "cudaErrorInvalidValue"
    const char *reason; // of that error: "a block of 2048 threads is over the limit of 1024"
    const char *cure;   // for that reason; may be NULL
} HostFault;

// Any callback may be NULL.
typedef struct {
    void *context;

    // From the runtime. An operation begins once. Only launches overlap: when one polls, it is
    // set aside, and block_resume says when it is back.
    void (*operation_begin)(void *context, const Operation *operation);
    void (*range_access)(void *context, const RangeAccess *access);
    void (*host_fence)(void *context, const Operation *operation, WarpstepOrder order);
    void (*object_freed)(void *context, const Object *object);
    void (*host_fault)(void *context, const HostFault *fault);
    // The last event. The program has exited of its own accord, or else crashed or been stopped.
    void (*program_end)(void *context, bool has_exited);

    void (*launch_begin)(void *context, const Launch *launch);
    void (*launch_end)(void *context, const Launch *launch);
    void (*block_begin)(void *context, const Block *block);
    void (*block_resume)(void *context, const Block *block); // anyone else may have run meanwhile
    void (*block_end)(void *context, const Block *block);

    void (*access)(void *context, const Access *access);
    bool wants_local_accesses, ignores_shared_accesses;
    void (*fence)(void *context, const Actor *actor, WarpstepOrder order, WarpstepScope scope);
    void (*exchange)(void *context, const Exchange *exchange);
    void (*matrix)(void *context, const MatrixUse *use);
    // The lanes' accesses are ordered as by __syncwarp, though the instruction is another.
    void (*lanes_meet)(void *context, const Actor *actor);
    void (*rendezvous)(void *context, const Rendezvous *rendezvous);
    // An asynchronous copy sends `access` when it starts. Its writes come here again when it ends.
    void (*copy_landed)(void *context, const Access *access);
    // Every live thread waits, and is about to go on. For a grid barrier, each block gets
    // `barrier` as it arrives, and then the launch gets `grid_barrier`.
    void (*barrier)(void *context, const Block *block);
    void (*grid_barrier)(void *context, const Launch *launch);
    void (*fault)(void *context, const Fault *fault);
    // A CHECK instruction has found something of interest in these lanes; see sim/vm/check.c.
    void (*check)(void *context, const Actor *actor);

    // Before each instruction. Listening to this slows the machine down.
    void (*instruction)(void *context, const Actor *actor);
    // After each BRANCH, for those that listen to `instruction`.
    void (*branch)(void *context, const Actor *actor, LaneMask taken);
} Observer;

#endif
