// Lets a big program finish: once the checkers have had their budget of steps, they see only a
// sample of each launch's blocks. The others run as native code on all cores, or not at all if the
// launch is an exact repeat. docs/big-runs.md has the rules.
#ifndef SIM_NATIVE_SAMPLER_H
#define SIM_NATIVE_SAMPLER_H

#include "sim/finding.h"
#include "sim/vm/launch.h"

enum { DEFAULT_CHECK_BUDGET = 4 * 1000 * 1000 };

typedef struct {
    uint64_t budget; // steps; with 0, there is not even a sample
    unsigned cores;  // 0 for all
    // After a race, results depend on the order of the blocks, so they keep to one core.
    const Findings *findings;
} SamplerOptions;

typedef struct {
    uint64_t launches, blocks;
    uint64_t sampled_launches;  // in which some block was not checked
    uint64_t repeated_launches; // those of them whose other blocks did not need to run
    uint64_t unchecked_blocks;
    uint64_t native_blocks; // those of them that ran as native code
} Coverage;

typedef struct Sampler Sampler;

// The budget NO_SAMPLING only counts. The machine's schedule must otherwise be lockstep.
#define NO_SAMPLING UINT64_MAX
Sampler *sampler_attach(Machine *machine, SamplerOptions options);
Coverage sampler_coverage(const Sampler *sampler);
void sampler_free(Sampler *sampler);

#endif
