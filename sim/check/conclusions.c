// What can be decided only when the program has ended: the order of the findings, which hints are
// worth showing, and whose names for the runtime's calls the reader knows.
#include "sim/check/reporter.h"

#include <ctype.h>

// That a program never looks at a failure is known only at its end, long after the symptoms.
static void put_causes_first(Finding *list) {
    size_t moved = 0;
    for (size_t i = 0; i < arrlenu(list); i++) {
        if (!list[i].true_position) continue;
        Finding cause = list[i];
        size_t position = SMALLER(cause.true_position - 1 + moved, i);
        moved++;
        memmove(&list[position + 1], &list[position], (i - position) * sizeof *list);
        list[position] = cause;
    }
}

static bool is_on_line_of(const Finding *finding, const Finding *cause) {
    for (size_t i = 0; cause->locations && i < arrlenu(finding->locations); i++)
        if (finding->locations[i].line == cause->locations->line &&
            !strcmp(finding->locations[i].file, cause->locations->file))
            return true;
    return false;
}

// A thread that strays into another's cell races with it, and no barrier would cure that.
static void drop_symptoms(Finding **list) {
    for (size_t i = arrlenu(*list); i--;) {
        const Finding *race = &(*list)[i];
        bool is_symptom = false;
        for (const Finding *cause = *list; cause != END_OF(*list); cause++)
            is_symptom |=
                race->kind == FINDING_RACE && cause->causes_races && is_on_line_of(race, cause);
        if (is_symptom) findings_drop(list, i);
    }
}

// One missing guard sends a thread past the end of each array that it uses, and one array that is
// too small is overrun on each line that uses it.
static bool is_same_overrun(const Finding *first, const Finding *later) {
    if (first->kind != FINDING_OUT_OF_BOUNDS || later->kind != first->kind || !first->has_cell ||
        !later->has_cell || !later->locations || first->operation != later->operation ||
        !first->help || !later->help || strcmp(first->help, later->help) != 0)
        return false;
    return first->object == later->object || (first->threads->block == later->threads->block &&
                                              first->threads->thread == later->threads->thread);
}

static void merge_overruns(Finding **list) {
    for (size_t first = 0; first < arrlenu(*list); first++)
        for (size_t later = first + 1; later < arrlenu(*list);) {
            const Finding *other = &(*list)[later];
            if (!is_same_overrun(&(*list)[first], other)) {
                later++;
                continue;
            }
            const Location *place = other->locations;
            finding_locate(&(*list)[first], (Place){place->file, place->line, place->column, NULL},
                           "%s", place->label);
            (*list)[first].count += other->count;
            findings_drop(list, later);
        }
}

// Beside an error, a hint is most likely one more of its symptoms.
static void choose_hints(Findings *findings) {
    size_t wanted = findings_have_error(findings) ? 0 : MAX_HINTS;
    for (size_t i = 0; i < arrlenu(findings->list); i++)
        if (findings->list[i].kind == FINDING_UNINITIALIZED) wanted = 0;
    while (arrlenu(findings->hints) > wanted)
        findings_drop(&findings->hints, arrlenu(findings->hints) - 1);
}

// Checkers name the runtime's calls and constants as CUDA does.
static void respell_for_hip(char **text) {
    static const char *const SPELLINGS[][2] = {
        {"cudaFreeHost", "hipHostFree"}, {"cudaMallocHost", "hipHostMalloc"}, {"cuda", "hip"}};
    char *respelled = NULL;
    for (const char *at = *text; at && *at;) {
        bool starts_word = at == *text || !(isalnum((unsigned char)at[-1]) || at[-1] == '_');
        size_t i = starts_word && starts_with(at, "cuda") && isupper((unsigned char)at[4])
                       ? 0
                       : COUNT_OF(SPELLINGS);
        while (i < COUNT_OF(SPELLINGS) && !starts_with(at, SPELLINGS[i][0])) i++;
        if (i == COUNT_OF(SPELLINGS)) {
            append_bytes(&respelled, at++, 1);
            continue;
        }
        append_text(&respelled, "%s", SPELLINGS[i][1]);
        at += strlen(SPELLINGS[i][0]);
    }
    if (!respelled) return;
    free(*text);
    *text = format_text("%s", respelled);
    arrfree(respelled);
}

static void respell_advice(Finding *list) {
    for (size_t i = 0; i < arrlenu(list); i++) {
        respell_for_hip(&list[i].note);
        respell_for_hip(&list[i].help);
    }
}

static void on_program_end(void *context, bool has_exited) {
    Reporter *reporter = context;
    Findings *findings = reporter->findings;
    (void)has_exited;
    put_causes_first(findings->list);
    drop_symptoms(&findings->list);
    merge_overruns(&findings->list);
    choose_hints(findings);
    if (!reporter->machine->uses_hip) return;
    respell_advice(findings->list);
    respell_advice(findings->hints);
}

Observer conclusions_observer(Reporter *reporter) {
    return (Observer){.context = reporter, .program_end = on_program_end};
}
