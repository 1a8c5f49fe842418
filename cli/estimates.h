// Estimated times, as text for people and as JSON for tools.
#ifndef CLI_ESTIMATES_H
#define CLI_ESTIMATES_H

#include "sim/runtime/session.h"

#include <jansson.h>
#include <stdio.h>

// A few lines for each kernel, and then the roofline.
void print_estimates(FILE *stream, const SessionOutcome *outcome);
// Says once what the times were that the program took, if it took any.
void print_timing_notes(const SessionOutcome *outcome, bool showed_estimates);
json_t *estimates_as_json(const SessionOutcome *outcome);

#endif
