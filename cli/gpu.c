// warpstep gpu: export, build, run and diff, on this machine's GPU.
#include "cli/export.h"
#include "cli/simulation.h"
#include "sim/files.h"
#include "sim/process.h"
#include "sim/resources.h"

#include <errno.h>
#include <unistd.h>

static const Option GPU_OPTIONS[] = {
    {.name = "output", .letter = 'o', .value = "DIR", .help = "keep the export and both traces"},
    {.name = "time-limit",
     .value = "SECONDS",
     .help = "stop the program on the GPU after this long (60)",
     .smallest = 1,
     .largest = 86400},
    {.name = "all", .help = "print every row in full"},
    {0},
};

// `gpu_folder` is the installed gpu/, or an export's copy of it.
static int run_record_script(const char *gpu_folder, const char *goal) {
    char *script = format_text("%s/scripts/record.sh", gpu_folder);
    int status = process_wait(
        process_start((const char *[]){"bash", "--", script, goal, NULL}, (Streams){0}));
    free(script);
    return status < 0 ? complain("cannot run bash: %s", strerror(errno)) : status;
}

static int check_for_gpu(void) {
    char *installed = resource_path("gpu");
    int status = installed ? run_record_script(installed, "check")
                           : complain("gpu/ is missing from this installation of warpstep");
    free(installed);
    return status;
}

static int record_in(const Invocation *invocation, const char *folder) {
    int status = export_program(invocation, folder);
    if (status != 0) return status;
    const char *time_limit = option_text(invocation, "time-limit");
    if (time_limit) setenv("TIME_LIMIT", time_limit, 1);
    if (option_given(invocation, "all")) setenv("ALL_ROWS", "1", 1);
    char *gpu_folder = format_text("%s/gpu", folder);
    status = run_record_script(gpu_folder, "run");
    free(gpu_folder);
    return status;
}

static int gpu_main(const Invocation *invocation) {
    for (size_t i = 0; i < arrlenu(invocation->operands); i++)
        if (access(invocation->operands[i], R_OK) != 0)
            return complain("cannot read %s: %s", invocation->operands[i], strerror(errno));
    int status = check_for_gpu();
    if (status != 0) return status;
    const char *kept = option_text(invocation, "output");
    if (kept && *kept) return record_in(invocation, kept);

    catch_interrupts();
    char *folder = make_temporary_folder(NULL);
    if (!folder) return complain("cannot make a temporary folder: %s", strerror(errno));
    status = record_in(invocation, folder);
    remove_tree(folder);
    free(folder);
    return status;
}

const Command GPU_COMMAND = {
    .name = "gpu",
    .operands = "FILE... [-- ARGS]",
    .fewest_operands = 1,
    .most_operands = ANY_NUMBER,
    .passes_arguments = true,
    .summary = "run the program on this machine's GPU and compare it with the simulator",
    .details = "Needs a GPU, and nvcc or hipcc; without them, see `warpstep export`.\n"
               "Exit status: 0 for a match, 1 for a difference, 2 if nothing could be compared.\n",
    .example = "warpstep gpu scan.cu",
    .options = {GPU_OPTIONS, RECORDING_OPTIONS, SOURCE_OPTIONS},
    .main = gpu_main,
};
