// Sets paragraphs in lines of a given width, for a terminal. Call setlocale first.
#ifndef LESSONS_COURSE_LAYOUT_H
#define LESSONS_COURSE_LAYOUT_H

#include "lessons/course/exercise.h"

#include <wchar.h>

// Further bits beside those of SpanStyle.
enum { LETTER_HEADING = 8, LETTER_ADDED = 16, LETTER_REMOVED = 32 };

typedef struct {
    wchar_t character; // always printable
    unsigned style;
} Letter;

typedef struct {
    Letter **lines; // stb_ds arrays
    int width;
    int widest_figure; // in columns: a figure is cut off, never wrapped
} Layout;

// These add lines. A blank line comes first, unless the layout is empty.
void layout_paragraphs(Layout *layout, const Paragraph *paragraphs, size_t first, size_t end);
// Plain text, whose own lines and blanks are kept.
void layout_text(Layout *layout, const char *text, unsigned style);
// The task, and as many of its hints as it has, up to `hints`.
void layout_task(Layout *layout, const Task *task, size_t hints);

void layout_free(Layout *layout);

#endif
