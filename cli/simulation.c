#include "cli/simulation.h"

#include "cli/estimates.h"
#include "cli/findings.h"
#include "cli/outputs.h"
#include "cli/sampling.h"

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
    {"no-hints", .help = "give no hints about legal programs"},
    {"estimate", .help = "estimate each kernel's time on an H100, and say what limits it"},
    {"costs", .help = "that, and count bank conflicts, sectors and more for each line"},
    {"trace", 0, "FILE", .help = "write a trace, to compare with a GPU's"},
    {"json", 0, "FILE", .help = "write the findings as JSON"},
    {"max-steps", 0, "N", "steps that one block may take (default 50000000)", 1, UINT64_MAX},
    {"max-threads", 0, "N", "threads in one launch (default 268435456)", 1, UINT64_MAX},
    {"max-memory", 0, "MIB", "memory that the device has (default 4096)", 1, 1 << 24},
    {"max-seconds", 0, "N", "stop the program after N seconds (default: never)", 1, UINT32_MAX},
    {0},
};

CompileOptions compile_options(const Invocation *invocation) {
    const char **defines = option_texts(invocation, "define");
    const char **folders = option_texts(invocation, "include");
    return (CompileOptions){.sources = invocation->operands,
                            .source_count = arrlenu(invocation->operands),
                            .defines = defines,
                            .define_count = arrlenu(defines),
                            .include_folders = folders,
                            .include_folder_count = arrlenu(folders),
                            .flags = invocation->compiler_flags,
                            .flag_count = arrlenu(invocation->compiler_flags),
                            .warp_size = option_number(invocation, "warp-size", 0),
                            .interrupt = catch_interrupts()};
}

void compile_options_free(CompileOptions options) {
    const char **defines = (const char **)options.defines;
    const char **folders = (const char **)options.include_folders;
    arrfree(defines);
    arrfree(folders);
}

Program *compile_invocation(const Invocation *invocation, bool keep_all_variables) {
    CompileOptions options = compile_options(invocation);
    options.keep_all_variables = keep_all_variables;
    char *error = NULL;
    Program *program = program_compile(&options, &error);
    if (!*options.interrupt) (void)fputs(program ? program->warnings : error, stderr);
    free(error);
    compile_options_free(options);
    return program;
}

MachineOptions machine_options(const Invocation *invocation) {
    MachineOptions options = {
        .warp_size = option_number(invocation, "warp-size", 32),
        .seed = option_number(invocation, "seed", 1),
        .max_steps = option_number(invocation, "max-steps", DEFAULT_MAX_STEPS),
        .spares_long_loops = !option_given(invocation, "max-steps"),
    };
    const char *name = option_text(invocation, "schedule");
    for (Schedule each = 0; name && each < SCHEDULE_COUNT; each++)
        if (!strcmp(name, SCHEDULE_NAMES[each])) options.schedule = each;
    return options;
}

CheckLevel check_level(const Invocation *invocation) {
    return option_given(invocation, "no-checks") ? CHECK_ONLY_FATAL : CHECK_EVERYTHING;
}

const char **program_arguments(const Invocation *invocation) {
    const char **arguments = NULL;
    arrput(arguments,
           invocation->program_name ? invocation->program_name : invocation->operands[0]);
    for (size_t i = 0; i < arrlenu(invocation->program_arguments); i++)
        arrput(arguments, invocation->program_arguments[i]);
    arrput(arguments, NULL);
    return arguments;
}

static void note_launch(void *context, const LaunchConfig *config) {
    Simulation *simulation = context;
    if (simulation->tracer) tracer_note_launch(simulation->tracer, config);
}

bool simulation_read_options(Simulation *simulation, const Invocation *invocation) {
    *simulation =
        (Simulation){.invocation = invocation, .arguments = program_arguments(invocation)};
    simulation->options = (SessionOptions){
        .arguments = simulation->arguments,
        .max_seconds = (double)option_number(invocation, "max-seconds", 0),
        .max_memory = option_number(invocation, "max-memory", 0) * MIB,
        .max_threads = option_number(invocation, "max-threads", 0),
        .wants_estimates =
            option_given(invocation, "estimate") || option_given(invocation, "costs"),
        .optimises_host = true,
        .hooks = {.context = simulation, .launch_issued = note_launch},
    };
    return outputs_are_safe(invocation, (const char *[]){"json", "trace", NULL});
}

void simulation_attach_reporters(Simulation *simulation, Machine *machine) {
    const Invocation *invocation = simulation->invocation;
    if (option_given(invocation, "costs")) simulation->costs = costs_attach(machine);
    if (!option_given(invocation, "trace")) return;
    simulation->trace = trace_start(machine->options.warp_size, TRACE_DEFAULT_LIMITS);
    const Program *program = simulation->program;
    const char *const *sources =
        program ? (const char *const *)program->sources : invocation->operands;
    for (size_t i = 0; i < arrlenu(sources); i++) trace_add_source(&simulation->trace, sources[i]);
    simulation->tracer = tracer_attach(machine, &simulation->trace);
}

