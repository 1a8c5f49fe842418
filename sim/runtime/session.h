// One run of a compiled program. Its host code runs natively in a child process and calls on us
// for everything that concerns the device, which is the caller's Machine.
#ifndef SIM_RUNTIME_SESSION_H
#define SIM_RUNTIME_SESSION_H

#include "sim/front/compile.h"
#include "sim/vm/launch.h"

typedef struct Session Session;
typedef struct Estimator Estimator;

// For a recorder. Any callback may be NULL.
typedef struct {
    void *context;
    // The host has issued a valid launch. It may have to wait for earlier work, or never start.
    void (*launch_issued)(void *context, const LaunchConfig *config);
    void (*launch_created)(void *context, Launch *launch);
    // Each turn of a launch, its first too, lies between these two. Nobody else changes memory
    // during a turn; between turns, whoever may have has raised Object.version.
    void (*turn_begin)(void *context, Launch *launch);
    void (*turn_end)(void *context, Launch *launch);
    // Called in place of launch_run, to take checkpoints or show progress. It may stop early.
    LaunchState (*run)(void *context, Launch *launch, uint64_t until);
    // It has finished or failed, or the session is over. It is freed next.
    void (*launch_ended)(void *context, Launch *launch);
    // Captured output, before any launch that the program issued after printing it.
    void (*output)(void *context, const char *bytes, size_t size);
    // The device uses managed, pinned and registered memory only between these two.
    void (*device_takes_memory)(void *context);
    void (*host_takes_memory)(void *context);
} SessionHooks;

#define DEFAULT_MAX_MEMORY ((uint64_t)4 << 30)
enum { DEFAULT_MAX_THREADS = 1 << 28, DEFAULT_MAX_OUTPUT = 1 << 20, DEFAULT_PATIENCE_MS = 3000 };

// A limit of 0 stands for its default, if it has one above, and otherwise for none.
typedef struct {
    const Program *program;       // the machine was made from its module
    const char *const *arguments; // argv, from the program's name to a NULL; may be NULL
    bool no_input;                // standard input is empty instead of ours
    bool capture_output;          // standard output and error go to the outcome instead of ours
    size_t max_output;
    // Any of these may be NULL. The program starts in the folder, and the files there are its
    // standard input and error.
    const char *folder, *input_file, *errors_file;

    double max_seconds;        // by the clock, kernels included
    unsigned max_host_seconds; // of processor time in host code
    uint64_t max_host_memory;  // of the child's address space
    uint64_t max_memory;       // of device, managed and pinned allocations together
    uint64_t max_threads;      // in one launch
    unsigned patience_ms;      // how long the host may poll for what nobody is left to write

    // Report the host's use of managed and pinned memory even when it has waited for all work.
    bool report_all_accesses;
    // Estimate the time of every launch, even if the program makes no event that could tell it.
    bool wants_estimates;
    bool optimises_host; // by running clang on its hot loops
    SessionHooks hooks;
} SessionOptions;

typedef enum {
    SESSION_EXITED,      // with `status`
    SESSION_CRASHED,     // by `signal`, at `site` if that is known
    SESSION_STOPPED,     // it could not go on after a host fault
    SESSION_TIMED_OUT,   // max_seconds or max_host_seconds
    SESSION_INTERRUPTED, // by Machine.interrupt
    SESSION_NOT_STARTED, // `status` is an errno
    SESSION_REFUSED,     // it launched a kernel that we cannot run: see `refusal`
} SessionEnd;

typedef struct {
    SessionEnd end;
    int status, signal;
    Site site;
    // If it timed out or was interrupted: the kernel that was running, or NULL for host code.
    const Kernel *kernel;
    uint64_t blocks_done, blocks;
    const char *refusal;        // see module_refusal
    uint64_t launches;          // that the device accepted
    uint64_t unfinished;        // of those, still waiting when the program ended
    uint64_t routines;          // calls of cuBLAS and cuRAND, which have kernels of their own
    const char *output;         // if captured; ends in a NUL
    size_t output_size;         // at most max_output
    uint64_t output_dropped;    // what went past that
    uint64_t unprinted;         // bytes from kernels that no synchronising call came to fetch
    const Estimator *estimator; // knows the launches that were estimated; may be NULL
    bool gave_estimate;         // to the program, as the time between events
    bool timed_simulator;       // the program read its own clock before and after a launch
} SessionOutcome;

// Runs the program to its end and leaves no process behind. The session owns the operations, the
// host's sites and the storage of managed memory: keep it, and the program, for as long as the
// machine or an observer is in use. It may be freed before or after the machine.
Session *session_run(Machine *machine, const SessionOptions *options);
const SessionOutcome *session_outcome(const Session *session);
void session_free(Session *session);

// A line on how the program ended, which the caller frees; NULL if there is nothing to say.
char *describe_ending(const Machine *machine, const SessionOutcome *outcome);

#endif
