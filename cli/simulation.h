// What the commands that simulate a program have in common.
#ifndef CLI_SIMULATION_H
#define CLI_SIMULATION_H

#include "cli/command.h"
#include "sim/front/compile.h"
#include "sim/vm/machine.h"

// -D, -I, --warp-size
extern const Option SOURCE_OPTIONS[];
// --schedule, --seed, --no-checks, --costs, --trace, --json, --max-steps and the other limits
extern const Option SIMULATION_OPTIONS[];

// Compiles the operands. Prints warnings and errors; NULL means exit with EXIT_USAGE.
Program *compile_invocation(const Invocation *invocation, bool keep_all_variables);

MachineOptions machine_options(const Invocation *invocation);

#endif
