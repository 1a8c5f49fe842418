// Hints: legal programs that probably do not do what was meant. Each file here is an observer.
//
// A hint is a guess, so it must be cheap and rare. Those that follow memory word by word watch only
// the first ACCESS_BUDGET accesses of a program, and say nothing if there were more.
#ifndef SIM_CHECK_HINTS_HINTS_H
#define SIM_CHECK_HINTS_HINTS_H

#include "sim/check/reporter.h"

enum { ACCESS_BUDGET = 200 * 1000 };

typedef struct Hints Hints;

Hints *hints_attach(Machine *machine, Reporter *reporter);
// Once the machine has sent its last event. They may be NULL.
void hints_free(Hints *hints);

typedef struct Unread Unread;
typedef struct Trees Trees;
typedef struct Neighbours Neighbours;
typedef struct NotFinite NotFinite;
typedef struct Rounding Rounding;
typedef struct Buffers Buffers;

// Each of these makes its observer's state and attaches it. The state is freed after the last
// event.
Unread *watch_unread(Machine *machine, Reporter *reporter);
Trees *watch_trees(Machine *machine, Reporter *reporter);
Neighbours *watch_neighbours(Machine *machine, Reporter *reporter);
NotFinite *watch_not_finite(Machine *machine, Reporter *reporter);
Rounding *watch_rounding(Machine *machine, Reporter *reporter);
Buffers *watch_buffers(Machine *machine, Reporter *reporter);

void unread_free(Unread *unread);
void trees_free(Trees *trees);
void neighbours_free(Neighbours *neighbours);
void not_finite_free(NotFinite *watch);
void rounding_free(Rounding *rounding);
void buffers_free(Buffers *buffers);

// A new hint about a line, counted once; NULL if that line has one of this kind already.
static inline Finding *add_hint(Reporter *reporter, FindingKind kind, Site site) {
    Finding *hint =
        findings_add(reporter->findings, cause_at(reporter, kind, 0, site, 0), SEVERITY_HINT, 0);
    if (hint) hint->count = 1;
    return hint;
}

#endif
