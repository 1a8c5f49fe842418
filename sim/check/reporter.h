// What the checkers have in common when they put a mistake into words.
#ifndef SIM_CHECK_REPORTER_H
#define SIM_CHECK_REPORTER_H

#include "sim/check/race/race.h"
#include "sim/finding.h"
#include "sim/inspect/inspect.h"

// A call that failed, and how many findings there were by then.
typedef struct {
    Site site;
    uint32_t sequence; // of the host's operation
    size_t earlier_findings;
    bool is_launch, is_transfer;
} FailedCall;

// The last copy or fill into the start of a buffer.
typedef struct {
    Site site;
    uint64_t size;
} Upload;

// The first arrival at a barrier that a block has not passed yet; see WARPSTEP_CHECK_ROUND.
typedef struct {
    const Block *block;
    uint32_t barriers_passed, round;
    const Instruction *check;
    unsigned thread;
} Arrival;

// A block that has ended, and where its first thread did.
typedef struct {
    const Launch *launch;
    uint64_t index;
    Site site;
} EndedBlock;

typedef struct {
    Machine *machine;
    Findings *findings;
    const Operation *acting; // the launch of the last finding in a kernel
    Array *buffers; // stb_ds array by Object.id: as the last kernel to be given each one knew it
    uint32_t *line_hashes; // stb_ds array by site; 0 until needed
    // Its threads have mixed up their barriers, so some will end early through no further fault.
    const Launch *confused_launch;
    FailedCall *failed_calls; // stb_ds array, in order
    Upload *uploads;          // stb_ds array by Object.id
    Arrival arrival;
    EndedBlock ended;
} Reporter;

// Events on the same lines have the same cause, whatever their columns.
Cause cause_at(Reporter *reporter, FindingKind kind, uint32_t detail, Site site, Site other);

// findings_add for something that a kernel's threads do. A new finding has its context, and what
// the stepper needs.
Finding *report_in_kernel(Reporter *reporter, Cause cause, Severity severity, const Actor *actor,
                          uint64_t count);
// The same for a fault whose cause is its kind and its line. It counts threads.
Finding *report_fault(Reporter *reporter, FindingKind kind, const Fault *fault);
// Adds another thread of the same launch, for the stepper.
void involve_thread(Finding *finding, uint64_t block, unsigned thread);
void involve_cell(Finding *finding, const Object *object, int64_t offset);

// A site is a library's only if no line of the user's leads to it within the kernel: so in the
// kernels of Thrust, but not in a user's functor there, nor in CUB's code in a user's kernel.
bool is_library_site(const Reporter *reporter, Site site);
// For a library's site, the user's call that launched it. `operation` may be NULL.
Site users_site(const Reporter *reporter, Site site, const Operation *operation);

#define LOCATE(reporter, finding, site, ...)                                                       \
    finding_locate(                                                                                \
        finding,                                                                                   \
        machine_place((reporter)->machine, users_site(reporter, site, (reporter)->acting)),        \
        __VA_ARGS__)
void locate_launch(const Reporter *reporter, Finding *finding, const Launch *launch);

static inline const Launch *actor_launch(const Actor *actor) { return actor->warp->block->launch; }
static inline unsigned actor_thread(const Actor *actor) {
    return actor->warp->first_thread + lowest_lane(actor->lanes);
}

// "thread 5", "thread (1,2)"
Label thread_name(const Launch *launch, unsigned thread);
Label actor_name(const Actor *actor);
const char *access_verb(AccessKind kind); // "reads"

// With no launch, a buffer goes by the name that the last kernel had for it.
Array named_array(const Reporter *reporter, const Launch *launch, const Object *object,
                  int64_t offset);
Label cell_name(const Reporter *reporter, const Launch *launch, const Object *object,
                int64_t offset, uint64_t size);

// The checkers. Each watches the machine with the reporter as its context.
Observer names_observer(Reporter *reporter);
Observer memory_observer(Reporter *reporter);
Observer subscript_observer(Reporter *reporter);
Observer pointer_observer(Reporter *reporter);
Observer misuse_observer(Reporter *reporter);
Observer operand_observer(Reporter *reporter);
Observer undefined_observer(Reporter *reporter);
// It listens to accesses only once a kernel needs that, so it has a context of its own.
typedef struct {
    Reporter *reporter;
} AsyncCopies;
Observer async_copy_observer(AsyncCopies *copies);
Observer convergence_observer(Reporter *reporter);
Observer progress_observer(Reporter *reporter);
Observer api_observer(Reporter *reporter);
Observer conclusions_observer(Reporter *reporter); // goes last
RaceListener race_listener(Reporter *reporter);

#endif
