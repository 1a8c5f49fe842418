// What the program's process (the host) and the simulator (the device) say to each other.
//
// They share one Mailbox and take turns with it. The host writes a Request. The device may first
// make Upcalls to it, for work such as handing over the bytes of a copy, and then gives its Answer.
#ifndef SIM_RUNTIME_PROTOCOL_H
#define SIM_RUNTIME_PROTOCOL_H

#include "sim/include/warpstep/runtime_types.h"
#include "sim/vm/launch.h"

#include <stdatomic.h>
#include <sys/socket.h>
#include <time.h>

// The host starts with these open: the file that holds the mailbox and all shared memory, and a
// socket on which each side wakes the other.
enum { SHARED_FILE = 3, DOORBELL = 4 };

// Addresses in the executable's file, innermost call first; 0 ends the list. In a library such as
// Thrust, the user's line is dozens of calls away.
enum { MAX_CALLERS = 48 };
typedef struct {
    uint32_t addresses[MAX_CALLERS];
} Callers;

typedef enum {
    // Between the two halves of the runtime.
    CALL_UPCALL_DONE, // succeeded
    CALL_EMPTY_LOG,
    CALL_POLL,              // address: a turn for the device, before the host looks there
    CALL_REGISTER_VARIABLE, // address; its symbol is in the window
    CALL_NOTE_FAILURE,      // error: one that the host found itself; the reason, likewise
    CALL_REFUSE,            // the program needs what we lack; the words are in the window
    CALL_FORGIVE,           // the program has asked for the last error
    CALL_FIND_KERNEL,       // its symbol is in the window, where a KernelFacts is left
    CALL_COMPILE_NEST,      // address, size: bitcode; nest: 2 * its index + is watched -> value: a
                            // NestProgress, address: its image, whose path is in the window
    CALL_RESET,
    // For the program. Once a kernel is known to have failed, so do all of these.
    CALL_LAUNCH,            // launch, stream, address: its stub; `size` bytes are in the window
    CALL_OCCUPANCY,         // launch -> value
    CALL_COPY,              // transfer, stream
    CALL_FILL,              // transfer, stream, fill_value
    CALL_ROUTINE,           // stream, size: of the Routine in the window; see routine.h
    CALL_ALLOCATE,          // size, space: a Space and ALLOCATE_ flags -> address
    CALL_FREE,              // address, space: SPACE_GLOBAL or SPACE_PINNED
    CALL_ALLOCATE_FOR,      // role, size; a texture's description is in the window -> address
    CALL_DESTROY_TEXTURE,   // address
    CALL_LIMIT_HEAP,        // size
    CALL_FREE_LATER,        // address, stream
    CALL_REGISTER_MEMORY,   // address, size
    CALL_UNREGISTER_MEMORY, // address
    CALL_FIND_VARIABLE,     // address -> address, value: its size
    CALL_FIND_MEMORY,       // address -> value: a cudaMemoryType
    CALL_MAP_MEMORY,        // address -> address
    CALL_MEMORY_LEFT,       // -> value
    CALL_CREATE_STREAM,     // flags, size: priority -> address
    CALL_DESCRIBE_STREAM,   // stream -> value: flags, address: priority
    CALL_DESTROY_STREAM,    // stream
    CALL_CREATE_EVENT,      // flags -> address
    CALL_DESTROY_EVENT,     // event
    CALL_RECORD_EVENT,      // event, stream
    CALL_FOLLOW_EVENT,      // event, stream
    CALL_TIME_EVENT,        // event -> value: nanoseconds
    CALL_ADD_CALLBACK,      // address: whatever the host wants back, stream
    CALL_WAIT_FOR_DEVICE,
    CALL_WAIT_FOR_STREAM, // stream
    CALL_WAIT_FOR_EVENT,  // event
    CALL_COUNT,
    FIRST_PROGRAM_CALL = CALL_LAUNCH,
} Call;

// The error of a CALL_NOTE_FAILURE from a library, whose status is the first word of the reason.
enum { LIBRARY_FAILURE = 1000 };

// A graph's request is tried once when its node is made, which only checks it, and sent again at
// each launch. The host never waits for a node.
typedef enum { GRAPH_NONE, GRAPH_TRIAL, GRAPH_NODE } GraphUse;

// hipHostMallocNonCoherent, which goes along with the Space of CALL_ALLOCATE.
#define ALLOCATE_INCOHERENT 0x80000000U
#define ALLOCATE_POOLED 0x40000000U // by cudaMallocAsync

// How far a call goes when the work that it needs is not done. If that is not far enough, it has
// no effect and answers cudaErrorNotReady.
typedef enum {
    WAIT_UNTIL_DONE,  // runs kernels for as long as any can move
    WAIT_NEVER,       // runs none
    WAIT_ONE_TURN,    // gives each one turn
    WAIT_OR_DEADLOCK, // waits, and the host will do nothing more: a stall is a deadlock
} WaitMode;

// Rows of bytes in two or three dimensions.
typedef struct {
    uint64_t address, row_pitch, slice_pitch;
} Region;

// Fresh stack and small blocks of the heap are filled with this word, so that a copy can tell what
// the program never wrote. As a float or a double it is next to 0.
enum { UNFILLED_WORD = 0x0bad5eed };

// What is known of the host's object in which one side of a copy starts.
typedef struct {
    uint64_t size;           // the most bytes that it has from there on; 0 if that is unknown
    uint64_t untouched_tail; // this many of the copy's last bytes lie in pages that nobody has used
    uint32_t is_variable;    // and not from the heap
    uint32_t was_prefilled;  // with UNFILLED_WORD
} Room;