bool simulation_open(Simulation *simulation, const Invocation *invocation,
                     bool keep_all_variables) {
    if (!simulation_read_options(simulation, invocation)) return false;
    simulation->program = compile_invocation(invocation, keep_all_variables);
    if (!simulation->program) return false;
    simulation->options.program = simulation->program;
    MachineOptions options = machine_options(invocation);
    options.warp_size = simulation->program->warp_size;
    Machine *machine = machine_create(simulation->program->module, options);
    if (!machine) return !complain("the program's __device__ variables do not fit in memory");
    simulation->machine = machine;
    machine->interrupt = catch_interrupts();
    CheckLevel level = check_level(invocation);
    if (level == CHECK_EVERYTHING && !option_given(invocation, "no-hints")) level = CHECK_AND_HINT;
    simulation->checks = checks_attach(machine, &simulation->findings, level);
    simulation_attach_reporters(simulation, machine);
    return true;
}

static void show_launch(void *context, Launch *launch) {
    progress_line_note(((Simulation *)context)->progress, launch);
}

static void show_host(void *context, Launch *launch) {
    (void)launch;
    show_launch(context, NULL);
}

void simulation_run(Simulation *simulation) {
    simulation->session = session_run(simulation->machine, &simulation->options);
}

void simulation_run_big(Simulation *simulation) {
    Machine *machine = simulation->machine;
    simulation->sampler = sampler_attach(
        machine, sampler_options(simulation->invocation, &machine->options, &simulation->findings));
    machine->memory.reuses_records = !simulation->tracer;
    simulation->progress = progress_line_start();
    simulation->options.hooks.turn_begin = show_launch;
    simulation->options.hooks.turn_end = show_host;
    simulation_run(simulation);
    progress_line_stop(simulation->progress);
}

static int exit_status(const SessionOutcome *outcome, const Findings *findings) {
    switch (outcome->end) {
    case SESSION_CRASHED: return EXIT_BY_SIGNAL + outcome->signal;
    case SESSION_TIMED_OUT: return EXIT_TIMED_OUT;
    case SESSION_INTERRUPTED: return EXIT_BY_SIGNAL + SIGINT;
    case SESSION_REFUSED:
    case SESSION_NOT_STARTED: return EXIT_USAGE;
    case SESSION_STOPPED: return EXIT_FINDINGS;
    case SESSION_EXITED: break;
    }
    if (outcome->status) return outcome->status;
    return findings_have_error(findings) ? EXIT_FINDINGS : EXIT_SUCCESS;
}

// Written in place, so that /dev/stdout and named pipes work.
static bool write_json(const char *path, const Simulation *simulation,
                       const SessionOutcome *outcome, json_t *report) {
    const Sampler *sampler = simulation->sampler;
    if (simulation->options.wants_estimates)
        json_object_set_new(report, "estimates", estimates_as_json(outcome));
    if (sampler)
        json_object_set_new(report, "coverage", coverage_as_json(sampler_coverage(sampler)));
    FILE *file = fopen(path, "w");
    bool written = file && !json_dumpf(report, file, JSON_INDENT(2) | JSON_REAL_PRECISION(12)) &&
                   fputc('\n', file) != EOF;
    if (file) written = !fclose(file) && written;
    if (!written) complain("cannot write %s: %s", path, strerror(errno));
    json_decref(report);
    return written;
}

static bool write_trace(Simulation *simulation) {
    const char *path = option_text(simulation->invocation, "trace");
    tracer_free(simulation->tracer);
    simulation->tracer = NULL;
    return !path || trace_save(&simulation->trace, path) ||
           !complain("cannot write %s: %s", path, strerror(errno));
}

int simulation_report_run(Simulation *simulation, const Machine *machine,
                          const SessionOutcome *outcome, const Findings *findings) {
    const KernelCosts *costs = simulation->costs ? costs_by_kernel(simulation->costs) : NULL;
    (void)fflush(stdout);
    if (costs) print_costs(stderr, costs);
    if (simulation->options.wants_estimates) print_estimates(stderr, outcome);
    print_findings(stderr, findings, stream_wants_colour(stderr));
    if (simulation->sampler) print_coverage(sampler_coverage(simulation->sampler));
    print_timing_notes(outcome, simulation->options.wants_estimates);
    // A program that was started alone may only have been asked for its usage.
    bool is_idle = simulation->invocation->program_name && outcome->end == SESSION_EXITED &&
                   !outcome->launches;
    char *ending = is_idle ? NULL : describe_ending(machine, outcome);
    // A refusal has the form of a compile error, so that an editor can jump to it.
    if (outcome->end == SESSION_REFUSED)
        (void)fprintf(stderr, "%s\n", ending);
    else if (ending)
        complain("%s", ending);
    free(ending);

    const char *json = option_text(simulation->invocation, "json");
    if (json && !write_json(json, simulation, outcome, report_as_json(findings, costs)))
        return EXIT_USAGE;
    return write_trace(simulation) ? exit_status(outcome, findings) : EXIT_USAGE;
}

int simulation_report(Simulation *simulation) {
    return simulation_report_run(simulation, simulation->machine,
                                 session_outcome(simulation->session), &simulation->findings);
}

void simulation_close(Simulation *simulation) {
    sampler_free(simulation->sampler);
    if (simulation->checks) checks_free(simulation->checks);
    if (simulation->costs) costs_free(simulation->costs);
    if (simulation->machine) machine_free(simulation->machine);
    if (simulation->session) session_free(simulation->session);
    tracer_free(simulation->tracer);
    trace_free(&simulation->trace);
    findings_free(&simulation->findings);
    arrfree(simulation->arguments);
    program_free(simulation->program);
}
