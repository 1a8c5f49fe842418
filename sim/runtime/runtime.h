// The device's half of the runtime: what its files share. Users of the runtime want session.h.
#ifndef SIM_RUNTIME_RUNTIME_H
#define SIM_RUNTIME_RUNTIME_H

#include "sim/estimate/estimator.h"
#include "sim/runtime/protocol.h"
#include "sim/runtime/session.h"

#include <sys/types.h>

// Every pointer to several things here is an stb_ds array or map.

// The program's process. It can write anything in the mailbox at any time, so whatever comes from
// there is copied first and then checked.
typedef struct {
    pid_t process;
    bool leads_group, is_gone;
    int shared_file, doorbell, output; // -1 if not open
    uint64_t file_size;
    Mailbox *mailbox;
} Child;

typedef struct {
    Callers key;
    Site value;
} SiteEntry;

typedef struct {
    SiteEntry *known; // in order of number
    Place *places;    // of the first of them; the rest have not been looked up
    struct {
        uint32_t key;
        Place value; // its file is NULL if the address is not in the user's code
    } *by_address;
} HostSites;

// By stream, the last operation that is ordered before something: see Operation.follows.
typedef uint32_t *Clock;

typedef struct {
    Clock clock; // what the stream's next operation follows
    uint32_t flags;
    uint32_t queried; // its last operation when the program last asked if it was done
    int priority;
    uint32_t generation; // how often its number has been used before
    bool is_destroyed;
    // Whatever follows its launch `first_parent` follows the kernels that its kernels launched.
    uint32_t first_parent;
    Clock descendants;
} Stream;

typedef struct {
    Clock clock;
    uint32_t generation; // as of a stream
    double recorded_at;  // by the host's time
    uint32_t flags;
    bool is_recorded, was_queried, is_destroyed;
} Event;

typedef struct {
    Operation operation;
    double finish_time; // see elapsed.c
    bool is_needed;
} Issued;

// One side of a copy or fill. Without an object, it is the program's ordinary memory.
typedef struct {
    Object *object;
    Region region; // its address is an offset in the object, if there is one
} End;

typedef struct {
    End to, from;
    uint64_t width, height, depth;
    uint8_t *staged; // the source's rows, if they had to be taken early; not an stb_ds array
    Room source_room;
    bool is_fill;
    uint8_t value;
} Copy;

typedef struct QueuedRoutine QueuedRoutine;

typedef struct Family Family;

typedef enum { WORK_LAUNCH, WORK_COPY, WORK_FREE, WORK_CALLBACK, WORK_ROUTINE } WorkKind;

typedef struct {
    WorkKind kind;
    const Operation *operation;
    LaunchConfig config; // owns its arguments
    Launch *launch;      // NULL until it starts
    Family *families;    // if those two are a descendant's: its ancestors, the eldest first
    Copy copy;
    Object *freed;
    uint64_t callback;
    QueuedRoutine *routine; // owned
    double issued_at;
} Work;

typedef enum { ENGINE_KERNELS, ENGINE_TO_DEVICE, ENGINE_TO_HOST, ENGINE_COUNT } Engine;

typedef struct {
    Object *object;
    uint8_t *storage;
    size_t storage_size;
} SharedObject;

// A range of the program's own memory that means something to the device.
typedef enum {
    RANGE_DEVICE_VARIABLE, // only a name for `object`
    RANGE_MANAGED_VARIABLE,
    RANGE_REGISTERED, // by cudaHostRegister. It gets an object when a kernel may need one
} RangeKind;

typedef struct {
    RangeKind kind;
    uint64_t address, size;
    Site site;
    Object *object;
    uint8_t *agreed; // if mirrored: the bytes as both sides last had them; not an stb_ds array
    uint64_t version;
    uint64_t shared_first, shared_end; // the part whose pages both sides map, and need not copy
    uint64_t undefined_stores;         // Origins.stores, when it was last made all defined
} HostRange;

// Undefined bytes went from `object` to where the host can load them.
typedef struct {
    Site site;
    const Object *object;
    uint64_t offset, target, size, first_undefined;
} UndefinedCopy;

typedef struct {
    Site key;
    HostFault value; // owns its reason
} FailureEntry;

typedef struct HotLoops HotLoops;

