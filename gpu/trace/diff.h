// Compares two traces. `expected` is usually the simulator's and `actual` a GPU's.
#ifndef GPU_TRACE_DIFF_H
#define GPU_TRACE_DIFF_H

#include "gpu/trace/trace.h"

enum trace_verdict {
    TRACE_CELL_EQUAL, // integers exactly, floats within the tolerance
    TRACE_CELL_DIFFERENT,
    TRACE_CELL_SKIPPED,   // undefined or an address: whatever the GPU held is right
    TRACE_CELL_UNORDERED, // depends on order: counted, never a failure
    TRACE_VERDICT_COUNT
};

enum trace_verdict trace_compare_cells(enum trace_type type, struct trace_cell expected,
                                       struct trace_cell actual);

// Look-ups for a view that shows a trace beside a live run. NULL if the row was not recorded.
const struct trace_row *trace_find_shared(const struct trace *trace, uint64_t launch,
                                          uint64_t block, uint64_t barrier, const char *name);
const struct trace_row *trace_find_buffer(const struct trace *trace, uint64_t launch,
                                          uint64_t allocation);
// The row of `other` that stands for one of trace's shared rows, or NULL.
const struct trace_row *trace_matching_shared(const struct trace *trace, uint64_t launch,
                                              uint64_t block, const struct trace_row *row,
                                              const struct trace *other);

// False, with a message, if `other` (read from the file `name`) is of another program. An edited
// source whose first launch is of the same kernel counts as the same program.
bool trace_check_same_program(const struct trace *trace, const struct trace *other,
                              const char *name, struct trace_error *error);

enum trace_diff_status { TRACE_DIFF_MATCH, TRACE_DIFF_DIFFERENT, TRACE_DIFF_REFUSED };

// The whole `diff` command: prints the rows of two files side by side and a verdict to `out`, or
// why a file is refused to `errors`. Long traces are abridged unless `all_rows` is set.
enum trace_diff_status trace_diff_files(const char *expected_path, const char *actual_path,
                                        bool all_rows, FILE *out, FILE *errors);

#endif
