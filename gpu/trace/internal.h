// Shared by the files of gpu/trace and their tests.
#ifndef GPU_TRACE_INTERNAL_H
#define GPU_TRACE_INTERNAL_H

#include "gpu/trace/diff.h"

// Every line but the first ends in " #" and this check, in four hex digits, so that an edit is
// found at its line.
unsigned trace_line_check(const char *line, size_t length);
enum { TRACE_CHECK_LENGTH = 6, TRACE_SOURCE_LINE = 3 };

bool trace_parse_number(const char *text, uint64_t *number);
uint64_t trace_grid_blocks(const struct trace_launch *launch);
bool trace_same_shape(const struct trace_launch *launch, const struct trace_launch *other);

// A row of the expected trace, and the row that stands for it in the actual one.
struct trace_pair {
    uint64_t launch, block;
    bool is_buffer;
    const struct trace_row *expected, *actual;
    size_t cell_count;       // that both recorded
    size_t first_difference; // SIZE_MAX if there is none
};

struct trace_comparison {
    uint64_t cells[TRACE_VERDICT_COUNT];
    uint64_t differences;       // in cells, and in the number or shape of launches and barriers
    char first_difference[512]; // names launch, block, barrier, array and cell
};

typedef void trace_pair_visitor(void *context, const struct trace_pair *pair);
// `visit`, unless it is NULL, is called for each pair of rows.
struct trace_comparison trace_compare(const struct trace *expected, const struct trace *actual,
                                      trace_pair_visitor *visit, void *context);
// What to call each side: "simulator" and "hardware", or "first" and "second" if they are alike.
const char *trace_side_name(const struct trace *expected, const struct trace *actual,
                            const struct trace *side);

#endif
