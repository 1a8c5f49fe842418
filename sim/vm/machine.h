// The simulated GPU: what lasts from one launch to the next.
#ifndef SIM_VM_MACHINE_H
#define SIM_VM_MACHINE_H

#include "sim/estimate/card.h"
#include "sim/vm/memory.h"
#include "sim/vm/observer.h"
#include "sim/vm/undefined.h"

#include <signal.h>

// Who moves next within a block. Each is repeatable.
typedef enum {
    SCHEDULE_LOCKSTEP, // the warps take turns, one source line each
    SCHEDULE_WARP,     // a warp runs until it must wait
    SCHEDULE_THREAD,   // a thread runs until it must wait
    SCHEDULE_RANDOM,   // some lanes of some warp run one line
    SCHEDULE_COUNT,
} Schedule;

extern const char *const SCHEDULE_NAMES[SCHEDULE_COUNT];

enum {
    // Fewer than the card has, so that a grid that fills them all is quick to simulate.
    MULTIPROCESSORS = 8,
    MAX_BLOCK_DEPTH = 64,
    MAX_GRID_HEIGHT = 65535, // and depth
    MAX_CALL_DEPTH = 1000,
    MAX_LOCAL_BYTES = 512 * 1024,
    MAX_PENDING_OUTPUT = 16 << 20,
    // A move is a step. An access counts for more, so that the limit comes after a similar time
    // whatever an endless loop does.
    STEPS_PER_ACCESS = 8,
    DEFAULT_MAX_STEPS = 50 * 1000 * 1000,
};

// The race checker has 17 bits for a site, of which the host gets the last quarter.
enum { FIRST_HOST_SITE = 3 << 15 };

typedef struct {
    unsigned warp_size; // 32 or 64
    Schedule schedule;
    uint64_t seed;
    uint64_t max_steps;     // that a launch may take without a block ending
    bool spares_long_loops; // and more, while a loop is getting nearer its end: see endless.h
} MachineOptions;

// Accesses are by far the commonest event, and few observers listen to them. For each kind of
// memory, this has a bit for each observer that does.
typedef struct {
    uint64_t local, shared, global;
} AccessListeners;

struct Machine {
    const Module *module;
    MachineOptions options;
    Memory memory;
    Origins origins;
    Observer *observers; // stb_ds array, of at most 64
    AccessListeners access_listeners;

    char *output;            // what kernels printed and nobody has taken yet; see append_bytes
    uint64_t output_dropped; // bytes that did not fit in MAX_PENDING_OUTPUT

    bool uses_hip; // the program knows the runtime's calls by HIP's names
    // Set by whoever lets a block run, or skips a launch, without telling the observers. From then
    // on no checker may conclude anything from what it has not seen.
    bool has_unobserved_work;

    const volatile sig_atomic_t *interrupt; // if set and not 0, launch_run returns soon
    double deadline;                        // in monotonic_seconds; 0 for none

    // If set, this is asked before a block starts. It may run that block and more by other means,
    // and add them to launch->blocks_started; then it returns true. See sim/native/sampler.h.
    bool (*take_blocks)(void *sampler, Launch *launch);
    void *sampler;

    // Sites from FIRST_HOST_SITE on are in host code, which only the runtime can look up.
    Place (*find_host_place)(void *context, Site site);
    void *host_context;
};

// NULL if the module's variables do not fit in memory.
Machine *machine_create(const Module *module, MachineOptions options);
void machine_free(Machine *machine);
void machine_observe(Machine *machine, Observer observer);
void machine_drop_observers(Machine *machine);
// Sets the `access` callback of the observer with this context, which must be its own. Each one
// slows every access down, so an observer that seldom has anything to look at listens only then.
void listen_to_accesses(Machine *machine, const void *context,
                        void (*on_access)(void *context, const Access *access));
// Whether it is interrupted, or past its deadline.
bool machine_must_stop(const Machine *machine);
Place machine_place(const Machine *machine, Site site);

// How many blocks of this size are resident at once. Later ones start as earlier ones end.
unsigned resident_block_limit(unsigned threads_per_block);

// Tells every observer that cares: NOTIFY(machine, barrier, block).
#define NOTIFY(machine, event, ...)                                                                \
    for (const Observer *each = (machine)->observers, *end = each ? each + arrlen(each) : each;    \
         each != end; each++)                                                                      \
        if (each->event) each->event(each->context, __VA_ARGS__)

#endif
