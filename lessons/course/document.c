#include "lessons/course/document.h"

#include <assert.h>
#include <cmark-gfm-extension_api.h>
#include <stdio.h>

// From cmark-gfm-core-extensions.h, which includes a header that conda-forge's package lacks.
void cmark_gfm_core_extensions_ensure_registered(void);

typedef struct {
    Loader *loader;
    Paragraph *paragraphs;
    unsigned *list_numbers; // of the next item in each open list or quotation; 0 for none
    char marker[sizeof((Paragraph){0}).marker]; // for the next paragraph
    unsigned style, column;
    bool in_paragraph, starts_span, in_html_block, in_fold;
    const char *link;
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

static void add_text(Parser *parser, const char *text) {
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
    append_bytes(&arrlast(paragraph->spans).text, text, strlen(text));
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

static void add_html(Parser *parser, const char *html) {
    for (html += strspn(html, " \t\n"); *html;) {
        const char *rest = add_element(parser, html);
        if (!rest && parser->in_html_block)
            loader_fail(parser->loader, "only comments and <details> may be HTML, and a blank line "
                                        "must follow <summary> and </details>");
        else if (!rest)
            add_text(parser, html); // such as the <int> of View<int>
        if (!rest) break;
        for (rest += strspn(rest, " \t\n"); html < rest; html++)
            parser->loader->line += *html == '\n';
    }
}

static void begin_item(Parser *parser) {
    assert(parser->list_numbers);
    unsigned *number = &arrlast(parser->list_numbers);
    if (*number)
        (void)snprintf(parser->marker, sizeof parser->marker, "%u.", (*number)++);
    else
        parser->marker[0] = '-', parser->marker[1] = '\0';
}

static void add_code_block(Parser *parser, cmark_node *node) {
    const char *info = cmark_node_get_fence_info(node), *lines = cmark_node_get_literal(node);
    int length = (int)strcspn(info, " \t"), fence_length, fence_offset;
    char fence;
    Paragraph *code = begin_paragraph(parser, PARAGRAPH_CODE);
    code->language = loader_keep(parser->loader, format_text("%.*s", length, info));
    code->caption = loader_keep(parser->loader,
                                format_text("%s", info + length + strspn(info + length, " \t")));
    if (cmark_node_get_fenced(node, &fence_length, &fence_offset, &fence)) parser->loader->line++;
    if (*lines) add_text(parser, lines);
}

// Tables are an extension of cmark, whose nodes are known only by name.
static bool is_named(cmark_node *node, const char *name) {
    return !strcmp(cmark_node_get_type_string(node), name);
}

static void enter_block(Parser *parser, cmark_node *node) {
    if (is_named(node, "table_cell")) return;
    parser->in_paragraph = false;
    parser->in_html_block = cmark_node_get_type(node) == CMARK_NODE_HTML_BLOCK;
    switch (cmark_node_get_type(node)) {
    case CMARK_NODE_BLOCK_QUOTE:
    case CMARK_NODE_LIST: arrput(parser->list_numbers, cmark_node_get_list_start(node)); break;
    case CMARK_NODE_ITEM: begin_item(parser); break;
    case CMARK_NODE_HEADING:
        begin_paragraph(parser, PARAGRAPH_HEADING)->level = cmark_node_get_heading_level(node);
        break;
    case CMARK_NODE_CODE_BLOCK: add_code_block(parser, node); break;
    case CMARK_NODE_HTML_BLOCK: add_html(parser, cmark_node_get_literal(node)); break;
    default:
        if (is_named(node, "table_header") || is_named(node, "table_row"))
            begin_paragraph(parser, PARAGRAPH_ROW)->is_table_head = is_named(node, "table_header");
    }
}

static void leave_block(Parser *parser, cmark_node *node) {
    cmark_node_type type = cmark_node_get_type(node);
    parser->starts_span = true;
    parser->column += is_named(node, "table_cell");
    if (type != CMARK_NODE_BLOCK_QUOTE && type != CMARK_NODE_LIST) return;
    assert(parser->list_numbers);
    (void)arrpop(parser->list_numbers);
}

static void toggle_style(Parser *parser, SpanStyle style) {
    parser->style ^= style;
    parser->starts_span = true;
}

// A node with children is visited twice, on entering and on leaving it.
static void visit_inline(Parser *parser, cmark_node *node, bool enters) {
    const char *text = cmark_node_get_literal(node);
    switch (cmark_node_get_type(node)) {
    case CMARK_NODE_TEXT: add_text(parser, text); break;
    case CMARK_NODE_SOFTBREAK:
    case CMARK_NODE_LINEBREAK: add_text(parser, " "); break;
    case CMARK_NODE_HTML_INLINE: add_html(parser, text); break;
    case CMARK_NODE_STRONG: toggle_style(parser, SPAN_STRONG); break;
    case CMARK_NODE_EMPH: toggle_style(parser, SPAN_EMPHASIS); break;
    case CMARK_NODE_CODE:
        toggle_style(parser, SPAN_CODE);
        add_text(parser, text);
        toggle_style(parser, SPAN_CODE);
        break;
    case CMARK_NODE_LINK:
        parser->link =
            enters ? loader_keep(parser->loader, format_text("%s", cmark_node_get_url(node)))
                   : NULL;
        parser->starts_span = true;
        break;
    default: parser->starts_span = true;
    }
}

static cmark_node *parse_with_tables(cmark_parser *cmark, const char *markdown) {
    cmark_gfm_core_extensions_ensure_registered();
    cmark_parser_attach_syntax_extension(cmark, cmark_find_syntax_extension("table"));
    cmark_parser_feed(cmark, markdown, strlen(markdown));
    return cmark_parser_finish(cmark);
}

Paragraph *document_parse(Loader *loader, const char *markdown) {
    Parser parser = {.loader = loader};
    cmark_parser *cmark = cmark_parser_new(CMARK_OPT_SOURCEPOS);
    cmark_node *root = parse_with_tables(cmark, markdown);
    cmark_iter *walk = cmark_iter_new(root);
    loader->line = 1;
    for (cmark_event_type event; (event = cmark_iter_next(walk)) != CMARK_EVENT_DONE;) {
        cmark_node *node = cmark_iter_get_node(walk);
        bool enters = event == CMARK_EVENT_ENTER;
        // A line break has no line of its own.
        if (enters) loader->line = LARGER(loader->line, (unsigned)cmark_node_get_start_line(node));
        if ((cmark_node_get_type(node) & CMARK_NODE_TYPE_MASK) == CMARK_NODE_TYPE_INLINE)
            visit_inline(&parser, node, enters);
        else
            (enters ? enter_block : leave_block)(&parser, node);
    }
    if (parser.in_fold) loader_fail(loader, "<details> is not closed");
    cmark_iter_free(walk);
    cmark_node_free(root);
    cmark_parser_free(cmark);
    arrfree(parser.list_numbers);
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
