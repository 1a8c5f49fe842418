#include "lessons/course/document.h"

#include <md4c.h>
#include <stdio.h>

typedef struct {
    Loader *loader;
    Paragraph *paragraphs;
    const char *counted, *end; // the source, from where the loader's line has been counted up to
    unsigned *list_numbers;    // of the next item in each open list or quotation; 0 for none
    char marker[sizeof((Paragraph){0}).marker]; // for the next paragraph
    unsigned style, column;
    bool in_paragraph, starts_span, in_html_block, in_table_head, in_fold;
    const char *link;
    char *html;
    unsigned html_line;
} Parser;

static Paragraph *begin_paragraph(Parser *parser, ParagraphKind kind) {
    Paragraph paragraph = {.kind = kind, .level = arrlenu(parser->list_numbers)};
    memcpy(paragraph.marker, parser->marker, sizeof paragraph.marker);
    parser->marker[0] = '\0';
    parser->column = 0;
    parser->in_paragraph = parser->starts_span = true;
    arrput(parser->paragraphs, paragraph);
    return &arrlast(parser->paragraphs);
}

static void add_text(Parser *parser, const char *text, size_t size) {
    // The items of a tight list hold their text directly.
    if (!parser->in_paragraph) begin_paragraph(parser, PARAGRAPH_TEXT);
    Paragraph *paragraph = &arrlast(parser->paragraphs);
    unsigned line = parser->loader->line;
    if (!paragraph->line) paragraph->line = line;
    if (parser->starts_span || !paragraph->spans) {
        Span span = {
            .style = parser->style, .column = parser->column, .line = line, .link = parser->link};
        arrput(paragraph->spans, span);
    }
    parser->starts_span = false;
    append_bytes(&arrlast(paragraph->spans).text, text, size);
}

static char **split_comment(Parser *parser, const char *start, const char *end) {
    char *inside = format_text("%.*s", (int)(end - start), start);
    char **words = loader_split(parser->loader, inside);
    free(inside);
    return words;
}

static void add_claim(Parser *parser, const char *start, const char *end) {
    Span *spans = parser->in_paragraph ? arrlast(parser->paragraphs).spans : NULL;
    if (!spans || !(arrlast(spans).style & SPAN_CODE) || arrlast(spans).claim) {
        loader_fail(parser->loader, "<!--= ... --> must come straight after a `code span`");
        return;
    }
    arrlast(spans).claim = split_comment(parser, start, end);
    if (!arrlast(spans).claim)
        loader_fail(parser->loader, "this <!--= --> does not say what is quoted");
}

static void add_comment(Parser *parser, const char *start, const char *end) {
    start += strspn(start, " \t\n");
    if (start >= end || !strncmp(start, "note", 4)) return;
    if (*start == '=') {
        add_claim(parser, start + 1, end);
    } else if (!parser->in_html_block) {
        loader_fail(parser->loader, "a comment within text must start with <!--=");
    } else {
        Paragraph *directive = begin_paragraph(parser, PARAGRAPH_DIRECTIVE);
        directive->line = parser->loader->line;
        directive->words = split_comment(parser, start, end);
    }
}

static void add_fold(Parser *parser, bool opens) {
    if (opens == parser->in_fold)
        loader_fail(parser->loader, opens ? "<details> within <details>" : "a stray </details>");
    parser->in_fold = opens;
    begin_paragraph(parser, opens ? PARAGRAPH_FOLD : PARAGRAPH_FOLD_END)->line =
        parser->loader->line;
}

// Returns what follows the first element, or NULL if it is not one that a lesson may hold.
static const char *add_element(Parser *parser, const char *html) {
    const char *end = strncmp(html, "<!--", 4) ? NULL : strstr(html + 4, "-->");
    if (end) {
        add_comment(parser, html + 4, end);
        return end + 3;
    }
    if (!parser->in_html_block) return NULL;
    end = strncmp(html, "<summary>", 9) ? NULL : strstr(html, "</summary>");
    if (end) return end + strlen("</summary>");
    bool opens = !strncmp(html, "<details>", 9);
    if (!opens && strncmp(html, "</details>", 10) != 0) return NULL;
    add_fold(parser, opens);
    return strchr(html, '>') + 1;
}

static void finish_html(Parser *parser) {
    if (!arrlen(parser->html)) return;
    unsigned line = parser->loader->line;
    parser->loader->line = parser->html_line;
    for (const char *html = parser->html + strspn(parser->html, " \t\n"); *html;) {
        const char *rest = add_element(parser, html);
        if (!rest && parser->in_html_block)
            loader_fail(parser->loader, "only comments and <details> may be HTML, and a blank line "
                                        "must follow <summary> and </details>");
        else if (!rest)
            add_text(parser, html, strlen(html)); // such as the <int> of View<int>
        if (!rest) break;
        for (rest += strspn(rest, " \t\n"); html < rest; html++)
            parser->loader->line += *html == '\n';
    }
    parser->loader->line = line;
    arrfree(parser->html);
}

static void begin_item(Parser *parser) {
    unsigned *number = &arrlast(parser->list_numbers);
    if (*number)
        (void)snprintf(parser->marker, sizeof parser->marker, "%u.", (*number)++);
    else
        parser->marker[0] = '-', parser->marker[1] = '\0';
}

static const char *keep_attribute(Parser *parser, MD_ATTRIBUTE attribute) {
    return loader_keep(parser->loader, format_text("%.*s", (int)attribute.size,
                                                   attribute.size ? attribute.text : ""));
}

