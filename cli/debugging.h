// What the commands that open the debugger on a program have in common.
#ifndef CLI_DEBUGGING_H
#define CLI_DEBUGGING_H

#include "cli/screen.h"
#include "cli/simulation.h"
#include "debugger/debugger.h"

// It must not be moved once it is open.
typedef struct {
    Simulation simulation; // of the first run, which is the one that is reported
    CompileOptions compile;
    SamplerOptions sampling;
    bool has_run;
    Display display;
} Debugging;

// Compiles and records; of a big run, perhaps only a sample of its blocks. NULL, after a complaint,
// means exit with EXIT_USAGE.
Debugger *debugging_open(Debugging *debugging, const Invocation *invocation, bool may_sample);
// Complains and returns false if there is no such place.
bool debugging_go_to(Debugging *debugging, Debugger *debugger, const char *place);
// Prints the findings and writes the reports, as `run` would. Returns the exit status.
int debugging_report(Debugging *debugging, const Debugger *debugger);
// Close the debugger first. Call it after a failure to open too.
void debugging_close(Debugging *debugging);

#endif
