#include "cli/debugging.h"

#include "cli/sampling.h"

#include <stdio.h>
#include <unistd.h>

enum { MIB = 1 << 20 };

static void attach_reporters(void *context, Machine *machine) {
    Debugging *debugging = context;
    if (!debugging->has_run) simulation_attach_reporters(&debugging->simulation, machine);
    debugging->has_run = true;
}

Debugger *debugging_open(Debugging *debugging, const Invocation *invocation, bool may_sample) {
    *debugging = (Debugging){.compile = compile_options(invocation),
                             .display.interrupt = catch_interrupts()};
    if (!simulation_read_options(&debugging->simulation, invocation)) return NULL;
    Display *display = &debugging->display;
    DebuggerOptions options = {
        .compile = debugging->compile,
        .record = {.machine = machine_options(invocation),
                   .session = debugging->simulation.options,
                   .checks = check_level(invocation),
                   .history_bytes = option_number(invocation, "max-history", 0) * MIB,
                   .progress = {report_progress, &display->bar, display->interrupt},
                   .prepare = attach_reporters,
                   .context = debugging},
        .hardware_trace = option_text(invocation, "hardware")};
    if (may_sample) {
        debugging->sampling = sampler_options(invocation, &options.record.machine, NULL);
        options.record.sampling = &debugging->sampling;
    }
    options.record.session.no_input = isatty(STDIN_FILENO); // the keyboard is the stepper's
    char *error = NULL;
    Debugger *debugger = debugger_open(&options, &error);
    progress_bar_clear(&display->bar);
    if (debugger)
        display_end_job(display);
    else
        (void)fputs(error, stderr);
    free(error);
    return debugger;
}

bool debugging_go_to(Debugging *debugging, Debugger *debugger, const char *place) {
    char *error = debugger_go_to(debugger, place);
    progress_bar_clear(&debugging->display.bar);
    if (!error) return true;
    complain("--at: %s", error);
    free(error);
    return false;
}

int debugging_report(Debugging *debugging, const Debugger *debugger) {
    const Recording *recording = debugger->recording;
    Simulation *simulation = &debugging->simulation;
    simulation->sampler = recording->sampler; // lent, for its coverage
    int status = simulation_report_run(simulation, recording->original, recording->outcome,
                                       &recording->findings);
    simulation->sampler = NULL;
    return status;
}

void debugging_close(Debugging *debugging) {
    simulation_close(&debugging->simulation);
    compile_options_free(debugging->compile);
}