struct Session {
    Machine *machine;
    SessionOptions options;
    SessionOutcome outcome;
    bool is_cut_short; // `outcome` says why
    char *captured;
    Child child;
    HostSites sites;
    HotLoops *hot_loops; // NULL until a loop of the host's gets hot
    struct {
        char *key;
        bool value;
    } *names;

    // The call being served.
    Request request;
    const char *call_name;
    char *reason;     // why it failed; not an stb_ds array
    const char *cure; // a literal that says what to do about that, or NULL
    Site site;
    bool has_moved, has_pulled;

    Issued **issued; // in order; see history.c
    uint32_t last_sequence;
    bool host_has_strayed;
    size_t next_collection;
    const Operation *accessor; // what the host's accesses are part of
    Stream *streams;           // by number, the host's first
    Event *events;
    uint32_t *spare_events; // the numbers of destroyed ones
    Work *pending;          // in order of issue

    Estimator *estimator;
    bool wants_estimates;
    double host_time, engine_times[ENGINE_COUNT]; // in microseconds

    uint32_t first_child_stream; // 0 until a kernel has launched another
    uint64_t child_launches;
    Object *heap; // NULL until a kernel needs it
    uint64_t heap_limit;

    cudaError_t failure; // of a kernel. It ends all work
    bool failure_is_known;
    FailureEntry *unchecked;

    SharedObject *shared;
    HostRange *ranges;
    UndefinedCopy *undefined_copies; // by number - 1
};

// Serves session->request. What the program gets back besides the error goes in the answer.
typedef cudaError_t Handler(Session *session, Answer *answer);

// child.c
bool child_start(Session *session);
// Gives the host its turn. False if it has ended or must; see must_end.
bool child_take_turns(Session *session);
// False if the host could not do it, or is gone.
bool child_run_upcall(Session *session, Upcall upcall);
bool child_read(Session *session, uint64_t address, uint8_t *bytes, uint64_t size);
// `definedness` and `copy` may be NULL and 0.
bool child_write(Session *session, uint64_t address, const uint8_t *bytes, uint64_t size,
                 const uint8_t *definedness, uint32_t copy);
// A new string, of the text in the window.
char *child_text(const Session *session);
void child_collect_output(Session *session);
// Stops it, and returns where it was in the program's code, or 0.
Site child_stop(Session *session);
// Kills whatever is left of it, and returns its wait status.
int child_end(Session *session);
void child_free(Child *child);

// session.c
bool must_end(Session *session);
const char *keep_name(Session *session, const char *name);

// sites.c
Site host_site(Session *session, Callers callers);
// The first site that has the same line and column, whoever called the function there.
Site first_site_like(Session *session, Site site);
Place find_host_place(void *session, Site site);
void host_sites_free(HostSites *sites);

// hot_loops.c
// The path of one of Program.images or, after those, of optimised loops. NULL past the last.
const char *host_image(const Session *session, size_t index);
void hot_loops_free(HotLoops *loops);
Handler serve_compile_nest;

// failures.c
PRINTF_LIKE(3, 4)
cudaError_t fail_call(Session *session, cudaError_t error, const char *reason, ...);
void remember_failure(Session *session, cudaError_t error);
void report_unchecked_failures(Session *session);
void forget_failures(Session *session);
void report_host_fault(Session *session, HostFault fault);
// Ends the session, because the program needs what we lack.
cudaError_t refuse_program(Session *session, const char *words);
Handler serve_note_failure, serve_forgive, serve_refuse;

// order.c
void clock_raise(Clock *clock, uint32_t stream, uint32_t sequence);
void clock_join(Clock *clock, const uint32_t *other);
bool clock_covers(const uint32_t *clock, const Operation *operation);
// Apart from the host's own work.
bool clock_includes(const uint32_t *clock, const uint32_t *other);
void join_stream(const Session *session, uint32_t stream, Clock *clock);
// What the stream's next operation would follow besides the stream's own clock.
void join_what_precedes(const Session *session, uint32_t stream, Clock *clock);
// Joins that into the stream's clock, and returns it.
const uint32_t *stream_catch_up(Session *session, uint32_t stream);
const Operation *issue_operation(Session *session, uint32_t stream, const char *name);
// The host goes on in a new operation, which follows `clock` too. That may be NULL.
void host_follow(Session *session, const uint32_t *clock);
void host_follow_operation(Session *session, const Operation *operation);
bool host_has_waited_for(const Session *session, const uint32_t *clock);
bool host_has_waited_for_all(const Session *session);

