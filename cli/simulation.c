#include "cli/simulation.h"

#include "cli/findings.h"

#include <errno.h>
#include <inttypes.h>

enum { EXIT_TIMED_OUT = 124, EXIT_BY_SIGNAL = 128, MIB = 1 << 20 };

const Option SOURCE_OPTIONS[] = {
    {"define", 'D', "NAME[=VALUE]", .help = "define a macro"},
    {"include", 'I', "DIR", .help = "look for headers in DIR too"},
    {"warp-size", 0, "32|64", .help = "lanes in a warp (default 32)"},
    {0},
};

const Option SIMULATION_OPTIONS[] = {
    {"schedule", 0, "lockstep|warp|thread|random", .help = "who moves next (default lockstep)"},
    {"seed", 0, "N", "seed of the random schedule (default 1)", 0, UINT64_MAX},
    {"no-checks", .help = "report only what stops a kernel or the program"},
    {"costs", .help = "count bank conflicts, sectors and more for each line"},
    {"trace", 0, "FILE", .help = "write a trace, to compare with a GPU's"},
    {"json", 0, "FILE", .help = "write the findings as JSON"},
    {"max-steps", 0, "N", "steps that one block may take (default 50000000)", 1, UINT64_MAX},
    {"max-threads", 0, "N", "threads in one launch (default 268435456)", 1, UINT64_MAX},
    {"max-memory", 0, "MIB", "memory that the device has (default 4096)", 1, 1 << 24},
    {"max-seconds", 0, "N", "stop the program after N seconds (default: never)", 1, UINT32_MAX},
    {0},
};

static unsigned warp_size(const Invocation *invocation) {
    return option_number(invocation, "warp-size", 32);
}

Program *compile_invocation(const Invocation *invocation, bool keep_all_variables) {
    const char **defines = option_texts(invocation, "define");
    const char **folders = option_texts(invocation, "include");
    CompileOptions options = {.sources = invocation->operands,
                              .source_count = arrlenu(invocation->operands),
                              .defines = defines,
                              .define_count = arrlenu(defines),
                              .include_folders = folders,
                              .include_folder_count = arrlenu(folders),
                              .warp_size = warp_size(invocation),
                              .keep_all_variables = keep_all_variables,
                              .interrupt = catch_interrupts()};
    char *error = NULL;
    Program *program = program_compile(&options, &error);
    if (!*options.interrupt) (void)fputs(program ? program->warnings : error, stderr);
    free(error);
    arrfree(defines);
    arrfree(folders);
    return program;
}

MachineOptions machine_options(const Invocation *invocation) {
    MachineOptions options = {
        .warp_size = warp_size(invocation),
        .seed = option_number(invocation, "seed", 1),
        .max_steps = option_number(invocation, "max-steps", DEFAULT_MAX_STEPS),
    };
    const char *name = option_text(invocation, "schedule");
    for (Schedule each = 0; name && each < SCHEDULE_COUNT; each++)
        if (!strcmp(name, SCHEDULE_NAMES[each])) options.schedule = each;
    return options;
}

// `--json scan.cu` and `--trace a.cu b.cu` are easy slips, and must not cost a source file.
static bool outputs_are_safe(const Invocation *invocation) {
    static const char *const OUTPUTS[] = {"json", "trace"};
    for (size_t i = 0; i < COUNT_OF(OUTPUTS); i++) {
        const char *path = option_text(invocation, OUTPUTS[i]);
        if (path && is_source_name(path))
            return !complain("--%s would overwrite the source file %s", OUTPUTS[i], path);
    }
    return true;
}

bool simulation_open(Simulation *simulation, const Invocation *invocation,
                     bool keep_all_variables) {
    *simulation = (Simulation){.invocation = invocation};
    if (!outputs_are_safe(invocation)) return false;
    simulation->program = compile_invocation(invocation, keep_all_variables);
    if (!simulation->program) return false;
    Machine *machine = machine_create(simulation->program->module, machine_options(invocation));
    if (!machine) return !complain("the program's __device__ variables do not fit in memory");
    simulation->machine = machine;
    machine->interrupt = catch_interrupts();

    CheckLevel level = option_given(invocation, "no-checks") ? CHECK_ONLY_FATAL : CHECK_EVERYTHING;
    simulation->checks = checks_attach(machine, &simulation->findings, level);
    if (option_given(invocation, "costs")) simulation->costs = costs_attach(machine);

    arrput(simulation->arguments, invocation->operands[0]);
    for (size_t i = 0; i < arrlenu(invocation->program_arguments); i++)
        arrput(simulation->arguments, invocation->program_arguments[i]);
    arrput(simulation->arguments, NULL);
    simulation->options = (SessionOptions){
        .program = simulation->program,
        .arguments = simulation->arguments,
        .max_seconds = (double)option_number(invocation, "max-seconds", 0),
        .max_memory = option_number(invocation, "max-memory", 0) * MIB,
        .max_threads = option_number(invocation, "max-threads", 0),
    };
    return true;
}

