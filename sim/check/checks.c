#include "sim/check/checks.h"

#include "sim/check/aliases.h"
#include "sim/check/hints/hints.h"
#include "sim/check/portability/portability.h"

struct Checks {
    Reporter reporter;
    RaceChecker *races;
    Aliases aliases;
    AsyncCopies copies;
    Refusals *refusals;
    Spinning *spinning;
    Hints *hints;
};

Checks *checks_attach(Machine *machine, Findings *findings, CheckLevel level) {
    Checks *checks = allocate(1, sizeof *checks);
    Reporter *reporter = &checks->reporter;
    *reporter = (Reporter){.machine = machine, .findings = findings};
    if (level != CHECK_ONLY_FATAL) {
        checks->races = race_checker_create(machine->options.warp_size, race_listener(reporter));
        machine_observe(machine, race_checker_observer(checks->races));
        machine_observe(machine, memory_observer(reporter));
        machine_observe(machine, undefined_observer(reporter));
        checks->copies.reporter = reporter;
        machine_observe(machine, async_copy_observer(&checks->copies));
        machine_observe(machine, convergence_observer(reporter));
        machine_observe(machine, api_observer(reporter));
        machine_observe(machine, subscript_observer(reporter));
        machine_observe(machine, limits_observer(reporter));
        checks->aliases.reporter = reporter;
        machine_observe(machine, alias_observer(&checks->aliases));
        checks->refusals = watch_refusals(machine, reporter);
        checks->spinning = watch_spinning(machine, reporter);
    }
    machine_observe(machine, names_observer(reporter));
    machine_observe(machine, pointer_observer(reporter));
    machine_observe(machine, operand_observer(reporter));
    machine_observe(machine, misuse_observer(reporter));
    machine_observe(machine, progress_observer(reporter));
    if (level == CHECK_AND_HINT) checks->hints = hints_attach(machine, reporter);
    machine_observe(machine, conclusions_observer(reporter));
    return checks;
}

void checks_free(Checks *checks) {
    race_checker_free(checks->races);
    arrfree(checks->reporter.buffers);
    arrfree(checks->reporter.line_hashes);
    arrfree(checks->reporter.failed_calls);
    arrfree(checks->reporter.uploads);
    aliases_free(&checks->aliases);
    refusals_free(checks->refusals);
    spinning_free(checks->spinning);
    hints_free(checks->hints);
    free(checks);
}
