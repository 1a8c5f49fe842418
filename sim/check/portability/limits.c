// Calls that the simulator carries out, and that a GPU gets wrong without a word.
#include "sim/check/portability/portability.h"

static Finding *report(Reporter *reporter, const Actor *actor, Severity severity) {
    Site site = actor->instruction->site;
    Finding *finding =
        report_in_kernel(reporter, cause_at(reporter, FINDING_PORTABILITY, 0, site, 0), severity,
                         actor, count_lanes(actor->lanes));
    if (!finding) return NULL;
    LOCATE(reporter, finding, site, "this works only in the simulator");
    finding->counted = "calls";
    return finding;
}

static void warn_of_long_printf(Reporter *reporter, const Actor *actor) {
    Finding *finding = report(reporter, actor, SEVERITY_WARNING);
    if (!finding) return;
    finding->message = format_text("this printf has %d values, and a GPU prints nonsense for all "
                                   "after the 32nd",
                                   (int)actor->instruction->immediate);
    finding->help = format_text("split it into several calls");
}

static void check_vector_atomic(Reporter *reporter, const Actor *actor) {
    uint64_t address = warp_read_64(actor->warp, actor->instruction->a, lowest_lane(actor->lanes));
    const Object *object = memory_object_at(&reporter->machine->memory, address);
    if (!object || object->space != SPACE_SHARED) return;
    Finding *finding = report(reporter, actor, SEVERITY_ERROR);
    if (!finding) return;
    finding->message = format_text("%s adds a vector to shared memory with atomicAdd, which exists "
                                   "only for global memory",
                                   actor_name(actor).text);
    finding->note = format_text("an H100 adds nothing, and reports no error");
    finding->help = format_text("call atomicAdd for each component");
}

static void on_check(void *context, const Actor *actor) {
    const Reporter *reporter = context;
    if (actor->instruction->variant == WARPSTEP_CHECK_VECTOR_ATOMIC)
        check_vector_atomic(context, actor);
    if (actor->instruction->variant == WARPSTEP_CHECK_LONG_PRINTF && !reporter->machine->uses_hip)
        warn_of_long_printf(context, actor);
}

Observer limits_observer(Reporter *reporter) {
    return (Observer){.context = reporter, .check = on_check};
}
