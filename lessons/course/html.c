#include "lessons/course/html.h"

#include <ctype.h>

void html_text(char **html, const char *text) {
    for (; *text; text++) {
        if (strchr("&<>\"'", *text))
            append_text(html, "&#%d;", *text);
        else
            append_bytes(html, text, 1);
    }
}

void html_path_part(char **html, const char *name) {
    for (const unsigned char *byte = (const unsigned char *)name; *byte; byte++) {
        if ((*byte < 0x80 && isalnum(*byte)) || strchr("-_.", *byte))
            append_bytes(html, byte, 1);
        else
            append_text(html, "%%%02X", *byte);
    }
}

void html_code(char **html, const char *language, const char *text) {
    bool is_diff = !strcmp(language, "diff");
    char *copy = format_text("%s", text), **lines = split_lines(copy);
    while (lines && arrlen(lines) && !*arrlast(lines)) (void)arrpop(lines);
    append_text(html, "<pre tabindex=\"0\"><code>");
    for (ptrdiff_t i = 0; i < arrlen(lines); i++) {
        const char *tag = !is_diff           ? NULL
                          : *lines[i] == '+' ? "ins"
                          : *lines[i] == '-' ? "del"
                                             : NULL;
        if (tag) append_text(html, "<%s>", tag);
        html_text(html, is_diff && starts_with(lines[i], "@@") ? "..." : lines[i]);
        if (tag) append_text(html, "</%s>", tag);
        append_text(html, "\n");
    }
    append_text(html, "</code></pre>\n");
    arrfree(lines);
    free(copy);
}

// Links within the source tree lead nowhere on a site, and other schemes could run a script.
static bool is_web_link(const char *link) {
    return link && (starts_with(link, "https://") || starts_with(link, "http://"));
}

static void add_span(char **html, const Span *span) {
    static const struct {
        SpanStyle style;
        const char *tag;
    } TAGS[] = {{SPAN_STRONG, "strong"}, {SPAN_EMPHASIS, "em"}, {SPAN_CODE, "code"}};
    if (is_web_link(span->link)) {
        append_text(html, "<a href=\"");
        html_text(html, span->link);
        append_text(html, "\">");
    }
    for (size_t i = 0; i < COUNT_OF(TAGS); i++)
        if (span->style & TAGS[i].style) append_text(html, "<%s>", TAGS[i].tag);
    html_text(html, span->text);
    for (size_t i = COUNT_OF(TAGS); i--;)
        if (span->style & TAGS[i].style) append_text(html, "</%s>", TAGS[i].tag);
    if (is_web_link(span->link)) append_text(html, "</a>");
}

static void add_element(char **html, const char *tag, const Paragraph *paragraph, unsigned column) {
    append_text(html, "<%s>", tag);
    for (const Span *span = paragraph->spans; span < END_OF(paragraph->spans); span++)
        if (span->column == column) add_span(html, span);
    append_text(html, "</%s>\n", tag);
}

static size_t add_table(char **html, const Paragraph *rows, size_t first) {
    size_t end = first + 1;
    while (end < arrlenu(rows) && rows[end].kind == PARAGRAPH_ROW && !rows[end].is_table_head)
        end++;
    unsigned columns = 0;
    for (size_t i = first; i < end; i++)
        if (rows[i].spans) columns = LARGER(columns, arrlast(rows[i].spans).column + 1);
    append_text(html, "<div class=\"table\"><table>\n");
    for (size_t i = first; i < end; i++) {
        append_text(html, "<tr>");
        for (unsigned column = 0; column < columns; column++)
            add_element(html, rows[i].is_table_head ? "th" : "td", &rows[i], column);
        append_text(html, "</tr>\n");
    }
    append_text(html, "</table></div>\n");
    return end;
}

static bool is_item(const Paragraph *paragraph, unsigned level) {
    return paragraph->kind == PARAGRAPH_TEXT && *paragraph->marker && paragraph->level == level;
}

static size_t add_list(char **html, const Paragraph *paragraphs, size_t index) {
    const Paragraph *first = &paragraphs[index];
    bool is_numbered = *first->marker != '-';
    if (is_numbered)
        append_text(html, "<ol start=\"%ld\">\n", strtol(first->marker, NULL, 10));
    else
        append_text(html, "<ul>\n");
    for (; index < arrlenu(paragraphs) && is_item(&paragraphs[index], first->level); index++)
        add_element(html, "li", &paragraphs[index], 0);
    append_text(html, is_numbered ? "</ol>\n" : "</ul>\n");
    return index;
}

size_t html_block(char **html, const Paragraph *paragraphs, size_t index) {
    static const char *const HEADINGS[] = {"h1", "h2", "h3", "h4", "h5", "h6"};
    const Paragraph *paragraph = &paragraphs[index];
    if (paragraph->kind == PARAGRAPH_ROW) return add_table(html, paragraphs, index);
    if (!paragraph->spans) return index + 1;
    if (is_item(paragraph, paragraph->level)) return add_list(html, paragraphs, index);
    if (paragraph_is_figure(paragraph))
        html_figure(html, paragraph->spans[0].text, paragraph->caption);
    else if (paragraph->kind == PARAGRAPH_CODE)
        html_code(html, paragraph->language, paragraph->spans[0].text);
    else if (paragraph->kind == PARAGRAPH_HEADING)
        add_element(html, HEADINGS[paragraph->level - 1], paragraph, 0);
    else
        add_element(html, paragraph->level ? "blockquote" : "p", paragraph, 0);
    return index + 1;
}
