// `with` and `toolkit`: our toolkit, for a build system that looks for NVIDIA's or AMD's.
#include "cli/command.h"
#include "cli/nvcc.h"
#include "sim/resources.h"
#include "sim/toolchain.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

enum { EXIT_NOT_FOUND = 127 };

static char *find_toolkit(void) {
    char *toolkit = resource_path("toolkit");
    if (!toolkit) complain("its toolkit, in lib/warpstep, is missing; install it again");
    return toolkit;
}

static int print_toolkit(const Invocation *invocation) {
    (void)invocation;
    char *toolkit = find_toolkit();
    if (!toolkit) return EXIT_USAGE;
    puts(toolkit);
    free(toolkit);
    return EXIT_SUCCESS;
}

static void set_path(const char *name, const char *toolkit, const char *inner, bool is_list) {
    const char *old = is_list ? getenv(name) : NULL;
    char *value = format_text("%s%s%s%s", toolkit, inner, old && *old ? ":" : "", old ? old : "");
    setenv(name, value, true);
    free(value);
}

// A variable in MAKEFLAGS counts as given on make's command line, so it also prevails over a
// Makefile's own `CUDA_PATH = /usr/local/cuda`.
static void override_in_make(const char *name, const char *value) {
    const char *old = getenv("MAKEFLAGS");
    char *flags = NULL;
    append_text(&flags, "%s %s=", old ? old : "", name);
    for (; *value; value++)
        append_text(&flags, "%s%c", strchr(" \t\\", *value) ? "\\" : "", *value);
    setenv("MAKEFLAGS", flags, true);
    arrfree(flags);
}

static void announce_toolkit(const char *toolkit) {
    static const char *const ROOTS[] = {"CUDA_HOME", "CUDA_PATH",         "CUDA_ROOT", "CUDA_DIR",
                                        "ROCM_PATH", "CUDA_INSTALL_PATH", "HIP_PATH"};
    for (size_t i = 0; i < COUNT_OF(ROOTS); i++) {
        set_path(ROOTS[i], toolkit, "", false);
        override_in_make(ROOTS[i], toolkit);
    }
    set_path("CUDAToolkit_ROOT", toolkit, "", false);
    set_path("CUDA_BIN_PATH", toolkit, "", false);
    set_path("CUDACXX", toolkit, "/bin/nvcc", false);
    // A build file's g++ must have the C++ library that our nvcc compiles against.
    if (*TOOLCHAIN) set_path("PATH", TOOLCHAIN, "/bin", true);
    set_path("PATH", toolkit, "/bin", true);
    // So that g++ finds cuda_runtime.h and -lcudart, as it does where a toolkit lies in /usr.
    set_path("CPATH", toolkit, "/include", true);
    set_path("LIBRARY_PATH", toolkit, "/../search/lib", true);
}

static int run_with_toolkit(const Invocation *invocation) {
    char *toolkit = find_toolkit();
    if (!toolkit) return EXIT_USAGE;
    announce_toolkit(toolkit);
    free(toolkit);
    if (option_given(invocation, "warp-size"))
        setenv(WARP_SIZE_VARIABLE, option_text(invocation, "warp-size"), true);

    const char **words = NULL;
    for (size_t i = 0; i < arrlenu(invocation->operands); i++)
        arrput(words, invocation->operands[i]);
    arrput(words, NULL);
    execvp(invocation->operands[0], (char *const *)words);
    complain("cannot run %s: %s", invocation->operands[0], strerror(errno));
    arrfree(words);
    return EXIT_NOT_FOUND;
}

static const Option WITH_OPTIONS[] = {
    {"warp-size", 0, "32|64", .help = "lanes in a warp of what is built (default 32)"},
    {0},
};

const Command WITH_COMMAND = {
    .name = "with",
    .operands = "COMMAND...",
    .fewest_operands = 1,
    .most_operands = ANY_NUMBER,
    .operands_are_command = true,
    .summary = "run make, cmake or a shell with warpstep as its nvcc and hipcc",
    .details = "A program that is built in this way runs alone, on the simulator and with every\n"
               "check on. It takes the options of `run` from WARPSTEP_OPTIONS. `run`, `step` and\n"
               "`show` take it in place of its sources.\n",
    .example = "warpstep with make",
    .options = {WITH_OPTIONS},
    .main = run_with_toolkit,
};

const Command TOOLKIT_COMMAND = {
    .name = "toolkit",
    .summary = "print the folder of warpstep's nvcc, hipcc, headers and libraries",
    .details = "It has bin/, include/ and lib64/, as a CUDA toolkit has.\n",
    .example = "warpstep toolkit",
    .main = print_toolkit,
};
