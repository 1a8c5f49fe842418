// Records a run and opens the stepper on it, in the terminal or under a script of keys.
#include "cli/screen.h"
#include "cli/simulation.h"
#include "tui/stepper.h"

#include <stdio.h>
#include <unistd.h>

enum { MIB = 1 << 20 };

typedef struct {
    Simulation simulation; // of the first run, which is the one that is reported
    CompileOptions compile;
    bool has_run;
    Display display;
} Step;

static void attach_reporters(void *context, Machine *machine) {
    Step *step = context;
    if (!step->has_run) simulation_attach_reporters(&step->simulation, machine);
    step->has_run = true;
}

static Stepper *open_stepper(Step *step) {
    const Invocation *invocation = step->simulation.invocation;
    DebuggerOptions options = {
        .compile = step->compile,
        .record = {.machine = machine_options(invocation),
                   .session = step->simulation.options,
                   .checks = check_level(invocation),
                   .history_bytes = option_number(invocation, "max-history", 0) * MIB,
                   .progress = {report_progress, &step->display.bar, step->display.interrupt},
                   .prepare = attach_reporters,
                   .context = step},
        .hardware_trace = option_text(invocation, "hardware")};
    options.record.session.no_input = isatty(STDIN_FILENO); // the keyboard is the stepper's
    char *error = NULL;
    Debugger *debugger = debugger_open(&options, &error);
    progress_bar_clear(&step->display.bar);
    if (!debugger) (void)fputs(error, stderr);
    free(error);
    return debugger ? stepper_create(debugger, false) : NULL;
}

static void draw(void *stepper, Area area) { stepper_draw(stepper, area); }
static bool input(void *stepper, Input key) { return stepper_input(stepper, key) != INPUT_QUITS; }
static int patience_ms(void *stepper) { return stepper_patience_ms(stepper); }
static bool idle(void *stepper) { return stepper_idle(stepper); }

static int use_stepper(Step *step, Stepper *stepper) {
    const Invocation *invocation = step->simulation.invocation;
    const char *place = option_text(invocation, "at");
    display_end_job(&step->display);
    char *error = place ? stepper_go_to(stepper, place) : NULL;
    progress_bar_clear(&step->display.bar);
    if (error) {
        complain("--at: %s", error);
        free(error);
        return EXIT_USAGE;
    }
    const Recording *recording = stepper_recording(stepper);
    int status = simulation_report_run(&step->simulation, recording->original, recording->outcome,
                                       &recording->findings);
    bool was_shown = display_run(&step->display, invocation,
                                 &(Application){stepper, draw, input, patience_ms, idle});
    return was_shown ? status : EXIT_USAGE;
}

static int step_program(const Invocation *invocation) {
    const char *obstacle = display_obstacle(invocation);
    if (obstacle) return complain("%s. `warpstep show` prints the same run as text", obstacle);
    Step step = {.compile = compile_options(invocation), .display.interrupt = catch_interrupts()};
    int status = EXIT_USAGE;
    if (simulation_read_options(&step.simulation, invocation)) {
        Stepper *stepper = open_stepper(&step);
        if (stepper) status = use_stepper(&step, stepper);
        stepper_close(stepper);
    }
    simulation_close(&step.simulation);
    compile_options_free(step.compile);
    return status;
}

static const Option STEP_OPTIONS[] = {
    {"at", 0, "PLACE", .help = "open at block=1,barrier=3, at finding, or at writer=out[16]"},
    {"hardware", 0, "TRACE", .help = "show a GPU's trace under the simulator's rows"},
    {"max-history", 0, "MIB", "memory for going back in time (default 1024)", 1, 1 << 24},
    {0},
};

const Command STEP_COMMAND = {
    .name = "step",
    .operands = "FILE... [-- ARGS]",
    .fewest_operands = 1,
    .most_operands = ANY_NUMBER,
    .passes_arguments = true,
    .summary = "walk through a program's kernels, forwards and backwards",
    .details = "The program runs once; then keys move a cursor along that run. Press ] for the\n"
               "next barrier, n for the next line, ? for every key, and q to quit.\n",
    .example = "warpstep step scan.cu --at block=1,barrier=3",
    .options = {STEP_OPTIONS, SCREEN_OPTIONS, SOURCE_OPTIONS, SIMULATION_OPTIONS},
    .main = step_program,
};
