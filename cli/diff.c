// warpstep diff: compares two traces.
#include "gpu/trace/diff.h"
#include "cli/command.h"

static const Option DIFF_OPTIONS[] = {
    {.name = "all", .help = "print every row in full"},
    {0},
};

static int diff_main(const Invocation *invocation) {
    return trace_diff_files(invocation->operands[0], invocation->operands[1],
                            option_given(invocation, "all"), stdout, stderr);
}

const Command DIFF_COMMAND = {
    .name = "diff",
    .operands = "TRACE TRACE",
    .fewest_operands = 2,
    .most_operands = 2,
    .summary = "compare two traces and name the first difference",
    .details = "Traces come from --trace, or from `make` in an exported folder.\n"
               "Exit status: 0 for a match, 1 for a difference, 2 for a trace that is refused.\n",
    .example = "warpstep diff simulator.trace hardware.trace",
    .options = {DIFF_OPTIONS},
    .main = diff_main,
};
