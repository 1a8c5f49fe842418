#include "lessons/course/layout.h"

enum { LIST_INDENT = 3, CODE_INDENT = 2, HANGING_INDENT = 4, COLUMN_GAP = 2, TAB_WIDTH = 4 };

static int width_of(const Letter *letters, size_t count) {
    int width = 0;
    for (size_t i = 0; i < count; i++) width += wcwidth(letters[i].character);
    return width;
}

static void add_spaces(Letter **letters, int count) {
    while (count-- > 0) arrput(*letters, ((Letter){L' ', 0}));
}

static void add_letters(Letter **letters, const char *text, size_t size, unsigned style) {
    while (size) {
        wchar_t character;
        size_t length = mbrtowc(&character, text, size, &(mbstate_t){0});
        if (length == 0 || length > size) length = 1, character = L'?';
        if (character == L'\t')
            add_spaces(letters, TAB_WIDTH);
        else
            arrput(*letters, ((Letter){wcwidth(character) < 0 ? L'?' : character, style}));
        text += length;
        size -= length;
    }
}

static void add_blank_line(Layout *layout) {
    if (layout->lines && arrlast(layout->lines)) arrput(layout->lines, NULL);
}

// Breaks at a space outside code if it can, then at any space, then anywhere.
static size_t find_break(const Letter *letters, size_t count, int room) {
    size_t fits = 0, plain_space = 0, any_space = 0;
    for (int width = 0; fits < count; fits++) {
        if (letters[fits].character == L' ' && fits && letters[fits - 1].character != L' ') {
            any_space = fits;
            if (!(letters[fits].style & SPAN_CODE)) plain_space = fits;
        }
        width += wcwidth(letters[fits].character);
        if (width > room) break;
    }
    if (fits == count) return count;
    return plain_space > fits / 4 ? plain_space
           : any_space > fits / 4 ? any_space
                                  : LARGER(fits, 1);
}

// Adds the letters as one line or several, and frees them.
static void add_wrapped(Layout *layout, Letter *letters, int later_indent) {
    size_t at = 0, count = arrlenu(letters);
    do {
        Letter *line = NULL;
        add_spaces(&line, at ? SMALLER(later_indent, layout->width / 2) : 0);
        size_t taken =
            count ? find_break(letters + at, count - at, layout->width - arrlen(line)) : 0;
        while (taken--) arrput(line, letters[at++]);
        while (at < count && letters[at].character == L' ') at++;
        arrput(layout->lines, line);
    } while (at < count);
    arrfree(letters);
}

static void add_lines(Layout *layout, const char *text, unsigned style, int indent, bool is_diff) {
    while (*text) {
        size_t length = strcspn(text, "\n");
        unsigned change = !is_diff       ? 0
                          : *text == '+' ? LETTER_ADDED
                          : *text == '-' ? LETTER_REMOVED
                                         : 0;
        Letter *letters = NULL;
        add_spaces(&letters, indent);
        if (is_diff && !strncmp(text, "@@", 2))
            add_letters(&letters, "...", 3, style);
        else
            add_letters(&letters, text, length, style | change);
        add_wrapped(layout, letters, indent ? indent + HANGING_INDENT : 0);
        text += length + (text[length] == '\n');
    }
}

static void add_figure(Layout *layout, const Paragraph *figure) {
    for (const char *text = figure->spans ? figure->spans[0].text : ""; *text;) {
        size_t length = strcspn(text, "\n");
        Letter *letters = NULL;
        add_spaces(&letters, CODE_INDENT);
        add_letters(&letters, text, length, 0);
        layout->widest_figure = LARGER(layout->widest_figure, width_of(letters, arrlenu(letters)));
        while (letters && width_of(letters, arrlenu(letters)) > layout->width)
            (void)arrpop(letters);
        arrput(layout->lines, letters);
        text += length + (text[length] == '\n');
    }
    add_lines(layout, figure->caption, SPAN_EMPHASIS, CODE_INDENT, false);
}

void layout_text(Layout *layout, const char *text, unsigned style) {
    add_blank_line(layout);
    add_lines(layout, text, style, 0, false);
}