static int enter_block(MD_BLOCKTYPE type, void *detail, void *context) {
    Parser *parser = context;
    finish_html(parser);
    if (type != MD_BLOCK_TH && type != MD_BLOCK_TD) parser->in_paragraph = false;
    switch (type) {
    case MD_BLOCK_QUOTE:
    case MD_BLOCK_UL: arrput(parser->list_numbers, 0); break;
    case MD_BLOCK_OL: arrput(parser->list_numbers, ((MD_BLOCK_OL_DETAIL *)detail)->start); break;
    case MD_BLOCK_LI: begin_item(parser); break;
    case MD_BLOCK_H:
        begin_paragraph(parser, PARAGRAPH_HEADING)->level = ((MD_BLOCK_H_DETAIL *)detail)->level;
        break;
    case MD_BLOCK_CODE: {
        const MD_BLOCK_CODE_DETAIL *fence = detail;
        Paragraph *code = begin_paragraph(parser, PARAGRAPH_CODE);
        code->language = keep_attribute(parser, fence->lang);
        code->caption = keep_attribute(parser, fence->info) + strlen(code->language);
        code->caption += strspn(code->caption, " \t");
        break;
    }
    case MD_BLOCK_HTML: parser->in_html_block = true; break;
    case MD_BLOCK_THEAD:
    case MD_BLOCK_TBODY: parser->in_table_head = type == MD_BLOCK_THEAD; break;
    case MD_BLOCK_TR:
        begin_paragraph(parser, PARAGRAPH_ROW)->is_table_head = parser->in_table_head;
        break;
    default: break;
    }
    return 0;
}

static int leave_block(MD_BLOCKTYPE type, void *detail, void *context) {
    (void)detail;
    Parser *parser = context;
    finish_html(parser);
    parser->in_html_block = false;
    parser->starts_span = true;
    if (type == MD_BLOCK_TH || type == MD_BLOCK_TD)
        parser->column++;
    else
        parser->in_paragraph = false;
    if (type == MD_BLOCK_QUOTE || type == MD_BLOCK_UL || type == MD_BLOCK_OL)
        (void)arrpop(parser->list_numbers);
    return 0;
}

static int toggle_span(MD_SPANTYPE type, void *detail, void *context) {
    Parser *parser = context;
    finish_html(parser);
    if (type == MD_SPAN_A)
        parser->link =
            parser->link ? NULL : keep_attribute(parser, ((MD_SPAN_A_DETAIL *)detail)->href);
    if (type == MD_SPAN_STRONG) parser->style ^= SPAN_STRONG;
    if (type == MD_SPAN_EM) parser->style ^= SPAN_EMPHASIS;
    if (type == MD_SPAN_CODE) parser->style ^= SPAN_CODE;
    parser->starts_span = true;
    return 0;
}

static int take_text(MD_TEXTTYPE type, const char *text, MD_SIZE size, void *context) {
    Parser *parser = context;
    if (type != MD_TEXT_HTML) finish_html(parser);
    // md4c gives no line numbers, but most of its text points into the source.
    if ((uintptr_t)text < (uintptr_t)parser->end)
        for (; (uintptr_t)parser->counted < (uintptr_t)text; parser->counted++)
            parser->loader->line += *parser->counted == '\n';
    if (type == MD_TEXT_HTML) {
        if (!parser->html) parser->html_line = parser->loader->line;
        append_bytes(&parser->html, text, size);
    } else if (type == MD_TEXT_SOFTBR || type == MD_TEXT_BR) {
        add_text(parser, " ", 1);
    } else {
        add_text(parser, text, size);
    }
    return 0;
}

Paragraph *document_parse(Loader *loader, const char *markdown) {
    size_t size = strlen(markdown);
    Parser parser = {.loader = loader, .counted = markdown, .end = markdown + size};
    MD_PARSER callbacks = {.flags = MD_FLAG_TABLES,
                           .enter_block = enter_block,
                           .leave_block = leave_block,
                           .enter_span = toggle_span,
                           .leave_span = toggle_span,
                           .text = take_text};
    loader->line = 1;
    if (md_parse(markdown, size, &callbacks, &parser)) loader_fail(loader, "out of memory");
    if (parser.in_fold) loader_fail(loader, "<details> is not closed");
    arrfree(parser.list_numbers);
    arrfree(parser.html);
    return parser.paragraphs;
}

void document_free(Paragraph *paragraphs) {
    for (ptrdiff_t i = 0; i < arrlen(paragraphs); i++) {
        for (ptrdiff_t j = 0; j < arrlen(paragraphs[i].spans); j++) {
            arrfree(paragraphs[i].spans[j].text);
            arrfree(paragraphs[i].spans[j].claim);
        }
        arrfree(paragraphs[i].spans);
        arrfree(paragraphs[i].words);
    }
    arrfree(paragraphs);
}

const char *paragraph_text(Loader *loader, const Paragraph *paragraph) {
    char *text = NULL;
    for (ptrdiff_t i = 0; i < arrlen(paragraph->spans); i++)
        append_text(&text, "%s", paragraph->spans[i].text);
    const char *kept = loader_keep(loader, format_text("%s", text ? text : ""));
    arrfree(text);
    return kept;
}

bool paragraph_is_figure(const Paragraph *paragraph) {
    return paragraph->kind == PARAGRAPH_CODE && paragraph->spans &&
           !strcmp(paragraph->language, "figure");
}

const char *document_diff_after(const Paragraph *paragraphs, size_t index) {
    if (index + 1 >= arrlenu(paragraphs)) return NULL;
    const Paragraph *next = &paragraphs[index + 1];
    bool is_diff = next->kind == PARAGRAPH_CODE && !strcmp(next->language, "diff") && next->spans;
    return is_diff ? next->spans[0].text : NULL;
}