// history.c
// The operation must be one that a clock names, or that is still to finish.
Issued *find_issued(const Session *session, uint32_t sequence);
// Only between two calls of the program's.
void forget_old_operations(Session *session);
void forget_all_operations(Session *session);
// The number for a new stream: a destroyed one's, or one past the last.
uint32_t find_spare_stream(const Session *session, uint32_t flags);

// streams.c
cudaError_t find_stream(Session *session, uint32_t *stream);
void destroy_streams_and_events(Session *session);
Handler serve_create_stream, serve_describe_stream, serve_destroy_stream, serve_wait_for_stream,
    serve_wait_for_device, serve_create_event, serve_destroy_event, serve_record_event,
    serve_follow_event, serve_time_event, serve_wait_for_event, serve_add_callback;

// queue.c
// Takes the work over, gives it an operation, and runs it if it need not wait.
void submit(Session *session, uint32_t stream, Work work);
bool is_unfinished(const Session *session, const uint32_t *clock);
// Runs work until all that the clock names is done, as far as the request's wait mode allows.
cudaError_t await(Session *session, const uint32_t *clock);
// The same, and then the host follows that work.
cudaError_t wait_and_follow(Session *session, const uint32_t *clock);
void print_device_output(Session *session);
// Both, but a query prints nothing.
cudaError_t synchronize(Session *session, const uint32_t *clock);
// Once the host has ended: runs what can still run, or not, and drops the rest.
void close_queue(Session *session, bool runs_on);
Handler serve_poll;

// elapsed.c. Times are in microseconds; the first two return the host's.
double time_issue(Session *session);
double time_record(Session *session, const Operation *record);
void time_wait(Session *session, const uint32_t *clock);
// Call it just before the work begins.
void time_work(Session *session, const Work *work);
double finish_time(const Session *session, const uint32_t *clock);

// launches.c
// Gives the kernel its code. If it uses what we lack, the session ends there.
bool lower_for_launch(Session *session, const Kernel *kernel);
// For the time that the program takes to start, when the simulator has nothing else to do.
void lower_ahead(Session *session);
Handler serve_find_kernel, serve_launch, serve_occupancy;

// children.c
// The work's launch has finished. If there is a descendant left to run, this issues it.
bool take_next_child(Session *session, Work *work, LaunchConfig *next);
void families_free(Work *work);
// Adds the descendants of the finished launches that the clock covers.
void follow_descendants(const Session *session, Clock *clock);

// device_objects.c
// The address of the heap, which this makes if the kernel is the first to need it; or 0.
uint64_t heap_for(Session *session, const Kernel *kernel);
Handler serve_allocate_for, serve_destroy_texture, serve_limit_heap;

// copies.c
void run_copy(Session *session, const Copy *copy, const Operation *operation);
Handler serve_copy, serve_fill;

// routines.c
void run_routine(Session *session, const QueuedRoutine *queued, const Operation *operation);
Handler serve_routine;

// allocations.c
uint64_t memory_left(const Session *session);
// Moves an object to the file that the host can map, `skip` bytes past the start of a page. Returns
// where in the file that page is, or 0.
uint64_t move_to_shared_file(Session *session, Object *object, uint64_t skip);
void release_object(Session *session, Object *object, Site site);
void shared_objects_free(Session *session);
Handler serve_allocate, serve_free, serve_free_later, serve_find_memory, serve_map_memory,
    serve_memory_left, serve_reset;

// mirrors.c
HostRange *find_range(Session *session, uint64_t address);
// The address at which kernels find this byte of the host's; unchanged if there is none.
uint64_t device_address_of(Session *session, uint64_t address);
// Work lies between these two: the first fetches the host's changes, the second returns its own.
void pull_mirrors(Session *session);
void push_mirrors(Session *session);
void unregister_all_memory(Session *session);
Handler serve_register_variable, serve_find_variable, serve_register_memory,
    serve_unregister_memory;

// accesses.c
void read_access_log(Session *session);
// Tells the observers of the access, or of what is wrong with it.
void judge_host_access(Session *session, const HostAccess *access);

#endif
