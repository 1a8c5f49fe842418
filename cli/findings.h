// Findings and costs as text for people, and as JSON for tools.
#ifndef CLI_FINDINGS_H
#define CLI_FINDINGS_H

#include "sim/check/costs.h"
#include "sim/finding.h"

#include <jansson.h>
#include <stdio.h>

// Is this a terminal that shows colour, for a user who has not set NO_COLOR?
bool stream_wants_colour(FILE *stream);

// One finding with its source lines, read from the files that it names.
void print_finding(FILE *stream, const Finding *finding, bool colour);
// All of them, and a line that sums them up. Prints nothing if there are none.
void print_findings(FILE *stream, const Findings *findings, bool colour);
// A table for each kernel, with a row for each source line.
void print_costs(FILE *stream, const KernelCosts *kernels);

// JSON holds only UTF-8, and a file's name may not be.
json_t *json_text(const char *text);
// {"version", "findings": [...]}, and "costs" unless `kernels` is NULL. The caller may add keys.
json_t *report_as_json(const Findings *findings, const KernelCosts *kernels);

#endif
