// The options of big runs, and the report of how much of one was checked.
#ifndef CLI_SAMPLING_H
#define CLI_SAMPLING_H

#include "cli/command.h"
#include "sim/native/sampler.h"

#include <jansson.h>

// --check-all, --check-budget, --cores
extern const Option SAMPLING_OPTIONS[];

SamplerOptions sampler_options(const Invocation *invocation, const MachineOptions *machine,
                               const Findings *findings);

// One line on standard error, unless every block was checked.
void print_coverage(Coverage coverage);
json_t *coverage_as_json(Coverage coverage);

#endif
