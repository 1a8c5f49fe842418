// Records a run and opens the stepper on it, in the terminal or under a script of keys.
#include "cli/simulation.h"
#include "tui/progress.h"
#include "tui/stepper.h"

#include <stdio.h>
#include <unistd.h>

enum { MIB = 1 << 20, LARGEST_SCREEN = 1000 };

typedef struct {
    Simulation simulation; // of the first run, which is the one that is reported
    CompileOptions compile;
    bool has_run;
    ProgressBar bar;
    volatile sig_atomic_t *interrupt;
} Step;

static void attach_reporters(void *context, Machine *machine) {
    Step *step = context;
    if (!step->has_run) simulation_attach_reporters(&step->simulation, machine);
    step->has_run = true;
}

static Stepper *open_stepper(Step *step) {
    const Invocation *invocation = step->simulation.invocation;
    StepperOptions options = {
        .compile = step->compile,
        .record = {.machine = machine_options(invocation),
                   .session = step->simulation.options,
                   .checks = check_level(invocation),
                   .history_bytes = option_number(invocation, "max-history", 0) * MIB,
                   .progress = {report_progress, &step->bar, step->interrupt},
                   .prepare = attach_reporters,
                   .context = step},
        .hardware_trace = option_text(invocation, "hardware")};
    options.record.session.no_input = isatty(STDIN_FILENO); // the keyboard is the stepper's
    char *error = NULL;
    Stepper *stepper = stepper_open(&options, &error);
    progress_bar_clear(&step->bar);
    if (!stepper) (void)fputs(error, stderr);
    free(error);
    return stepper;
}

// Ctrl-C during a long job ends only the job.
static void forgive_interrupt(Step *step) {
    if (*step->interrupt == SIGINT) *step->interrupt = 0;
}

static bool interact(Step *step, Stepper *stepper) {
    Terminal *terminal = step->bar.terminal = terminal_open();
    if (!terminal) return !complain("cannot use this terminal: try `warpstep show`");
    while (!*step->interrupt) {
        Canvas canvas = terminal_canvas(terminal);
        stepper_draw(stepper, canvas_area(&canvas));
        terminal_show(terminal, &canvas);
        canvas_free(&canvas);
        Input input;
        do input = terminal_read(terminal, stepper_patience_ms(stepper));
        while (input.key == INPUT_NOTHING && !*step->interrupt && !stepper_idle(stepper));
        if (input.key == INPUT_CLOSED || *step->interrupt) break;
        if (stepper_input(stepper, input) == INPUT_QUITS) break;
        progress_bar_clear(&step->bar);
        forgive_interrupt(step);
    }
    terminal_close(terminal);
    return true;
}

static bool follow_script(const Invocation *invocation, Stepper *stepper, const char *script) {
    const char *size = option_text(invocation, "size");
    char *end = NULL;
    long width = size ? strtol(size, &end, 10) : 80;
    long height = !size ? 24 : *end == 'x' ? strtol(end + 1, &end, 10) : 0;
    if ((end && *end) || SMALLER(width, height) < 1 || LARGER(width, height) > LARGEST_SCREEN)
        return !complain("--size takes columns and rows up to 1000, such as 80x24, not '%s'", size);

    bool ascii_only = canvas_set_locale(), has_more = true;
    while (has_more) {
        Canvas canvas = canvas_create((int)width, (int)height, ascii_only);
        stepper_draw(stepper, canvas_area(&canvas));
        Input input;
        has_more = script_read(&script, &input);
        if (has_more && stepper_input(stepper, input) == INPUT_QUITS) script = "";
        if (has_more ? input.key == INPUT_NOTHING : !*script) {
            char *text = canvas_text(&canvas);
            printf("%s%s", text, has_more ? "\n" : "");
            arrfree(text);
        }
        canvas_free(&canvas);
    }
    return !*script || !complain("--keys: no key is called %s", script);
}

static int use_stepper(Step *step, Stepper *stepper) {
    const Invocation *invocation = step->simulation.invocation;
    const char *place = option_text(invocation, "at"), *script = option_text(invocation, "keys");
    forgive_interrupt(step);
    char *error = place ? stepper_go_to(stepper, place) : NULL;
    progress_bar_clear(&step->bar);
    if (error) {
        complain("--at: %s", error);
        free(error);
        return EXIT_USAGE;
    }
    const Recording *recording = stepper_recording(stepper);
    int status = simulation_report_run(&step->simulation, recording->original, recording->outcome,
                                       &recording->findings);
    bool was_shown = script ? follow_script(invocation, stepper, script) : interact(step, stepper);
    return was_shown ? status : EXIT_USAGE;
}

static int step_program(const Invocation *invocation) {
    const char *obstacle = option_given(invocation, "keys") ? NULL : terminal_obstacle();
    if (obstacle) return complain("%s. `warpstep show` prints the same run as text", obstacle);
    Step step = {.compile = compile_options(invocation), .interrupt = catch_interrupts()};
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
    {"keys", 0, "KEYS", .help = "press these keys and print the screen, with no terminal"},
    {"size", 0, "COLSxROWS", .help = "size of that screen (default 80x24)"},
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
    .options = {STEP_OPTIONS, SOURCE_OPTIONS, SIMULATION_OPTIONS},
    .main = step_program,
};
