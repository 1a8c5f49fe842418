// Prepares a source file for recording: after each declaration of a shared array that the
// simulator listed, it inserts a macro of gpu/recorder/recorder.cuh. No line moves, so the
// compiler's messages and the trace's lines are those of the learner's file.
#ifndef GPU_TOOL_INSTRUMENT_H
#define GPU_TOOL_INSTRUMENT_H

#include "gpu/trace/trace.h"

// `file_name` is without folders, as in the trace.
void instrument(const struct trace *reference, const char *file_name, const char *source,
                FILE *out);

#endif