static void add_cell(Letter **letters, const Paragraph *paragraph, unsigned column,
                     unsigned style) {
    for (ptrdiff_t i = 0; i < arrlen(paragraph->spans); i++) {
        const Span *span = &paragraph->spans[i];
        if (span->column == column)
            add_letters(letters, span->text, arrlenu(span->text), span->style | style);
    }
}

static void add_prose(Layout *layout, const Paragraph *paragraph) {
    bool is_heading = paragraph->kind == PARAGRAPH_HEADING;
    int indent = is_heading ? 0 : (int)paragraph->level * LIST_INDENT;
    Letter *letters = NULL;
    add_spaces(&letters, indent - LIST_INDENT);
    add_letters(&letters, paragraph->marker, strlen(paragraph->marker), 0);
    add_spaces(&letters, LARGER(indent - (int)arrlen(letters), *paragraph->marker != '\0'));
    add_cell(&letters, paragraph, 0, is_heading ? LETTER_HEADING : 0);
    add_wrapped(layout, letters, indent);
}

// A table that is too wide for its columns gives each cell of a row a line of its own.
static void add_table(Layout *layout, const Paragraph *rows, size_t count) {
    int *widths = NULL, total = 0;
    for (size_t row = 0; row < count; row++) {
        for (ptrdiff_t i = 0; i < arrlen(rows[row].spans); i++) {
            unsigned column = rows[row].spans[i].column;
            while (arrlenu(widths) <= column) arrput(widths, 0);
            Letter *cell = NULL;
            add_cell(&cell, &rows[row], column, 0);
            widths[column] = LARGER(widths[column], width_of(cell, arrlenu(cell)));
            arrfree(cell);
        }
    }
    for (ptrdiff_t column = 0; column < arrlen(widths); column++)
        total += COLUMN_GAP + widths[column];
    for (size_t row = 0; row < count; row++) {
        Letter *letters = NULL;
        for (int column = 0, start = COLUMN_GAP; column < arrlen(widths); column++) {
            add_spaces(&letters, start - width_of(letters, arrlenu(letters)));
            add_cell(&letters, &rows[row], column, rows[row].is_table_head ? SPAN_STRONG : 0);
            start = total > layout->width ? HANGING_INDENT : start + widths[column] + COLUMN_GAP;
            if (total <= layout->width && column + 1 < arrlen(widths)) continue;
            add_wrapped(layout, letters, HANGING_INDENT + COLUMN_GAP);
            letters = NULL;
        }
    }
    arrfree(widths);
}

void layout_paragraphs(Layout *layout, const Paragraph *paragraphs, size_t first, size_t end) {
    for (size_t i = first; i < end; i++) {
        const Paragraph *paragraph = &paragraphs[i];
        if (!paragraph->spans && paragraph->kind != PARAGRAPH_ROW) continue;
        if (i == first || !*paragraph->marker || !*paragraphs[i - 1].marker) add_blank_line(layout);
        if (paragraph_is_figure(paragraph)) {
            add_figure(layout, paragraph);
        } else if (paragraph->kind == PARAGRAPH_CODE) {
            add_lines(layout, paragraph->spans[0].text, SPAN_CODE, CODE_INDENT,
                      !strcmp(paragraph->language, "diff"));
        } else if (paragraph->kind == PARAGRAPH_ROW) {
            size_t start = i;
            while (i + 1 < end && paragraphs[i + 1].kind == PARAGRAPH_ROW &&
                   !paragraphs[i + 1].is_table_head)
                i++;
            add_table(layout, paragraph, i + 1 - start);
        } else {
            add_prose(layout, paragraph);
        }
    }
}

void layout_task(Layout *layout, const Task *task, size_t hints) {
    layout_paragraphs(layout, task->paragraphs, 0, task_end(task, 0));
    for (size_t i = 0; i < SMALLER(hints, arrlenu(task->hint_starts)); i++) {
        char *title = format_text("Hint %zu of %td", i + 1, arrlen(task->hint_starts));
        layout_text(layout, title, SPAN_STRONG);
        layout_paragraphs(layout, task->paragraphs, task->hint_starts[i], task_end(task, i + 1));
        free(title);
    }
}

void layout_free(Layout *layout) {
    for (ptrdiff_t i = 0; i < arrlen(layout->lines); i++) arrfree(layout->lines[i]);
    arrfree(layout->lines);
}
