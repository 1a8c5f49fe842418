// Says what this machine lacks, and how to get it.
#include "cli/simulation.h"
#include "lessons/course/sandbox.h"
#include "sim/files.h"
#include "sim/front/compile/cache.h"
#include "sim/process.h"
#include "sim/resources.h"
#include "sim/toolchain.h"

#include <langinfo.h>
#include <stdio.h>

static const char SAMPLE[] = "#include <vector>\n"
                             "__global__ void answer(int *out) { *out = 42; }\n"
                             "int main() {\n"
                             "    int *out;\n"
                             "    std::vector<int> result(1);\n"
                             "    cudaMalloc(&out, sizeof(int));\n"
                             "    answer<<<1, 1>>>(out);\n"
                             "    cudaMemcpy(&result[0], out, sizeof(int), cudaMemcpyDefault);\n"
                             "    return result[0] != 42;\n"
                             "}\n";

static bool report(bool good, const char *what, const char *detail) {
    printf("  %-8s %-19s %s\n", good ? "ok" : "missing", what, detail);
    return good;
}

// Takes the path, which is NULL if the thing was not found.
static bool report_path(char *path, const char *what, const char *advice) {
    bool good = report(path != NULL, what, path ? path : advice);
    free(path);
    return good;
}

static bool check_program(const char *command, const char *advice) {
    return report_path(find_program(command), path_name(command), advice);
}

static bool check_tool(const char *command, const char *install_command) {
    return check_program(command, *TOOLCHAIN ? "install warpstep again" : install_command);
}

static bool run_sample(const Program *program) {
    MachineOptions options = {.warp_size = 32, .max_steps = DEFAULT_MAX_STEPS};
    Machine *machine = machine_create(program->module, options);
    if (!machine) return report(false, "a trial program", "there is not enough memory");
    Session *session = session_run(machine, &(SessionOptions){.program = program});
    const SessionOutcome *outcome = session_outcome(session);
    char *ending = describe_ending(machine, outcome);
    bool good = outcome->end == SESSION_EXITED && !outcome->status;
    const char *verdict = good ? "compiles and runs" : "gave the wrong answer";
    report(good, "a trial program", ending ? ending : verdict);
    free(ending);
    machine_free(machine);
    session_free(session);
    return good;
}

static bool check_sample(void) {
    char *folder = make_temporary_folder(NULL);
    if (!folder) return report(false, "a temporary folder", "set TMPDIR to one that you can write");
    char *path = format_text("%s/trial.cu", folder), *error = NULL;
    write_file(path, SAMPLE, strlen(SAMPLE));
    CompileOptions options = {
        .sources = &(const char *){path}, .source_count = 1, .interrupt = catch_interrupts()};
    Program *program = program_compile(&options, &error);
    bool good = program && run_sample(program);
    if (error) {
        report(false, "a trial program", "does not compile");
        printf("%s", error);
        if (!*TOOLCHAIN && strstr(error, "file not found"))
            puts("clang needs the C++ library of the newest gcc here: sudo apt-get install "
                 "\"libstdc++-$(ls /usr/lib/gcc/*-linux-gnu | sort -n | tail -n 1)-dev\"");
    }
    program_free(program);
    remove_tree(folder);
    free(error);
    free(path);
    free(folder);
    return good;
}

static bool check_essentials(void) {
    puts("To simulate:");
    bool good = check_tool(clang_command(), CLANG_INSTALL_COMMAND);
    good &= check_tool(LINKER_COMMAND, "sudo apt-get install gcc");
    good &= check_tool(OBJCOPY_COMMAND, "sudo apt-get install binutils");
    good &= check_tool(SYMBOLIZER_COMMAND, "sudo apt-get install llvm-19");
    good &= report_path(resource_path("sim/include"), "headers", "install warpstep again");
    good &= report_path(resource_path("lessons"), "lessons", "install warpstep again");
    return good && check_sample();
}

static void check_comforts(void) {
    puts("For speed and looks:");
    Cache *cache = cache_open(NULL);
    report_path(cache_is_lasting(cache) ? cache_default_folder() : NULL, "cache",
                "every run compiles afresh; set WARPSTEP_CACHE to a folder");
    cache_close(cache);
    bool utf8 = !strcmp(nl_langinfo(CODESET), "UTF-8");
    report(utf8, "UTF-8 locale", utf8 ? "" : "the stepper draws in ASCII; export LANG=C.UTF-8");
}

static bool check_sandbox(void) {
    puts("To grade:");
    if (!check_tool(BUBBLEWRAP_COMMAND, "sudo apt-get install bubblewrap")) return false;
    char *failure = sandbox_try(catch_interrupts());
    if (!failure) return report(true, "the sandbox", "starts");
    char *cure = sandbox_cure(failure);
    failure[strcspn(failure, "\n")] = '\0';
    report(false, "the sandbox", failure);
    if (cure) printf("%s", cure);
    free(cure);
    free(failure);
    return false;
}

static void check_toolkits(void) {
    puts("To run on a GPU (either will do; `warpstep export` needs neither):");
    check_program("nvcc", "part of NVIDIA's CUDA toolkit");
    check_program("hipcc", "part of AMD's ROCm");
}

static int doctor(const Invocation *invocation) {
    if (option_given(invocation, "sandbox")) return check_sandbox() ? EXIT_SUCCESS : EXIT_FAILURE;
    bool ready = check_essentials();
    check_comforts();
    check_sandbox();
    check_toolkits();
    puts(ready ? "\nwarpstep is ready." : "\nwarpstep cannot simulate yet: see the first list.");
    return ready ? EXIT_SUCCESS : EXIT_FAILURE;
}

static const Option OPTIONS[] = {
    {"sandbox", .help = "try only the sandbox of `grade`, and exit with 1 if it fails"},
    {0},
};

const Command DOCTOR_COMMAND = {
    .name = "doctor",
    .summary = "say what this machine lacks, and how to get it",
    .details = "The exit status is 1 if programs cannot be simulated.\n",
    .example = "warpstep doctor",
    .options = {OPTIONS},
    .main = doctor,
};
