#include "debugger/definitions.h"

#include "gpu/tool/tokens.h"

// Macros that name each other, or double at each level, are left unexpanded past these.
enum { MAX_NESTING = 16, MAX_EXPANSION = 4096 };

const Definition *find_definition(const Definition *definitions, const char *name, size_t length) {
    for (const Definition *each = definitions; each < END_OF(definitions); each++)
        if (strncmp(each->name, name, length) == 0 && !each->name[length]) return each;
    return NULL;
}

// Takes `text` over.
static void define(Definition **definitions, struct source_token name, char *text, bool is_macro) {
    Definition *earlier = (Definition *)find_definition(*definitions, name.text, name.length);
    if (earlier) {
        earlier->is_ambiguous |= !earlier->is_given && strcmp(earlier->text, text) != 0;
        free(text);
        return;
    }
    Definition definition = {.name = format_text("%.*s", (int)name.length, name.text),
                             .text = text,
                             .is_macro = is_macro};
    arrput(*definitions, definition);
}

void definitions_add_given(Definition **definitions, const char *option) {
    struct source_token name = {.text = option, .length = strcspn(option, "=")};
    const char *value = option[name.length] ? option + name.length + 1 : "1";
    define(definitions, name, format_text("%s", value), true);
    arrlast(*definitions).is_given = true;
}

static void add_macro(Definition **definitions, struct source_token name) {
    struct source_token first = token_after(name), last = first;
    if (first.directive != name.directive || name.text[name.length] == '(') return;
    for (struct source_token next = first; next.length && next.directive == name.directive;
         next = token_after(next))
        last = next;
    define(definitions, name,
           format_text("%.*s", (int)(last.text + last.length - first.text), first.text), true);
}

// "constexpr int ROWS = 8, COLUMNS = 2 * ROWS;", from the word after `constexpr`.
static void add_constants(Definition **definitions, struct source_token token) {
    const char *type = token.text, *value = NULL;
    int type_length = 0, depth = 0;
    struct source_token name = token;
    for (; token.length && !token_is(token, "{"); token = token_after(token)) {
        depth += token_is(token, "(") - token_is(token, ")");
        bool ends = depth == 0 && (token_is(token, ",") || token_is(token, ";"));
        if (ends && value)
            define(definitions, name,
                   format_text("(%.*s)(%.*s)", type_length, type, (int)(token.text - value), value),
                   false);
        if (token_is(token, ";") || (!value && depth != 0)) return;
        if (ends) value = NULL;
        if (value) continue;
        if (token_is(token, "=")) {
            if (type_length == 0) type_length = (int)(name.text - type);
            value = token.text + 1;
        } else {
            name = token;
        }
    }
}

void definitions_add_file(Definition **definitions, const char *path) {
    char *text = read_source(path);
    if (!text) return;
    int depth = 0;
    for (struct source_token token = first_token(text); token.length; token = token_after(token)) {
        if (token.directive) {
            if (token_is(token, "define")) add_macro(definitions, token_after(token));
            continue;
        }
        // A `const` within braces is some function's variable.
        depth +=
            (*token.text == '{' || *token.text == '(') - (*token.text == '}' || *token.text == ')');
        if (token_is(token, "constexpr") || (depth == 0 && token_is(token, "const")))
            add_constants(definitions, token_after(token));
    }
    free(text);
}

void definitions_free(Definition *definitions) {
    for (Definition *each = definitions; each < END_OF(definitions); each++) {
        free(each->name);
        free(each->text);
    }
    arrfree(definitions);
}

static void expand(const Definition *definitions, const char *text, int nesting, char **expanded) {
    const char *copied = text;
    for (struct source_token token = first_token(text); token.length; token = token_after(token)) {
        if (token.text > copied) append_text(expanded, " ");
        copied = token.text + token.length;
        const Definition *macro = find_definition(definitions, token.text, token.length);
        if (macro && macro->is_macro && !macro->is_ambiguous && nesting < MAX_NESTING &&
            arrlen(*expanded) < MAX_EXPANSION)
            expand(definitions, macro->text, nesting + 1, expanded);
        else
            append_bytes(expanded, token.text, token.length);
    }
}

char *expand_macros(const Definition *definitions, const char *text) {
    char *expanded = NULL;
    append_text(&expanded, "%s", "");
    expand(definitions, text, 0, &expanded);
    return expanded;
}
