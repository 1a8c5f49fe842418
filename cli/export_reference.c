// The simulator's side of a comparison with a GPU. A GPU keeps to no schedule of ours, so the
// program runs under several, and what differs between them is marked as depending on order.
#include "cli/export.h"
#include "cli/findings.h"
#include "cli/simulation.h"

#include <errno.h>

const Option RECORDING_OPTIONS[] = {
    {"limits", 0, "NAME=N,...", .help = "record more or less: launches, blocks, cells, history"},
    {0},
};

// The three fixed schedules come first, then random ones. A short kernel gives chance few
// opportunities to reorder it, and costs little, so it gets more seeds.
enum { FEWEST_SEEDS = 4, MOST_SEEDS = 16, MOVES_FOR_MORE_SEEDS = 1 << 20 };

typedef struct {
    const Invocation *invocation;
    Program *program;
    unsigned run;
    uint64_t moves; // in all runs so far
} Runs;

static MachineOptions options_of_run(const Runs *runs) {
    MachineOptions options = machine_options(runs->invocation);
    options.schedule = SMALLER(runs->run, SCHEDULE_RANDOM);
    options.seed = runs->run - options.schedule + 1;
    return options;
}

static bool needs_run(const Runs *runs) {
    unsigned seeds = runs->moves < MOVES_FOR_MORE_SEEDS ? MOST_SEEDS : FEWEST_SEEDS;
    return runs->run < SCHEDULE_RANDOM + seeds;
}

static void count_moves(void *runs, const Launch *launch) {
    ((Runs *)runs)->moves += launch->moves;
}

static void explain_failure(const Machine *machine, const SessionOutcome *outcome,
                            const Findings *findings) {
    print_findings(stderr, findings, stream_wants_colour(stderr));
    char *ending = describe_ending(machine, outcome);
    complain("there is no trace to compare with: %s",
             ending ? ending : "the program did not run to its end");
    free(ending);
}

// Returns whether the program ran to its end. Only the first run's failure is explained.
static bool trace_run(Runs *runs, struct trace *trace) {
    Machine *machine = machine_create(runs->program->module, options_of_run(runs));
    if (!machine) return !complain("the program's __device__ variables do not fit in memory");
    machine->interrupt = catch_interrupts();
    Findings findings = {0};
    Checks *checks = checks_attach(machine, &findings, CHECK_ONLY_FATAL);
    Tracer *tracer = tracer_attach(machine, trace);
    machine_observe(machine, (Observer){.context = runs, .launch_end = count_moves});
    const char **arguments = program_arguments(runs->invocation);
    Session *session = session_run(
        machine,
        &(SessionOptions){.program = runs->program,
                          .arguments = arguments,
                          .no_input = true,
                          .capture_output = true,
                          .hooks = {.context = tracer, .launch_issued = tracer_note_launch}});

    const SessionOutcome *outcome = session_outcome(session);
    bool ended = outcome->end == SESSION_EXITED && (outcome->launches || outcome->routines) &&
                 !findings_have_error(&findings);
    if (!ended && runs->run == 0) explain_failure(machine, outcome, &findings);
    checks_free(checks);
    machine_free(machine);
    session_free(session);
    tracer_free(tracer);
    findings_free(&findings);
    arrfree(arguments);
    return ended;
}

static void mark_order_dependence(Runs *runs, struct trace *reference) {
    bool warned = false;
    const volatile sig_atomic_t *interrupted = catch_interrupts();
    for (runs->run = 1; needs_run(runs) && !*interrupted; runs->run++) {
        struct trace other = trace_start(reference->lanes, reference->limits);
        MachineOptions options = options_of_run(runs);
        if (trace_run(runs, &other))
            trace_merge(reference, &other);
        else if (!*interrupted && !warned)
            warned = complain(
                "warning: the program fails with --schedule %s --seed %d, and may on a GPU",
                SCHEDULE_NAMES[options.schedule], (int)options.seed);
        trace_free(&other);
    }
}

int simulate_reference(const Invocation *invocation, Reference *result) {
    struct trace *reference = &result->trace;
    struct trace_limits limits = TRACE_DEFAULT_LIMITS;
    const char *changes = option_text(invocation, "limits");
    if (changes && !trace_parse_limits(changes, &limits))
        return complain("--limits takes a list such as launches=100,blocks=8,cells=50000,"
                        "history=100000, not '%s'",
                        changes);
    Program *program = compile_invocation(invocation, false);
    if (!program) return EXIT_USAGE;
    result->uses_device_runtime = program->module->uses_device_runtime;
    *reference = trace_start(machine_options(invocation).warp_size, limits);
    bool traced = true;
    for (size_t i = 0; traced && i < arrlenu(invocation->operands); i++)
        if (!trace_add_source(reference, invocation->operands[i]))
            traced = !complain("cannot read %s: %s", invocation->operands[i], strerror(errno));
    Runs runs = {.invocation = invocation, .program = program};
    traced = traced && trace_run(&runs, reference);
    if (traced && reference->out_of_memory)
        traced = !complain("the trace is too large (at most %d cells fit): lower --limits",
                           TRACE_MAX_CELLS);
    if (traced) mark_order_dependence(&runs, reference);
    program_free(program);
    if (traced && !*catch_interrupts()) return 0;
    trace_free(reference);
    return EXIT_USAGE;
}
