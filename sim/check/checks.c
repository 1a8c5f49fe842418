#include "sim/check/checks.h"

#include "sim/check/reporter.h"

struct Checks {
    Reporter reporter;
    RaceChecker *races;
};

Checks *checks_attach(Machine *machine, Findings *findings, CheckLevel level) {
    Checks *checks = allocate(1, sizeof *checks);
    Reporter *reporter = &checks->reporter;
    *reporter = (Reporter){.machine = machine, .findings = findings};
    if (level == CHECK_EVERYTHING) {
        checks->races = race_checker_create(machine->options.warp_size, race_listener(reporter));
        machine_observe(machine, race_checker_observer(checks->races));
        machine_observe(machine, memory_observer(reporter));
        machine_observe(machine, undefined_observer(reporter));
        machine_observe(machine, convergence_observer(reporter));
        machine_observe(machine, api_observer(reporter));
    }
    machine_observe(machine, names_observer(reporter));
    machine_observe(machine, pointer_observer(reporter));
    machine_observe(machine, misuse_observer(reporter));
    machine_observe(machine, progress_observer(reporter));
    machine_observe(machine, conclusions_observer(reporter));
    return checks;
}

void checks_free(Checks *checks) {
    race_checker_free(checks->races);
    arrfree(checks->reporter.buffers);
    arrfree(checks->reporter.line_hashes);
    arrfree(checks->reporter.failed_calls);
    free(checks);
}
