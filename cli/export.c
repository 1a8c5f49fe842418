// warpstep export: a folder that records the program on another machine's GPU.
#include "cli/export.h"
#include "cli/outputs.h"
#include "cli/simulation.h"

#include <errno.h>

static const Option EXPORT_OPTIONS[] = {
    {.name = "output", .letter = 'o', .value = "DIR", .help = "the folder to write (required)"},
    {.name = "trace-only", .help = "write only the simulator's trace; -o names its file"},
    {0},
};

static int export_trace(const Invocation *invocation, const char *path) {
    if (!outputs_are_safe(invocation, (const char *[]){"output", NULL})) return EXIT_USAGE;
    Reference reference;
    int status = simulate_reference(invocation, &reference);
    if (status != 0) return status;
    if (!trace_save(&reference.trace, path))
        status = complain("cannot write %s: %s", path, strerror(errno));
    trace_free(&reference.trace);
    return status;
}

static int export_main(const Invocation *invocation) {
    const char *output = option_text(invocation, "output");
    if (!output || !*output) return complain("export needs -o DIR, the folder to write");
    if (option_given(invocation, "trace-only")) return export_trace(invocation, output);
    int status = export_program(invocation, output);
    if (status == 0)
        printf("Wrote %s. Copy it to a machine with a GPU and run `make` in it.\n"
               "Its README.md explains Colab and Slurm.\n",
               output);
    return status;
}

const Command EXPORT_COMMAND = {
    .name = "export",
    .operands = "FILE... -o DIR [-- ARGS]",
    .fewest_operands = 1,
    .most_operands = ANY_NUMBER,
    .passes_arguments = true,
    .summary = "write a folder that records the program on a real GPU",
    .details = "The folder needs only make, cc and nvcc or hipcc. There, `make build` compiles,\n"
               "and `make` also runs the program and compares it with the simulator.\n",
    .example = "warpstep export scan.cu -o scan-on-gpu",
    .options = {EXPORT_OPTIONS, RECORDING_OPTIONS, SOURCE_OPTIONS},
    .main = export_main,
};
