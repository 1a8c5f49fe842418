#include "cli/excerpt.h"
#include "cli/findings.h"
#include "tui/canvas.h"

#include <limits.h>

enum { REPORT_VERSION = 1 };

json_t *json_text(const char *text) {
    json_t *string = text ? json_string(text) : json_null();
    if (string) return string;
    char *shown = shown_text(text, INT_MAX);
    string = json_string(shown);
    free(shown);
    return string;
}

static json_t *finding_as_json(const Finding *finding) {
    json_t *locations = json_array();
    for (size_t i = 0; i < arrlenu(finding->locations); i++) {
        const Location *location = &finding->locations[i];
        json_array_append_new(locations,
                              json_pack("{so si si so}", "file", json_text(location->file), "line",
                                        location->line, "column", location->column, "label",
                                        json_text(location->label)));
    }
    return json_pack("{ss ss so so so so so sI}", "kind", FINDING_KIND_NAMES[finding->kind],
                     "severity", SEVERITY_NAMES[finding->severity], "message",
                     json_text(finding->message), "locations", locations, "context",
                     json_text(finding->context), "note", json_text(finding->note), "help",
                     json_text(finding->help), "count", (json_int_t)finding->count);
}

static json_t *list_as_json(const Finding *findings) {
    json_t *list = json_array();
    for (size_t i = 0; i < arrlenu(findings); i++)
        json_array_append_new(list, finding_as_json(&findings[i]));
    return list;
}

static json_t *with_counters(json_t *object, const Counters *counters) {
#define X(name) json_object_set_new(object, #name, json_integer((json_int_t)counters->name));
    COST_COUNTERS(X)
#undef X
    return object;
}

static json_t *kernel_as_json(const KernelCosts *kernel) {
    json_t *lines = json_array();
    for (size_t i = 0; i < arrlenu(kernel->lines); i++) {
        const LineCosts *line = &kernel->lines[i];
        json_t *place = json_pack("{so si}", "file", json_text(line->file), "line", line->line);
        json_array_append_new(lines, with_counters(place, &line->counters));
    }
    return json_pack("{so sI sI sI sI so so}", "kernel", json_text(kernel->kernel->name),
                     "launches", (json_int_t)kernel->launches, "blocks", (json_int_t)kernel->blocks,
                     "threads", (json_int_t)kernel->threads, "depth", (json_int_t)kernel->depth,
                     "total", with_counters(json_object(), &kernel->total), "lines", lines);
}

json_t *report_as_json(const Findings *findings, const KernelCosts *kernels) {
    canvas_set_locale();
    json_t *report = json_pack("{si so so sb}", "version", REPORT_VERSION, "findings",
                               list_as_json(findings->list), "hints", list_as_json(findings->hints),
                               "truncated", findings->overflowed);
    if (!kernels) return report;
    json_t *costs = json_array();
    for (size_t i = 0; i < arrlenu(kernels); i++)
        json_array_append_new(costs, kernel_as_json(&kernels[i]));
    json_object_set_new(report, "costs", costs);
    return report;
}