void simulation_run(Simulation *simulation) {
    simulation->session = session_run(simulation->machine, &simulation->options);
}

static char *describe_crash(const Machine *machine, const SessionOutcome *outcome) {
    Place place = machine_place(machine, outcome->site);
    char *where = place.file ? format_text(" at %s:%d", place.file, place.line) : NULL;
    char *text = format_text("the program's host code crashed%s: %s (signal %d)",
                             where ? where : "", strsignal(outcome->signal), outcome->signal);
    free(where);
    return text;
}

char *describe_ending(const Machine *machine, const SessionOutcome *outcome) {
    switch (outcome->end) {
    case SESSION_CRASHED: return describe_crash(machine, outcome);
    case SESSION_TIMED_OUT: return format_text("the program ran out of time (see --max-seconds)");
    case SESSION_INTERRUPTED: return format_text("interrupted");
    case SESSION_NOT_STARTED:
        return format_text("cannot start the program: %s", strerror(outcome->status));
    case SESSION_STOPPED: return NULL;
    case SESSION_EXITED: break;
    }
    if (outcome->unprinted)
        return format_text("a kernel's printf was never shown: call cudaDeviceSynchronize() "
                           "before the program ends");
    return outcome->launches ? NULL : format_text("the program launched no kernel");
}

static int exit_status(const SessionOutcome *outcome, const Findings *findings) {
    switch (outcome->end) {
    case SESSION_CRASHED: return EXIT_BY_SIGNAL + outcome->signal;
    case SESSION_TIMED_OUT: return EXIT_TIMED_OUT;
    case SESSION_INTERRUPTED: return EXIT_BY_SIGNAL + SIGINT;
    case SESSION_NOT_STARTED: return EXIT_USAGE;
    case SESSION_STOPPED: return EXIT_FINDINGS;
    case SESSION_EXITED: break;
    }
    if (outcome->status) return outcome->status;
    return findings_have_error(findings) ? EXIT_FINDINGS : EXIT_SUCCESS;
}

// Written in place, so that /dev/stdout and named pipes work.
static bool write_json(const char *path, const Findings *findings, const KernelCosts *costs) {
    json_t *report = report_as_json(findings, costs);
    FILE *file = fopen(path, "w");
    bool written = file && !json_dumpf(report, file, JSON_INDENT(2)) && fputc('\n', file) != EOF;
    if (file) written = !fclose(file) && written;
    if (!written) complain("cannot write %s: %s", path, strerror(errno));
    json_decref(report);
    return written;
}

int simulation_report(Simulation *simulation) {
    const SessionOutcome *outcome = session_outcome(simulation->session);
    const KernelCosts *costs = simulation->costs ? costs_by_kernel(simulation->costs) : NULL;
    (void)fflush(stdout);
    if (costs) print_costs(stderr, costs);
    print_findings(stderr, &simulation->findings, stream_wants_colour(stderr));
    char *ending = describe_ending(simulation->machine, outcome);
    if (ending) complain("%s", ending);
    free(ending);

    const char *json = option_text(simulation->invocation, "json");
    if (json && !write_json(json, &simulation->findings, costs)) return EXIT_USAGE;
    return exit_status(outcome, &simulation->findings);
}

void simulation_close(Simulation *simulation) {
    if (simulation->checks) checks_free(simulation->checks);
    if (simulation->costs) costs_free(simulation->costs);
    if (simulation->machine) machine_free(simulation->machine);
    if (simulation->session) session_free(simulation->session);
    findings_free(&simulation->findings);
    arrfree(simulation->arguments);
    program_free(simulation->program);
}
