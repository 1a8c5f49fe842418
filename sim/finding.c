#include "sim/finding.h"

const char *const FINDING_KIND_NAMES[FINDING_KIND_COUNT] = {
#define X(name, text) text,
    FINDING_KINDS(X)
#undef X
};

const char *const SEVERITY_NAMES[3] = {"error", "warning", "hint"};

bool finding_kind_named(const char *name, FindingKind *kind) {
    for (*kind = 0; *kind < FINDING_KIND_COUNT; ++*kind)
        if (strcmp(name, FINDING_KIND_NAMES[*kind]) == 0) return true;
    return false;
}

Finding *findings_add(Findings *findings, Cause cause, Severity severity, uint64_t count) {
    // A million threads that race bring the same cause a million times in a row.
    ptrdiff_t known = findings->last_cause;
    if (!findings->by_cause || known < 0 ||
        memcmp(&findings->by_cause[known].key, &cause, sizeof cause) != 0)
        known = findings->last_cause = hmgeti(findings->by_cause, cause);
    Finding **list = severity == SEVERITY_HINT ? &findings->hints : &findings->list;
    if (known >= 0) {
        (*list)[findings->by_cause[known].value].count += count;
        return NULL;
    }
    size_t index = arrlenu(*list);
    if (index == MAX_FINDINGS) {
        findings->overflowed |= severity != SEVERITY_HINT;
        findings->lost_error |= severity == SEVERITY_ERROR;
        return NULL;
    }
    hmput(findings->by_cause, cause, index);
    Finding finding = {
        .kind = cause.kind, .severity = severity, .count = count, .counted = "accesses"};
    arrput(*list, finding);
    return &(*list)[index];
}

void finding_locate(Finding *finding, Place place, const char *label, ...) {
    if (!place.file || place.line <= 0) return;
    va_list arguments;
    va_start(arguments, label);
    Location location = {format_text("%s", place.file), place.line, place.column,
                         format_text_list(label, arguments)};
    va_end(arguments);
    arrput(finding->locations, location);
}

size_t findings_count(const Findings *findings, Severity severity) {
    size_t count = 0;
    for (size_t i = 0; i < arrlenu(findings->list); i++)
        count += findings->list[i].severity == severity;
    return count;
}

bool findings_have_error(const Findings *findings) {
    return findings->lost_error || findings_count(findings, SEVERITY_ERROR) > 0;
}

static void finding_free(Finding *finding) {
    for (size_t i = 0; i < arrlenu(finding->locations); i++) {
        free(finding->locations[i].file);
        free(finding->locations[i].label);
    }
    arrfree(finding->locations);
    free(finding->message);
    free(finding->context);
    free(finding->note);
    free(finding->help);
}

void findings_drop(Finding **list, size_t index) {
    finding_free(&(*list)[index]);
    arrdel(*list, index);
}

void findings_free(Findings *findings) {
    for (size_t i = 0; i < arrlenu(findings->hints); i++) finding_free(&findings->hints[i]);
    arrfree(findings->hints);
    for (size_t i = 0; i < arrlenu(findings->list); i++) finding_free(&findings->list[i]);
    arrfree(findings->list);
    hmfree(findings->by_cause);
    *findings = (Findings){0};
}
