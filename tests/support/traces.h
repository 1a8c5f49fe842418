// Small traces for tests, written as their records without checks, header or end.
#ifndef TESTS_SUPPORT_TRACES_H
#define TESTS_SUPPORT_TRACES_H

#include "gpu/trace/diff.h"

#define SIMULATOR_HEADER "simulator lanes 32\nsource 0000000000000001\nlimits launches=4\n"
#define HARDWARE_HEADER                                                                            \
    "hardware \"Test GPU\" driver \"1.2\" lanes 32\nsource 0000000000000001\nlimits launches=4\n"

// A whole file with these records, kept until the test program ends.
const char *sealed_trace(const char *records);
// Fails the test if they are refused.
struct trace trace_of(const char *records);
const char *text_of_trace(const struct trace *trace);
// Why a file is refused, or "" if it is read.
const char *refusal_of(const char *text);

#endif
