// A Markdown file as a flat list of paragraphs, with warpstep's comments among them.
#ifndef LESSONS_COURSE_DOCUMENT_H
#define LESSONS_COURSE_DOCUMENT_H

#include "lessons/course/source.h"

typedef enum { SPAN_STRONG = 1, SPAN_EMPHASIS = 2, SPAN_CODE = 4 } SpanStyle;

typedef struct {
    char *text;      // see append_text
    unsigned style;  // SpanStyle
    unsigned column; // in a table
    unsigned line;
    const char *link; // where it leads, or NULL
    char **claim;     // the words of the <!--= ... --> after it, or NULL
} Span;

typedef enum {
    PARAGRAPH_TEXT,
    PARAGRAPH_HEADING,
    PARAGRAPH_CODE,      // one span holds its lines
    PARAGRAPH_ROW,       // of a table
    PARAGRAPH_DIRECTIVE, // a comment on a line of its own
    PARAGRAPH_FOLD,      // <details>
    PARAGRAPH_FOLD_END,
} ParagraphKind;

typedef struct {
    ParagraphKind kind;
    unsigned line;
    unsigned level;       // of a heading; of text, how many lists and quotations hold it
    char marker[16];      // "-" or "2." if it starts a list item
    bool is_table_head;   // of a row
    const char *language; // of code
    const char *caption;  // of code: what follows the language on its first line
    char **words;         // of a directive; at least one
    Span *spans;
} Paragraph;

// An stb_ds array. It is worth freeing even if the loader has an error.
Paragraph *document_parse(Loader *loader, const char *markdown);
void document_free(Paragraph *paragraphs);

// A paragraph's text with no styles, which the loader keeps.
const char *paragraph_text(Loader *loader, const Paragraph *paragraph);

bool paragraph_is_figure(const Paragraph *paragraph);

// The text of the `diff` block that follows paragraph `index`, or NULL.
const char *document_diff_after(const Paragraph *paragraphs, size_t index);

#endif
