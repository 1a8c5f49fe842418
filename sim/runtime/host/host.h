// The library that is linked into the user's program: CUDA's host API, and the hooks that the
// compiler calls at each load and store. Neither can be handed a context, so this state is global.
// Everything shares a namespace with the user's code, hence the prefixes.
#ifndef SIM_RUNTIME_HOST_HOST_H
#define SIM_RUNTIME_HOST_HOST_H

#include "sim/runtime/protocol.h"

typedef Extent dim3;
#include "sim/include/warpstep/runtime_api.h"

// Who called the API function or hook in which HERE stands.
typedef struct {
    const char *name;
    uintptr_t return_address;
    void *const *frame; // the caller's: it holds the next frame, and then a return address
} Caller;

#define HERE                                                                                       \
    ((Caller){__func__, (uintptr_t)__builtin_return_address(0),                                    \
              *(void *const **)__builtin_frame_address(0)})

// link.c: the line to the simulator. Whoever uses the mailbox holds the lock, which nests.
typedef struct {
    Mailbox *mailbox;
    Status status;
    uint64_t turns;
    bool is_forked;      // this process is a copy, which has no device
    bool is_called_back; // the device is waiting for a host function to return
    bool has_printed;    // a kernel has
} Link;

extern Link warpstep_link;

bool warpstep_connect(void);
void warpstep_lock(void);
void warpstep_unlock(void);
// One request and its answer, with any upcalls between.
Answer warpstep_exchange(Request *request, Caller caller);
void warpstep_put_text(const char *text);
bool warpstep_has_other_threads(void);

// process.c
// `images` has a path on each line. See START_VARIABLE.
void warpstep_watch_process(const char *images, bool has_plain_code);
// Whether it is the address of a function or a global variable of the program's.
bool warpstep_is_in_program(uintptr_t address);
// A library of optimised loops has been loaded, and has this number in Callers.
void warpstep_add_image(const char *path, unsigned number);
Callers warpstep_callers(Caller caller);
// The frame of the function that called this frame's, or NULL if that is not in the program.
void *const *warpstep_outer_frame(void *const *frame);
// The frame of the call whose variables lie at this address, or NULL.
void *const *warpstep_frame_holding(uintptr_t address, Caller caller);
// Ends a program that cannot go on. The simulator knows why.
_Noreturn void warpstep_stop(void);

// errors.c
// A request on behalf of the program: it waits as long as it must, and sets the last error.
Answer warpstep_call(Request request, Caller caller);
cudaError_t warpstep_refuse(cudaError_t error, const char *reason, Caller caller);
#define REQUIRE(condition, caller, error, reason)                                                  \
    do {                                                                                           \
        if (!(condition)) return warpstep_refuse(error, reason, caller);                           \
    } while (0)
#define REQUIRE_RESULT(pointer, caller)                                                            \
    REQUIRE(pointer, caller, cudaErrorInvalidValue, "the pointer for its result is null")
// Stores a result, which may well go to managed memory.
#define GIVE(pointer, value, caller)                                                               \
    (warpstep_note(pointer, sizeof *(pointer), ACCESS_WRITE, caller), *(pointer) = (value),        \
     cudaSuccess)

// device.c
// The error of a kernel that is known to have failed, for calls that need nothing else.
cudaError_t warpstep_check_device(Caller caller);

// clocks.c
void warpstep_note_launch(void);

// streams.c
uint64_t warpstep_stream(cudaStream_t stream, Caller caller);
void warpstep_call_back(uint64_t callback);
void warpstep_forget_streams(void);

// polling.c
// The host is about to look at `address` (a stream, an event) for news from the device.
WaitMode warpstep_polling_wait_mode(uint64_t address);
void warpstep_poll(uint64_t address, AccessKind kind, Caller caller);
// Something has changed, so earlier polls were not in vain.
void warpstep_note_progress(void);

// From `start` up to, but without, `end`.
typedef struct {
    uintptr_t start, end;
} Addresses;

// shared.c: memory that the device knows about.
typedef struct {
    uintptr_t start, size; // bounds on the ranges of UPCALL_WATCH
} Watched;

extern Watched warpstep_watched;

static inline bool may_be_shared(uintptr_t address) {
    return is_device_address(address) || address - warpstep_watched.start < warpstep_watched.size;
}

bool warpstep_map(uintptr_t address, size_t size, uint64_t file_offset);
void warpstep_unmap(uintptr_t address);
void warpstep_watch(uintptr_t address, size_t size, bool always);
void warpstep_unwatch(uintptr_t address);
// Whether the host may use this address as the device does. Stops the program where real hardware
// would crash it.
bool warpstep_is_shared(uintptr_t address, size_t size, AccessKind kind, Caller caller);
// Of managed or pinned bytes; otherwise NULL.
uint8_t *warpstep_definedness(uintptr_t address, size_t size);
void warpstep_use_shared(uintptr_t address, size_t size, AccessKind kind, WarpstepOrder order,
                         Caller caller);
void warpstep_check_shared_load(uintptr_t address, Caller caller);
void warpstep_adopt_library_writes(void);
// Whether there is any memory at all for which the hooks of this file have work.
bool warpstep_shares_memory(void);
// Addresses round this one for which they have none in this turn; perhaps none at all.
Addresses warpstep_unshared_around(uintptr_t address);

// log.c
void warpstep_log(HostAccess access, Caller caller);
// A plain read just before a compare-exchange of its word is only a first guess, and counts as
// atomic.
void warpstep_excuse_first_guess(uintptr_t address, size_t size);
// Whether the log has an undefined load by this instruction that more can be added to.
bool warpstep_is_logging_undefined(Caller caller);

// undefined.c: undefined bytes that copies have brought to ordinary memory.
enum { TRACKED_PAGES = 1 << 13, TRACKED_PAGE_BYTES = 1 << 12 };
extern uintptr_t warpstep_tracked_pages[TRACKED_PAGES];

extern Addresses warpstep_tracked; // bounds on those pages

static inline bool may_be_undefined(uintptr_t address) {
    uintptr_t page = address / TRACKED_PAGE_BYTES;
    return warpstep_tracked_pages[page % TRACKED_PAGES] == page + 1;
}

void warpstep_track(uintptr_t address, const uint8_t *definedness, size_t size, uint32_t copy,
                    Caller caller);
void warpstep_track_copy(uintptr_t to, uintptr_t from, size_t size, Caller caller);
// The part of `within`, round this address, in which no page has undefined bytes.
Addresses warpstep_untracked_around(uintptr_t address, Addresses within);
void warpstep_untrack(uintptr_t address, size_t size);
void warpstep_untrack_block(void *block); // of the heap
void warpstep_check_load(uintptr_t address, Caller caller);

// extents.c
// Fills in the rooms of both sides.
void warpstep_find_rooms(Transfer *transfer, Caller caller);

// hooks.c
// An ordinary load or store, of any memory.
void warpstep_note(const volatile void *pointer, size_t size, AccessKind kind, Caller caller);

#endif
