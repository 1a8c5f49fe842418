// Writes down a run as a trace, to compare with a GPU's. See gpu/trace/trace.h.
#ifndef SIM_REPLAY_TRACER_H
#define SIM_REPLAY_TRACER_H

#include "gpu/trace/trace.h"
#include "sim/vm/launch.h"

typedef struct Tracer Tracer;

// Call it before the machine's first operation. The trace is the caller's: see trace_start.
Tracer *tracer_attach(Machine *machine, struct trace *trace);
// To be the session's `launch_issued` hook, with the tracer as its context.
void tracer_note_launch(void *tracer, const LaunchConfig *config);
void tracer_free(Tracer *tracer);

// Whether a trace has a record of this launch.
bool trace_lists(const Operation *launch);
// Adds a launch with nothing in it, and returns its number.
uint64_t trace_add_config(struct trace *trace, const LaunchConfig *config);
// The number by which a trace knows something that the host allocated.
uint64_t trace_allocation_of(const Machine *machine, uint32_t object);

#endif
