// Sets a lesson's paragraphs as HTML. Each function appends to an array for append_text.
#ifndef LESSONS_COURSE_HTML_H
#define LESSONS_COURSE_HTML_H

#include "lessons/course/document.h"

// Safe both as content and within an attribute's double quotes.
void html_text(char **html, const char *text);
// One part of a path, with all but the plainest characters percent-encoded.
void html_path_part(char **html, const char *name);
void html_code(char **html, const char *language, const char *text);

// Sets the paragraph at `index`, with the rest of its list or table, and returns the index of the
// next. Comments and the two ends of a <details> are the caller's to set.
size_t html_block(char **html, const Paragraph *paragraphs, size_t index);

// Draws a figure's lines and arrows as SVG, and leaves its words as text.
void html_figure(char **html, const char *text, const char *caption);

#endif
