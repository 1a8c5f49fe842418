// Finds the row of one trace that stands for a place in a run, or for a row of another trace.
#include "gpu/trace/internal.h"

#include <string.h>

struct row_range {
    const struct trace_row *rows;
    size_t count;
};

static struct row_range rows_at(const struct trace *trace, uint64_t launch, uint64_t block,
                                uint64_t barrier) {
    if (launch >= trace->launch_count || block >= trace->launches[launch].block_count)
        return (struct row_range){0};
    const struct trace_block *record = &trace->launches[launch].blocks[block];
    size_t first = 0, count = 0;
    for (size_t end = record->row_count; first < end;) {
        size_t middle = first + (end - first) / 2;
        if (record->rows[middle].barrier < barrier)
            first = middle + 1;
        else
            end = middle;
    }
    while (first + count < record->row_count && record->rows[first + count].barrier == barrier)
        count++;
    return (struct row_range){count ? record->rows + first : NULL, count};
}

const struct trace_row *trace_find_shared(const struct trace *trace, uint64_t launch,
                                          uint64_t block, uint64_t barrier, const char *name) {
    struct row_range range = rows_at(trace, launch, block, barrier);
    for (size_t i = 0; i < range.count; i++)
        if (strcmp(range.rows[i].name, name) == 0) return &range.rows[i];
    return NULL;
}

const struct trace_row *trace_find_buffer(const struct trace *trace, uint64_t launch,
                                          uint64_t allocation) {
    if (launch >= trace->launch_count) return NULL;
    const struct trace_launch *record = &trace->launches[launch];
    for (size_t i = 0; i < record->buffer_count; i++)
        if (record->buffers[i].allocation == allocation) return &record->buffers[i];
    return NULL;
}

// Two functions, or two instances of a template, may each have an array of one name. An edit may
// also have moved the declaration, so the line cannot be required: the most alike row is taken.
const struct trace_row *trace_matching_shared(const struct trace *trace, uint64_t launch,
                                              uint64_t block, const struct trace_row *row,
                                              const struct trace *other) {
    struct row_range range = rows_at(other, launch, block, row->barrier);
    struct row_range own = rows_at(trace, launch, block, row->barrier);
    size_t namesakes = 0;
    for (size_t i = 0; i < own.count; i++) namesakes += strcmp(own.rows[i].name, row->name) == 0;

    const struct trace_row *renumbered = NULL;
    for (size_t i = 0; i < range.count; i++) {
        const struct trace_row *candidate = &range.rows[i];
        if (strcmp(candidate->name, row->name) != 0) continue;
        if (candidate->type == row->type && candidate->total_cells == row->total_cells &&
            other->arrays[candidate->array].line == trace->arrays[row->array].line)
            return candidate;
        if (namesakes == 1) renumbered = candidate;
    }
    return renumbered;
}

bool trace_check_same_program(const struct trace *trace, const struct trace *other,
                              const char *name, struct trace_error *error) {
    const char *kernel = trace->launch_count ? trace->launches[0].kernel : "no kernel";
    const char *other_kernel = other->launch_count ? other->launches[0].kernel : "no kernel";
    if (trace->source_hash == other->source_hash || strcmp(kernel, other_kernel) == 0) return true;
    snprintf(error->message, sizeof error->message,
             "%.200s:%d: this trace is of another program: its source differs, and it launches "
             "%.80s first, not %.80s",
             name, TRACE_SOURCE_LINE, other_kernel, kernel);
    return false;
}
