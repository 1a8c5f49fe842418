// The user's own text on its way to a terminal: lines of source, names and paths.
#ifndef CLI_EXCERPT_H
#define CLI_EXCERPT_H

#include <stdio.h>

// A line of a file's text, counted from 1, without its ending or a byte order mark. The caller
// frees it. NULL if there is no text or no such line.
char *source_line(const char *text, int number);

// The text with tabs as spaces and control characters made visible, cut to `width` columns.
// The caller frees it. canvas_set_locale must have been called.
char *shown_text(const char *text, int width);

#endif
