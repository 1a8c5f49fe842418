// All the checkers, as one thing to attach to a machine. Each is an observer in its own file.
#ifndef SIM_CHECK_CHECKS_H
#define SIM_CHECK_CHECKS_H

#include "sim/finding.h"
#include "sim/vm/machine.h"

typedef struct Checks Checks;

typedef enum {
    CHECK_EVERYTHING,
    CHECK_AND_HINT,
    CHECK_ONLY_FATAL, // --no-checks: what ends a launch or the program is still explained
} CheckLevel;

// Call it before the machine's first operation. The findings are the caller's.
Checks *checks_attach(Machine *machine, Findings *findings, CheckLevel level);
// Once the machine has sent its last event.
void checks_free(Checks *checks);

#endif
