// Makes one finding of each cause. Its message is about the first pair, and its advice is written
// again whenever a new kind of pair joins it.
#include "sim/check/race/causes.h"
#include "sim/check/race/code_shape.h"

enum { MAX_LOCATIONS = 12 };

// Pairs that agree in all of this have the same diagnosis.
typedef struct {
    Site sites[2], operation_sites[2];
    uint8_t kind, distance, same_value, host_does_not_wait;
} PairKey;

typedef struct {
    Reporter *reporter;
    RaceCause *causes; // stb_ds array
    struct {
        PairKey key;
        Cause value;
    } *known_pairs;
    ptrdiff_t last_pair;
} RaceReporter;

static bool is_host(const RaceSide *side) { return side->operation->stream == HOST_STREAM; }

static const Launch *launch_of(const Race *race) {
    return race->access ? actor_launch(&race->access->actor) : NULL;
}

static Label side_name(const Race *race, const RaceSide *side, Distance distance) {
    if (is_host(side)) return label_format("the host");
    if (distance >= OTHER_STREAM)
        return label_format("%s%s", side->kernel ? "kernel " : "", side->operation->name);
    const Launch *launch = launch_of(race);
    Label thread = thread_name(launch, side->thread);
    if (distance != SAME_LAUNCH) return thread;
    return label_format("%s of block %s", thread.text,
                        position_label(launch->config.grid, side->block).text);
}

static const char *past_participle(const RaceSide *side) {
    bool is_atomic =
        side->kernel && side->is_atomic &&
        side->kernel->code[find_access(side->kernel, side->site, side->writes, 0)].opcode ==
            OP_ATOMIC;
    if (is_atomic) return side->writes ? "written atomically" : "read atomically";
    return side->writes ? "written" : "read";
}

static char *headline(const Race *race, const RaceSide *subject, Label name, Label other_name,
                      Label cell) {
    const RaceSide *other = subject == &race->later ? &race->earlier : &race->later;
    if (race->kind == RACE_READ_ONLY)
        return format_text(
            "%s reads %s through the read-only cache, but this launch has written it", name.text,
            cell.text);
    if (race->kind == RACE_LACKS_ACQUIRE && !race->later.writes)
        return format_text("%s reads %s, which %s wrote, with no fence to make that write visible",
                           name.text, cell.text, other_name.text);
    if (race->same_value)
        return format_text("%s and %s both write the same value to %s", other_name.text, name.text,
                           cell.text);
    return format_text("%s %s %s while %s may %sbe %s it", name.text,
                       subject->writes ? "writes" : "reads", cell.text, other_name.text,
                       is_host(subject) ? "still " : "", other->writes ? "writing" : "reading");
}

static void describe(Reporter *reporter, Finding *finding, const Race *race, Distance distance) {
    // The host's access, or else the read, is the one that goes wrong.
    const RaceSide *subject = &race->later, *other = &race->earlier;
    bool host_is_at_fault = distance == WITH_HOST && race->kind != RACE_LACKS_ACQUIRE;
    if (host_is_at_fault ? is_host(other) : !other->writes) {
        subject = &race->earlier;
        other = &race->later;
    }
    Label name = side_name(race, subject, distance), other_name = side_name(race, other, distance);
    Label cell = cell_name(reporter, launch_of(race), race->object, race->offset, race->size);
    finding->message = headline(race, subject, name, other_name, cell);
    LOCATE(reporter, finding, users_site(reporter, subject->site, subject->operation), "%s by %s",
           past_participle(subject), name.text);
    LOCATE(reporter, finding, users_site(reporter, other->site, other->operation), "%s by %s",
           past_participle(other), other_name.text);
    if (distance >= OTHER_STREAM) {
        if (subject->kernel && !is_library_site(reporter, subject->site))
            LOCATE(reporter, finding, subject->operation->site, "%s is launched here", name.text);
        if (other->kernel && !is_library_site(reporter, other->site))
            LOCATE(reporter, finding, other->operation->site, "%s is launched here",
                   other_name.text);
    } else {
        involve_thread(finding, race->earlier.block, race->earlier.thread);
    }
    finding->counted = "pairs of accesses";
    involve_cell(finding, race->object, race->offset);
}

// Counts the race. Returns its finding only if that is new.
static Finding *start_finding(Reporter *reporter, Cause key, const Race *race,
                              const Diagnosis *pair) {
    Finding *finding;
    if (race->access) {
        Actor one = race->access->actor;
        one.lanes = LANE_BIT(race->later.thread - one.warp->first_thread);
        finding = report_in_kernel(reporter, key, pair->severity, &one, 1);
    } else {
        finding = findings_add(reporter->findings, key, pair->severity, 1);
    }
    if (finding) describe(reporter, finding, race, pair->distance);
    return finding;
}

// A cause that began as a warning is told again, from its first error.
static void retell(Reporter *reporter, Finding *finding, Cause key, const Race *race,
                   const Diagnosis *pair) {
    Findings *findings = reporter->findings, scratch = {0};
    reporter->findings = &scratch;
    Finding *error = start_finding(reporter, key, race, pair), warning = *finding;
    reporter->findings = findings;
    *finding = *error;
    finding->count = warning.count;
    *error = warning;
    findings_free(&scratch);
}

static void add_location(const Reporter *reporter, Finding *finding, Site site, const char *label,
                         bool may_share_line) {
    Place place = machine_place(reporter->machine, site);
    if (!place.file || arrlen(finding->locations) >= MAX_LOCATIONS ||
        is_library_site(reporter, site))
        return;
    for (const Location *old = finding->locations; old != END_OF(finding->locations); old++)
        if (old->line == place.line && !strcmp(old->file, place.file) &&
            (!may_share_line || old->column == place.column))
            return;
    finding_locate(finding, place, "%s", label);
}

