#include "cli/sampling.h"

#include <inttypes.h>

const Option SAMPLING_OPTIONS[] = {
    {"check-all", .help = "check every block, however long that takes"},
    {"check-budget", 0, "N", "steps before blocks are only sampled (default 4000000)", 0,
     UINT64_MAX - 1},
    {"cores", 0, "N", "cores for the blocks outside the sample (default: all)", 1, 1024},
    {0},
};

SamplerOptions sampler_options(const Invocation *invocation, const MachineOptions *machine,
                               const Findings *findings) {
    // Counts and traces are of all blocks, and another schedule is chosen to look for mistakes.
    bool checks_all = option_given(invocation, "check-all") || option_given(invocation, "costs") ||
                      option_given(invocation, "trace") || machine->schedule != SCHEDULE_LOCKSTEP;
    return (SamplerOptions){
        checks_all ? NO_SAMPLING : option_number(invocation, "check-budget", DEFAULT_CHECK_BUDGET),
        (unsigned)option_number(invocation, "cores", 0), findings};
}

void print_coverage(Coverage coverage) {
    if (!coverage.unchecked_blocks) return;
    complain("checked %" PRIu64 " of %" PRIu64 " blocks in full, and the rest for bad addresses "
             "but not for races or undefined values (--check-all checks them all)",
             coverage.blocks - coverage.unchecked_blocks, coverage.blocks);
}

json_t *coverage_as_json(Coverage coverage) {
    return json_pack("{sb sI sI sI sI sI sI}", "complete", !coverage.unchecked_blocks, "blocks",
                     (json_int_t)coverage.blocks, "checked_blocks",
                     (json_int_t)(coverage.blocks - coverage.unchecked_blocks), "native_blocks",
                     (json_int_t)coverage.native_blocks, "launches", (json_int_t)coverage.launches,
                     "sampled_launches", (json_int_t)coverage.sampled_launches, "repeated_launches",
                     (json_int_t)coverage.repeated_launches);
}
