// Puts a race into words: who, which cell, what is missing between them, and the cure.
#include "sim/check/reporter.h"

// How far apart the two parties are, which decides the cure.
typedef enum { SAME_WARP, SAME_BLOCK, SAME_LAUNCH, OTHER_STREAM, WITH_HOST } Distance;

static bool is_host(const Party *party) { return party->operation->stream == HOST_STREAM; }

static Distance distance_of(const Race *race) {
    const Party *a = &race->earlier, *b = &race->later;
    if (is_host(a) || is_host(b)) return WITH_HOST;
    if (!race->actor || a->operation != b->operation) return OTHER_STREAM;
    if (a->block != b->block) return SAME_LAUNCH;
    return (a->thread ^ b->thread) < race->actor->warp->size ? SAME_WARP : SAME_BLOCK;
}

static Label party_name(const Race *race, const Party *party, Distance distance) {
    if (is_host(party)) return label_format("the host");
    if (distance >= OTHER_STREAM)
        return label_format("%s%s", party->is_thread ? "kernel " : "", party->operation->name);
    const Launch *launch = actor_launch(race->actor);
    Label thread = thread_name(launch, party->thread);
    if (distance != SAME_LAUNCH) return thread;
    return label_format("%s of block %s", thread.text,
                        position_label(launch->config.grid, party->block).text);
}

static bool on_one_line(const Reporter *reporter, const Race *race) {
    Place a = machine_place(reporter->machine, race->earlier.site);
    Place b = machine_place(reporter->machine, race->later.site);
    return a.line == b.line && a.file == b.file;
}

// Does the line read a cell and then write that very cell, as `count += 1` does?
static bool is_lost_update(const Reporter *reporter, const Race *race) {
    const Instruction *store = race->actor->instruction;
    const Instruction *code = actor_launch(race->actor)->config.kernel->code;
    if (!race->later.writes || race->earlier.writes || !on_one_line(reporter, race)) return false;
    for (const Instruction *load = store; load > code && !(load->flags & STARTS_LINE);) {
        load--;
        if (load->opcode == OP_LOAD && load->site == race->earlier.site)
            return load->a == store->a && load->b == store->b &&
                   load->immediate == store->immediate;
    }
    return false;
}

typedef struct {
    const char *note, *help;
} Advice;

static Advice advise_within_launch(const Reporter *reporter, const Race *race, Distance distance) {
    const Kernel *kernel = actor_launch(race->actor)->config.kernel;
    const char *note = distance == SAME_LAUNCH ? "blocks run in any order, and __syncthreads() "
                                                 "only joins the threads of one block"
                                               : "no barrier lies between them";
    if (race->same_value)
        return (Advice){"the result is the same whoever comes last, but one write would do",
                        "let one thread write it, or use an atomic"};
    if (is_lost_update(reporter, race))
        return (Advice){"both may read the old value, and then one update is lost",
                        "use an atomic, such as atomicAdd, or give each thread its own cell"};
    if (race->earlier.writes && race->later.writes && on_one_line(reporter, race))
        return (Advice){note, "give each thread its own cell: check the index, or let only one "
                              "thread write"};
    if (distance == SAME_LAUNCH && kernel->orders_memory)
        return (Advice){"no fence and atomic carry the first access to the second",
                        "the first thread needs __threadfence() after its access and before the "
                        "atomic that the second one reads"};
    if (distance == SAME_LAUNCH)
        return (Advice){note, "end the kernel between the two and launch another, or use atomics"};
    if (distance == SAME_WARP && race->actor->instruction->flags & IS_VOLATILE)
        return (Advice){"lanes of a warp need not move together, and volatile does not order them",
                        "put __syncwarp() between each step's reads and writes, or use shuffles"};
    if (on_one_line(reporter, race))
        return (Advice){note, "read into a local, call __syncthreads(), then write"};
    return (Advice){note,
                    race->earlier.writes
                        ? "call __syncthreads() after the write, before the cell is used again"
                        : "call __syncthreads() after the read, before the cell is overwritten"};
}

static Advice advise(const Reporter *reporter, const Race *race, Distance distance,
                     FindingKind kind) {
    if (kind == FINDING_RACE && distance == WITH_HOST && race->object->is_incoherent)
        return (Advice){"this memory is not coherent while a kernel runs, even for atomics",
                        "allocate it with hipHostMallocCoherent"};
    if (race->earlier.is_atomic && race->later.is_atomic)
        return (Advice){"both are atomic, but the scope of one leaves the other out",
                        distance == WITH_HOST
                            ? "use system scope, as in atomicAdd_system, for what the host shares"
                            : "use device scope, as in atomicAdd, between blocks"};
    if (kind == FINDING_UNSYNCHRONIZED_HOST_ACCESS)
        return (Advice){"launches and asynchronous copies return at once, and nothing waits for "
                        "this one",
                        "call cudaDeviceSynchronize() or cudaStreamSynchronize() first"};
    if (distance == WITH_HOST)
        return (Advice){
            "nothing with system scope orders the two",
            "finish with the data, then set a flag with release at system scope (or "
            "after __threadfence_system()); read that flag with acquire before using it"};
    if (distance == OTHER_STREAM)
        return (Advice){"they are in different streams, and no event orders them",
                        "use one stream, or cudaEventRecord in the first and cudaStreamWaitEvent "
                        "in the second"};
    return advise_within_launch(reporter, race, distance);
}

