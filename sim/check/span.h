// Debug information gives a column, not an extent. This finds the expression around that column,
// so that it can be underlined: all of `tile[t - offset]`, or the left side of an assignment.
#ifndef SIM_CHECK_SPAN_H
#define SIM_CHECK_SPAN_H

#include <stddef.h>

// Bytes of a line, from `start` up to but without `end`.
typedef struct {
    size_t start, end;
} SourceSpan;

// `column` counts bytes from 1. With no column, or one past the line, it is the whole line.
SourceSpan span_at(const char *line, size_t length, int column);

#endif