static void add_pair(const Reporter *reporter, Finding *finding, const Race *race,
                     const RaceCause *cause) {
    const Fences *fences = &cause->main.fences;
    add_location(reporter, finding, fences->wait,
                 fences->wait == fences->signal ? "the signal, and the wait" : "the wait", true);
    if (fences->lacks_release) add_location(reporter, finding, fences->signal, "the signal", true);
    const RaceSide *sides[] = {&race->later, &race->earlier};
    for (size_t i = 0; i < COUNT_OF(sides); i++)
        add_location(reporter, finding, sides[i]->site,
                     sides[i]->writes ? "this write races too" : "this read races too", false);
    free(finding->note);
    free(finding->help);
    Advice advice = advise_on_race(cause);
    finding->note = advice.note;
    finding->help = advice.help;
}

static Cause report_new_pair(RaceReporter *races, const Race *race) {
    Reporter *reporter = races->reporter;
    Findings *findings = reporter->findings;
    Diagnosis pair = diagnose_race(race);
    size_t index = add_to_causes(reporter->machine, &races->causes, &pair);
    bool only_waiting = pair.mistake == MISTAKE_HOST_DOES_NOT_WAIT;
    Cause key = {only_waiting ? FINDING_UNSYNCHRONIZED_HOST_ACCESS : FINDING_RACE, .detail = index};
    start_finding(reporter, key, race, &pair);
    ptrdiff_t known = hmgeti(findings->by_cause, key);
    if (known < 0) { // there are too many findings, so nothing more need be known about it
        RaceCause unshown = arrpop(races->causes);
        arrfree(unshown.pairs);
        return key;
    }
    Finding *finding = &findings->list[findings->by_cause[known].value];
    if (pair.severity < finding->severity) retell(reporter, finding, key, race, &pair);
    add_pair(reporter, finding, race, &races->causes[index]);
    return key;
}

// A library orders its own threads in ways that rely on the hardware, so that is no finding.
static bool is_librarys(const Reporter *reporter, const Race *race) {
    SiteKind earlier = module_site_kind(reporter->machine->module, race->earlier.site);
    SiteKind later = module_site_kind(reporter->machine->module, race->later.site);
    if (earlier == SITE_LIBRARYS && later == SITE_LIBRARYS) return true;
    // A function with fences, such as a hash table's insert, is made for many threads at once.
    // Two atomics race only through their scope, which the user chooses.
    bool are_atomic = race->earlier.is_atomic && race->later.is_atomic;
    if (earlier == SITE_FENCED_CALL && later == SITE_FENCED_CALL && !are_atomic &&
        race->object->space != SPACE_SHARED)
        return true;
    // A library may hand its own variable to the user's code, as a reduction does to `join`.
    const StaticObject *variable = race->object->declaration;
    return variable && is_library_site(reporter, variable->declared) &&
           (race->same_value || earlier == SITE_LIBRARYS || later == SITE_LIBRARYS);
}

static void on_race(void *context, const Race *race) {
    RaceReporter *races = context;
    Distance distance = distance_of(race);
    PairKey key = {{race->earlier.site, race->later.site},
                   .kind = race->kind,
                   .distance = distance,
                   .same_value = race->same_value,
                   .host_does_not_wait = distance == WITH_HOST && host_does_not_wait(race)};
    if (distance >= OTHER_STREAM) {
        key.operation_sites[0] = race->earlier.operation->site;
        key.operation_sites[1] = race->later.operation->site;
    }
    // A million threads that race bring the same pair a million times in a row.
    if (races->last_pair < 0 ||
        memcmp(&races->known_pairs[races->last_pair].key, &key, sizeof key) != 0)
        races->last_pair = hmgeti(races->known_pairs, key);
    if (races->last_pair >= 0) {
        if (races->known_pairs[races->last_pair].value.kind == FINDING_KIND_COUNT) return;
        // The finding exists, or there is no room for it: the severity decides nothing new.
        findings_add(races->reporter->findings, races->known_pairs[races->last_pair].value,
                     SEVERITY_WARNING, 1);
        return;
    }
    Cause cause = distance < OTHER_STREAM && is_librarys(races->reporter, race)
                      ? (Cause){.kind = FINDING_KIND_COUNT}
                      : report_new_pair(races, race);
    hmput(races->known_pairs, key, cause);
}

static void on_giving_up(void *context, const Object *object) {
    Reporter *reporter = ((RaceReporter *)context)->reporter;
    Cause cause = {FINDING_RACE, UINT32_MAX, object->id, 0};
    Finding *finding = findings_add(reporter->findings, cause, SEVERITY_WARNING, 0);
    if (!finding) return;
    finding->count = 1;
    finding->message = format_text("there is not enough memory to check %s for races",
                                   named_array(reporter, NULL, object, 0).name.text);
    LOCATE(reporter, finding, object->allocated, "allocated here");
    finding->help = format_text("check the program on a smaller input");
}

static void on_close(void *context) {
    RaceReporter *races = context;
    causes_free(&races->causes);
    hmfree(races->known_pairs);
    free(races);
}

RaceListener race_listener(Reporter *reporter) {
    RaceReporter races = {.reporter = reporter, .last_pair = -1};
    return (RaceListener){duplicate(&races, sizeof races), on_race, on_giving_up, on_close};
}