static void locate_party(const Reporter *reporter, Finding *finding, const Party *party,
                         Label name) {
    LOCATE(reporter, finding, party->site, "%s%s by %s", party->writes ? "written" : "read",
           party->is_atomic && !is_host(party) ? " atomically" : "", name.text);
}

static void describe(Reporter *reporter, Finding *finding, const Race *race, Distance distance) {
    // The host's access, or else the read, is the one that goes wrong.
    const Party *subject = &race->later, *other = &race->earlier;
    if (distance == WITH_HOST ? is_host(other) : !other->writes) {
        subject = &race->earlier;
        other = &race->later;
    }
    Label name = party_name(race, subject, distance),
          other_name = party_name(race, other, distance);
    Label cell = cell_name(reporter, race->actor ? actor_launch(race->actor) : NULL, race->object,
                           race->offset, race->size);
    if (race->same_value)
        finding->message = format_text("%s and %s both write the same value to %s", other_name.text,
                                       name.text, cell.text);
    else
        finding->message = format_text("%s %s %s while %s may %sbe %s it", name.text,
                                       subject->writes ? "writes" : "reads", cell.text,
                                       other_name.text, distance == WITH_HOST ? "still " : "",
                                       other->writes ? "writing" : "reading");
    locate_party(reporter, finding, subject, name);
    locate_party(reporter, finding, other, other_name);
    if (distance >= OTHER_STREAM) {
        if (subject->is_thread)
            LOCATE(reporter, finding, subject->operation->site, "%s is launched here", name.text);
        if (other->is_thread)
            LOCATE(reporter, finding, other->operation->site, "%s is launched here",
                   other_name.text);
    } else {
        involve_thread(finding, race->earlier.block, race->earlier.thread);
    }
    Advice advice = advise(reporter, race, distance, finding->kind);
    finding->note = format_text("%s", advice.note);
    finding->help = format_text("%s", advice.help);
    finding->counted = "pairs of accesses";
    involve_cell(finding, race->object, race->offset);
}

static Cause cause_of(Reporter *reporter, const Race *race, FindingKind kind) {
    // Not waiting is one mistake, however many of the kernel's lines the host gets in the way of.
    if (kind == FINDING_UNSYNCHRONIZED_HOST_ACCESS) {
        const Party *device = is_host(&race->later) ? &race->earlier : &race->later;
        const Party *host = is_host(&race->later) ? &race->later : &race->earlier;
        return cause_at(reporter, kind, 0, device->operation->site, host->site);
    }
    return cause_at(reporter, kind, race->same_value, race->earlier.site, race->later.site);
}

static void on_race(void *context, const Race *race) {
    Reporter *reporter = context;
    Distance distance = distance_of(race);
    bool only_waiting = distance == WITH_HOST && !race->host_signals;
    Cause cause =
        cause_of(reporter, race, only_waiting ? FINDING_UNSYNCHRONIZED_HOST_ACCESS : FINDING_RACE);
    Severity severity = race->same_value ? SEVERITY_WARNING : SEVERITY_ERROR;
    Finding *finding;
    if (race->actor) {
        Actor one = *race->actor;
        one.lanes = LANE_BIT(race->later.thread - one.warp->first_thread);
        finding = report_in_kernel(reporter, cause, severity, &one, 1);
    } else {
        finding = findings_add(reporter->findings, cause, severity, 1);
    }
    if (finding) describe(reporter, finding, race, distance);
}

static void on_giving_up(void *context, const Object *object) {
    Reporter *reporter = context;
    Cause cause = {FINDING_RACE, UINT32_MAX, object->id, 0};
    Finding *finding = findings_add(reporter->findings, cause, SEVERITY_WARNING, 0);
    if (!finding) return;
    finding->count = 1;
    finding->message = format_text("there is not enough memory to check %s for races",
                                   named_array(reporter, NULL, object, 0).name.text);
    LOCATE(reporter, finding, object->allocated, "allocated here");
    finding->help = format_text("check the program on a smaller input");
}

RaceListener race_listener(Reporter *reporter) {
    return (RaceListener){reporter, on_race, on_giving_up};
}
