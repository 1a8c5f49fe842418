#include "sim/runtime/session.h"

static char *describe_crash(const Machine *machine, const SessionOutcome *outcome) {
    Place place = machine_place(machine, outcome->site);
    char *where = place.file ? format_text(" at %s:%d", place.file, place.line) : NULL;
    char *text = format_text("the program's host code crashed%s: %s (signal %d)",
                             where ? where : "", strsignal(outcome->signal), outcome->signal);
    free(where);
    return text;
}

static char *describe_cut(const Machine *machine, const SessionOutcome *outcome, const char *start,
                          const char *end) {
    Place place = machine_place(machine, outcome->site);
    char *where = NULL;
    append_text(&where, "in %s", outcome->kernel ? outcome->kernel->name : "host code");
    if (place.file) append_text(&where, ", at %s:%d", place.file, place.line);
    if (outcome->kernel)
        append_text(&where, ", with %llu of %llu blocks done",
                    (unsigned long long)outcome->blocks_done, (unsigned long long)outcome->blocks);
    char *text = format_text("%s %s%s", start, where, end);
    arrfree(where);
    return text;
}

char *describe_ending(const Machine *machine, const SessionOutcome *outcome) {
    switch (outcome->end) {
    // A broken pipe only means that its reader, `head` perhaps, has seen enough.
    case SESSION_CRASHED:
        return outcome->signal == SIGPIPE ? NULL : describe_crash(machine, outcome);
    case SESSION_TIMED_OUT:
        return describe_cut(machine, outcome, "the program ran out of time",
                            " (see --max-seconds)");
    case SESSION_INTERRUPTED: return describe_cut(machine, outcome, "interrupted", "");
    case SESSION_NOT_STARTED:
        return format_text("cannot start the program: %s", strerror(outcome->status));
    case SESSION_REFUSED: return format_text("%s", outcome->refusal);
    case SESSION_STOPPED: return NULL;
    case SESSION_EXITED: break;
    }
    if (machine->output_dropped)
        return format_text(
            "%llu bytes of kernels' printf were dropped: only %d MiB are kept between "
            "two waits",
            (unsigned long long)machine->output_dropped, MAX_PENDING_OUTPUT >> 20);
    if (outcome->unprinted)
        return format_text("a kernel's printf was never shown: call cudaDeviceSynchronize() "
                           "before the program ends");
    return outcome->launches || outcome->routines ? NULL
                                                  : format_text("the program launched no kernel");
}
