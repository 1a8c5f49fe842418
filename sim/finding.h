// What is wrong with a program, as data. Checkers make findings; cli/ and tui/ draw them.
#ifndef SIM_FINDING_H
#define SIM_FINDING_H

#include "sim/bytecode.h"

#define FINDING_KINDS(X)                                                                           \
    X(RACE, "race")                                                                                \
    X(UNINITIALIZED, "uninitialized")                                                              \
    X(OUT_OF_BOUNDS, "out-of-bounds")                                                              \
    X(USE_AFTER_FREE, "use-after-free")                                                            \
    X(MISALIGNED, "misaligned")                                                                    \
    X(HOST_POINTER, "host-pointer")                                                                \
    X(DEVICE_POINTER, "device-pointer")                                                            \
    X(BARRIER_DIVERGENCE, "barrier-divergence")                                                    \
    X(WARP_MASK, "warp-mask")                                                                      \
    X(DEADLOCK, "deadlock")                                                                        \
    X(STEP_LIMIT, "step-limit")                                                                    \
    X(API_ERROR, "api-error")                                                                      \
    X(UNSYNCHRONIZED_HOST_ACCESS, "unsynchronized-host-access")                                    \
    X(ASSERT, "assert")                                                                            \
    X(STACK_OVERFLOW, "stack-overflow")                                                            \
    X(ALIASED_SHARED, "aliased-shared")                                                            \
    X(PORTABILITY, "portability")                                                                  \
    /* These are hints. */                                                                         \
    X(UNREAD, "unread")                                                                            \
    X(OVERLAP, "overlap")                                                                          \
    X(FILL_VALUE, "fill-value")                                                                    \
    X(NOT_FINITE, "not-finite")                                                                    \
    X(ROUNDING, "rounding")                                                                        \
    X(LEAK, "leak")

typedef enum {
#define X(name, text) FINDING_##name,
    FINDING_KINDS(X)
#undef X
        FINDING_KIND_COUNT
} FindingKind;

extern const char *const FINDING_KIND_NAMES[FINDING_KIND_COUNT];
// False if there is no such kind.
bool finding_kind_named(const char *name, FindingKind *kind);

// A hint is for a legal program that probably does not do what was meant.
typedef enum { SEVERITY_ERROR, SEVERITY_WARNING, SEVERITY_HINT } Severity;
extern const char *const SEVERITY_NAMES[3];

typedef struct {
    char *file;
    int line, column; // the column counts bytes from 1; 0 if unknown
    char *label;      // "read by thread 2"
} Location;

typedef struct {
    uint64_t block;
    uint32_t thread;
} FindingThread;

// Everything but `count` describes the first time that it happened. A finding owns its text, so it
// may outlive the machine.
typedef struct {
    FindingKind kind;
    Severity severity;
    char *message;
    char *context;       // "block 0, offset = 1"; may be NULL, like the note and the help
    Location *locations; // stb_ds array. The first is where it happened; the rest led to it
    char *note, *help;
    uint64_t count;
    const char *counted; // what `count` counts, as a literal: "pairs of accesses"

    // Of one that was discovered late: how many findings came before what it reports, plus 1.
    size_t true_position;
    bool causes_races; // races on its line are its symptoms

    // For the stepper. The launch's operation (Operation.sequence), or 0 if the host is at fault.
    uint32_t operation;
    uint64_t move; // what the launch's `moves` was as it happened
    unsigned thread_count;
    FindingThread threads[2]; // of that launch
    bool has_cell;
    uint32_t object; // Object.id
    int64_t offset;
} Finding;

// Two events with the same cause are one finding.
typedef struct {
    uint32_t kind;   // FindingKind
    uint32_t detail; // whatever else tells causes apart
    Site site, other_site;
} Cause;

enum { MAX_FINDINGS = 100, MAX_HINTS = 3 };

// Starts as {0}.
typedef struct {
    // stb_ds arrays, in order of discovery until the program ends; see sim/check/conclusions.c.
    Finding *list, *hints;
    struct {
        Cause key;
        size_t value; // an index; a cause makes either hints or findings, never both
    } *by_cause;
    ptrdiff_t last_cause;
    bool overflowed; // there were more than MAX_FINDINGS causes
    bool lost_error; // and one of those left out was an error
} Findings;

// Counts `count` events. If their cause is new, returns a finding for the caller to fill in, good
// until the next call; otherwise NULL.
Finding *findings_add(Findings *findings, Cause cause, Severity severity, uint64_t count);
// Adds a location, unless the place is unknown.
PRINTF_LIKE(3, 4) void finding_locate(Finding *finding, Place place, const char *label, ...);

// Removes one from the list or the hints. No more can be added after that.
void findings_drop(Finding **list, size_t index);

size_t findings_count(const Findings *findings, Severity severity);
bool findings_have_error(const Findings *findings);
void findings_free(Findings *findings);

#endif
