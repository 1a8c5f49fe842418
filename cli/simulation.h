// What the commands that simulate a program have in common.
#ifndef CLI_SIMULATION_H
#define CLI_SIMULATION_H

#include "cli/command.h"
#include "cli/progress.h"
#include "sim/check/checks.h"
#include "sim/check/costs.h"
#include "sim/native/sampler.h"
#include "sim/replay/tracer.h"
#include "sim/runtime/session.h"

// -D, -I, --warp-size
extern const Option SOURCE_OPTIONS[];
// --schedule, --seed, --no-checks, --costs, --trace, --json, --max-steps and the other limits
extern const Option SIMULATION_OPTIONS[];

// Compiles the operands. Prints warnings and errors; NULL means exit with EXIT_USAGE.
Program *compile_invocation(const Invocation *invocation, bool keep_all_variables);

MachineOptions machine_options(const Invocation *invocation);
CheckLevel check_level(const Invocation *invocation);
CompileOptions compile_options(const Invocation *invocation);
void compile_options_free(CompileOptions options);
// The program's argv, as an stb_ds array that ends in NULL.
const char **program_arguments(const Invocation *invocation);

// One run of the program that a command line names. It must not be moved once it is open.
typedef struct {
    const Invocation *invocation;
    Program *program;
    Machine *machine;
    Findings findings;
    Checks *checks;
    Costs *costs;   // NULL without --costs
    Tracer *tracer; // NULL without --trace
    struct trace trace;
    Sampler *sampler; // NULL for a command that always checks everything
    ProgressLine *progress;
    const char **arguments;
    SessionOptions options;
    Session *session;
} Simulation;

// Compiles, and sets up a machine with what the options ask for. Until it runs, the caller may add
// observers and change `options`. False, after a complaint, means exit with EXIT_USAGE.
bool simulation_open(Simulation *simulation, const Invocation *invocation, bool keep_all_variables);
void simulation_run(Simulation *simulation);
// The same, but past a budget only a sample is checked, and a terminal shows progress.
void simulation_run_big(Simulation *simulation);
// Prints findings, costs and how the program ended to standard error, and writes --json and
// --trace. Returns the exit status.
int simulation_report(Simulation *simulation);
// Also after a failure to open.
void simulation_close(Simulation *simulation);

// Parts of the above, for a command that compiles and runs the program by other means.
bool simulation_read_options(Simulation *simulation, const Invocation *invocation);
void simulation_attach_reporters(Simulation *simulation, Machine *machine); // --costs and --trace
int simulation_report_run(Simulation *simulation, const Machine *machine,
                          const SessionOutcome *outcome, const Findings *findings);

#endif
