// Decides which racing pairs have one cause.
#include "sim/check/race/causes.h"

static bool shares_line(const Machine *machine, const Site a[2], const Site b[2]) {
    for (unsigned i = 0; i < 4; i++)
        if (on_one_line(machine, a[i / 2], b[i % 2])) return true;
    return false;
}

static bool has_same_lines(const Machine *machine, const Site a[2], const Site b[2]) {
    return (on_one_line(machine, a[0], b[0]) && on_one_line(machine, a[1], b[1])) ||
           (on_one_line(machine, a[0], b[1]) && on_one_line(machine, a[1], b[0]));
}

static CodeRange common_part(CodeRange a, CodeRange b) {
    return (CodeRange){LARGER(a.first, b.first), SMALLER(a.end, b.end)};
}

// A barrier needs an instruction on each side of it.
static bool fits_barrier(CodeRange gap) { return gap.first + 1 < gap.end; }

// Pairs of one kernel, with no flag or lock between them.
static bool have_one_cure_in_launch(const Machine *machine, const Diagnosis *a,
                                    const Diagnosis *b) {
    // No barrier cures a lost update, and no atomic cures the rest.
    unsigned either = a->facts | b->facts, both = a->facts & b->facts;
    if (either & FACT_LOST_UPDATE && !(both & FACT_UPDATE)) return false;
    if (a->unused_coordinate && a->unused_coordinate == b->unused_coordinate) return true;
    bool crosses_blocks = a->distance == SAME_LAUNCH || b->distance == SAME_LAUNCH;
    if (a->object == b->object && (crosses_blocks || shares_line(machine, a->sites, b->sites)))
        return true;
    bool may_be_one_barrier = a->object == b->object || (a->is_shared && b->is_shared);
    return may_be_one_barrier && !(either & (FACT_UPDATE | FACT_OVERWRITES)) &&
           fits_barrier(common_part(a->gap, b->gap));
}

// A flag that cannot pass order makes races on all the data that it was to guard.
static bool is_symptom_of(const Diagnosis *pair, const Diagnosis *flag) {
    if (pair->mistake == MISTAKE_HOST_HANDOVER) // its root is the launch
        return pair->roots[0] == flag->roots[1] && flag->mistake != MISTAKE_STREAMS;
    if (flag->mistake == MISTAKE_NARROW_SCOPE)
        return pair->mistake == MISTAKE_HANDOVER && pair->kernel == flag->kernel;
    bool is_as_far = pair->distance >= flag->distance || !pair->is_shared;
    return flag->mistake == MISTAKE_PLAIN_FLAG && pair->kernel == flag->kernel && is_as_far &&
           (pair->mistake == MISTAKE_IN_LAUNCH || pair->mistake == MISTAKE_HANDOVER);
}

static bool have_one_cause(const Machine *machine, const Diagnosis *old, const Diagnosis *pair) {
    if ((old->mistake == MISTAKE_HOST_DOES_NOT_WAIT) !=
        (pair->mistake == MISTAKE_HOST_DOES_NOT_WAIT))
        return false;
    if (old->mistake == MISTAKE_HOST_DOES_NOT_WAIT)
        return shares_line(machine, old->roots, pair->roots);
    if (has_same_lines(machine, old->sites, pair->sites) || is_symptom_of(pair, old)) return true;
    if (old->mistake == MISTAKE_HANDOVER && pair->mistake == MISTAKE_IN_LAUNCH)
        return old->object == pair->object && shares_line(machine, old->sites, pair->sites);
    if (old->mistake != pair->mistake) return false;
    if (old->mistake == MISTAKE_STREAMS) return has_same_lines(machine, old->roots, pair->roots);
    if (old->mistake != MISTAKE_IN_LAUNCH) return shares_line(machine, old->roots, pair->roots);
    return old->kernel == pair->kernel && have_one_cure_in_launch(machine, old, pair);
}

// The more specific mistake; or else the pair that lacks more, or whose threads are further apart.
static bool says_more(const Diagnosis *pair, const Diagnosis *main) {
    if (pair->mistake != main->mistake) return main->mistake == MISTAKE_IN_LAUNCH;
    if (pair->fences.lacks_release != main->fences.lacks_release) return pair->fences.lacks_release;
    if ((pair->facts ^ main->facts) & FACT_LOST_UPDATE) return pair->facts & FACT_LOST_UPDATE;
    if (!pair->unused_coordinate != !main->unused_coordinate) return pair->unused_coordinate;
    return pair->distance > main->distance;
}

static size_t find_cause(const Machine *machine, const RaceCause *causes, const Diagnosis *pair) {
    for (size_t i = 0; i < arrlenu(causes); i++)
        for (size_t k = 0; k < arrlenu(causes[i].pairs); k++)
            if (have_one_cause(machine, &causes[i].pairs[k], pair)) return i;
    return arrlenu(causes);
}

size_t add_to_causes(const Machine *machine, RaceCause **causes, const Diagnosis *pair) {
    enum { MAX_PAIRS = 64 }; // past this, a pair is counted but no other is compared with it
    size_t index = find_cause(machine, *causes, pair);
    if (!*causes || index == arrlenu(*causes))
        arrput(*causes,
               ((RaceCause){.main = *pair, .facts_of_all = pair->facts, .gap = pair->gap}));
    RaceCause *cause = &(*causes)[index];
    Severity severity = SMALLER(cause->main.severity, pair->severity);
    if (says_more(pair, &cause->main)) cause->main = *pair;
    cause->main.severity = severity;
    cause->facts_of_any |= pair->facts;
    cause->facts_of_all &= pair->facts;
    cause->gap = common_part(cause->gap, pair->gap);
    if (arrlen(cause->pairs) < MAX_PAIRS) arrput(cause->pairs, *pair);
    return index;
}

void causes_free(RaceCause **causes) {
    for (size_t i = 0; i < arrlenu(*causes); i++) arrfree((*causes)[i].pairs);
    arrfree(*causes);
}