typedef struct {
    Region to, from;
    uint64_t width, height, depth;
    uint32_t direction; // cudaMemcpyKind
    uint32_t is_asynchronous;
    Room to_room, from_room;
} Transfer;

typedef struct {
    uint32_t kernel; // KernelFacts.index
    Extent grid, block;
    uint32_t is_cooperative;
    uint32_t is_unconfigured; // the kernel was called like a function, with no <<< >>>
    int32_t carveout;         // the percentage of on-chip memory that should be shared, or -1
    uint64_t shared_bytes, shared_limit;
    Extent cluster; // zeros if the launch gives none
    uint32_t allows_large_clusters;
} LaunchRequest;

// How the program would have come to know of a failure.
typedef enum { BY_RESULT, BY_LAST_ERROR } ErrorChannel;

typedef struct {
    uint32_t call, wait_mode, error_channel, graph_use;
    uint32_t uses_hip;
    char name[56]; // of the function that the program called
    Callers callers;
    uint64_t address, size, stream, event;
    union {
        uint64_t flags, space, role, error, fill_value, nest, succeeded;
    };
    union {
        Transfer transfer;
        LaunchRequest launch;
    };
} Request;

typedef struct {
    uint32_t index, max_threads, static_shared_bytes, local_bytes, constant_bytes;
    uint32_t parameter_count;
    struct {
        uint32_t offset, size;
    } parameters[];
} KernelFacts;

typedef enum {
    UPCALL_NONE,  // the answer is ready
    UPCALL_READ,  // address, size: into the window
    UPCALL_WRITE, // address, size: from the window. If `number` is not 0, it names this copy, and
                  // Mailbox.definedness says which bytes are undefined
    UPCALL_PRINT, // size: from the window
    UPCALL_MAP,   // address, size, number: offset in SHARED_FILE; see shared_span
    UPCALL_UNMAP, // address
    UPCALL_WATCH, // address, size: log accesses there. If `number` is not 0, always
    UPCALL_UNWATCH,
    UPCALL_CALL_BACK, // address: as given to CALL_ADD_CALLBACK
} UpcallKind;

typedef struct {
    UpcallKind kind;
    uint64_t address, size, number;
} Upcall;

typedef struct {
    cudaError_t error;
    uint64_t address, value;
} Answer;

// The device's state at the end of its turn.
typedef struct {
    bool is_busy;   // some work has not finished
    bool has_moved; // in this turn; or it may move by itself in the next
    bool wants_log; // some work has not been waited for, so the host's accesses could race

} Status;

// One instruction of the host has used these bytes, `count` times in all.
typedef struct {
    uint64_t address, size, count;
    Callers callers;
    uint8_t kind, order; // AccessKind, WarpstepOrder
    uint8_t is_undefined, origin;
    uint8_t is_free;  // the address was given to free or delete
    uint8_t is_fence; // and no access: it has only an order
    uint32_t copy;    // that brought the undefined bytes; 0 if they lie in managed memory
} HostAccess;

enum { LOG_CAPACITY = 4096, WINDOW_BYTES = 1 << 20, PAGE_STEP = 1 << 16 };
typedef enum { SIDE_HOST, SIDE_DEVICE } Side;

typedef struct {
    _Atomic uint32_t turn, is_asleep[2]; // Side, and by Side
    _Atomic int processor[2];            // on which each side last ran
    Request request;
    Upcall upcall;
    Answer answer;
    Status status;

    // Set before the host starts.
    uint32_t warp_size, patience_ms, wants_lines;
    uint64_t max_memory;

    // Left by a host that cannot go on.
    uint32_t was_stopped;
    int start_error; // an errno
    uint64_t crash_address;
    Callers crash_callers;

    uint32_t timed_simulator;    // it read its own clock before and after a launch
    uint32_t callback_signalled; // the last host function told some thread that it has run

    uint32_t log_length;
    HostAccess log[LOG_CAPACITY];
    _Alignas(64) uint8_t window[WINDOW_BYTES];
    uint8_t definedness[WINDOW_BYTES];
} Mailbox;

// Whether an address could come from the device's memory, with or without a stray offset.
static inline bool is_device_address(uint64_t address) {
    uint64_t slot = address >> 32;
    return (slot >= FIRST_HEAP_SLOT - 1 && slot < END_HEAP_SLOT) ||
           (slot >= FUNCTION_SLOT && slot < FIRST_STATIC_SLOT * 16);
}

// A shared object takes two spans of the file: its bytes, and then their definedness.
static inline uint64_t shared_span(uint64_t size) { return round_up(size, PAGE_STEP); }

static inline bool all_equal(const uint8_t *bytes, uint8_t value, size_t size) {
    return bytes[0] == value && !memcmp(bytes, bytes + 1, size - 1);
}

static inline void pass_turn(Mailbox *mailbox, Side to, int doorbell) {
    mailbox->turn = to;
    if (mailbox->is_asleep[to]) (void)send(doorbell, "", 1, MSG_NOSIGNAL | MSG_DONTWAIT);
}

// Most turns come back sooner than a process can fall asleep and be woken, so watch for a moment.
// That only holds the other side up if it needs this processor. If this returns false, the other
// side will ring the doorbell.
static inline bool turn_comes_soon(Mailbox *mailbox, Side side, int processor) {
    mailbox->is_asleep[side] = false;
    mailbox->processor[side] = processor;
    for (double end = monotonic_seconds() + 25e-6;
         mailbox->processor[!side] != processor && monotonic_seconds() < end;)
        if (mailbox->turn == side) return true;
    mailbox->is_asleep[side] = true;
    return mailbox->turn == side;
}

#endif
