// Records a run and opens the stepper on it, in the terminal or under a script of keys.
#include "cli/debugging.h"
#include "tui/stepper.h"

#include <stdio.h>

static void draw(void *stepper, Area area) { stepper_draw(stepper, area); }
static bool input(void *stepper, Input key) { return stepper_input(stepper, key) != INPUT_QUITS; }
static int patience_ms(void *stepper) { return stepper_patience_ms(stepper); }
static bool idle(void *stepper) { return stepper_idle(stepper); }

static bool print_value(const Debugger *debugger, const char *expression) {
    char *value = NULL, *error = debugger_print(debugger, expression, &value);
    if (error)
        complain("--print: %s", error);
    else
        puts(value);
    arrfree(value);
    free(error);
    return !error;
}

static bool print_values(const Debugger *debugger, const Invocation *invocation) {
    const char **expressions = option_texts(invocation, "print");
    bool is_good = true;
    for (size_t i = 0; is_good && i < arrlenu(expressions); i++)
        is_good = print_value(debugger, expressions[i]);
    arrfree(expressions);
    return is_good;
}

static bool wants_screen(const Invocation *invocation) {
    return !option_given(invocation, "print") || option_given(invocation, "keys") ||
           option_given(invocation, "size");
}

static int use_debugger(Debugging *debugging, Debugger *debugger, Stepper *stepper) {
    const Invocation *invocation = debugging->simulation.invocation;
    const char *place = option_text(invocation, "at");
    if (place && !debugging_go_to(debugging, debugger, place)) return EXIT_USAGE;
    int status = debugging_report(debugging, debugger);
    Application application = {stepper, draw, input, patience_ms, idle};
    if (wants_screen(invocation) && !display_run(&debugging->display, invocation, &application))
        return EXIT_USAGE;
    return print_values(debugger, invocation) ? status : EXIT_USAGE;
}

static int step_program(const Invocation *invocation) {
    const char *obstacle = wants_screen(invocation) ? display_obstacle(invocation) : NULL;
    if (obstacle) return complain("%s. `warpstep show` prints the same run as text", obstacle);
    Debugging debugging;
    Debugger *debugger = debugging_open(&debugging, invocation, false);
    Stepper *stepper = debugger ? stepper_create(debugger, false) : NULL;
    int status = stepper ? use_debugger(&debugging, debugger, stepper) : EXIT_USAGE;
    stepper_close(stepper);
    debugging_close(&debugging);
    return status;
}

static const Option STEP_OPTIONS[] = {
    {"at", 0, "PLACE", .help = "open at block=1,barrier=3, line=19,thread=4, or finding"},
    {"print", 0, "EXPR", .help = "print a C expression's value there, and exit"},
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
