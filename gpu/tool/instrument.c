#include "gpu/tool/instrument.h"

#include "gpu/tool/tokens.h"

#include <string.h>

enum { MAX_NAMESPACES = 32 };

struct instrumenter {
    const struct trace *reference;
    const char *file_name;
    const char *copied; // the source has been written up to here
    FILE *out;
    // The first word of each `namespace ... {` or `extern "C" {` that is open.
    struct source_token namespaces[MAX_NAMESPACES];
    size_t namespace_count;
};

static void copy_through(struct instrumenter *instrumenter, struct source_token token) {
    const char *end = token.text + token.length;
    if (end < instrumenter->copied) return;
    fwrite(instrumenter->copied, 1, end - instrumenter->copied, instrumenter->out);
    instrumenter->copied = end;
}

static bool is_one_of(struct source_token token, const char *characters) {
    return token.length == 1 && strchr(characters, *token.text);
}

// The next of `characters` outside brackets. Empty if the enclosing block or macro ends first.
static struct source_token next_at_top(struct source_token token, const char *characters) {
    unsigned directive = token.directive;
    for (int depth = 0; token.length && depth >= 0; token = token_after(token)) {
        if (token.directive != directive && directive) break;
        if (token.directive != directive) continue;
        if (depth == 0 && is_one_of(token, characters)) return token;
        depth += is_one_of(token, "([{") - is_one_of(token, ")]}");
    }
    token.length = 0;
    return token;
}

// The first static array of this name in the simulator's list, or SIZE_MAX.
static size_t listed_name(const struct trace *reference, struct source_token token) {
    for (size_t i = 0; i < reference->array_count; i++)
        if (!reference->arrays[i].dynamic && token_is(token, reference->arrays[i].name)) return i;
    return SIZE_MAX;
}

// Writes the tokens from `token` up to the next brace, and returns whether there were any.
static bool write_until_brace(FILE *out, struct source_token token) {
    bool any = !token_is(token, "{");
    for (; !token_is(token, "{"); token = token_after(token))
        if (!token.directive)
            fprintf(out, "%.*s%s", (int)token.length, token.text, token_is(token, ":") ? "" : " ");
    return any;
}

// Kernels anywhere must see the macro's overload, so it stands outside all namespaces.
static void insert_outer_array(const struct instrumenter *instrumenter, struct source_token name,
                               size_t listed) {
    FILE *out = instrumenter->out;
    for (size_t i = 0; i < instrumenter->namespace_count; i++) fputs(" }", out);
    fputs(" WARPSTEP_OUTER_SHARED(", out);
    for (size_t i = 0; i < instrumenter->namespace_count; i++) {
        struct source_token keyword = instrumenter->namespaces[i];
        if (token_is(keyword, "namespace") && write_until_brace(out, token_after(keyword)))
            fputs("::", out);
    }
    fprintf(out, "%.*s, %zu)", (int)name.length, name.text, listed);
    for (size_t i = 0; i < instrumenter->namespace_count; i++) {
        fputc(' ', out);
        write_until_brace(out, instrumenter->namespaces[i]);
        fputc('{', out);
    }
}

static void insert_array(struct instrumenter *instrumenter, struct source_token end,
                         struct source_token name, bool at_file_scope) {
    copy_through(instrumenter, end);
    size_t listed = listed_name(instrumenter->reference, name);
    if (at_file_scope)
        insert_outer_array(instrumenter, name, listed);
    else
        fprintf(instrumenter->out, " WARPSTEP_SHARED(%.*s, %zu)", (int)name.length, name.text,
                listed);
}

static void instrument_declaration(struct instrumenter *instrumenter, struct source_token start,
                                   bool at_file_scope) {
    struct source_token end = next_at_top(start, ";");
    int depth = 0, template_depth = 0;
    for (struct source_token token = start; end.length && token.text < end.text;
         token = token_after(token)) {
        if (token.directive != start.directive) continue;
        if (token_is(token, "extern")) return;
        depth += is_one_of(token, "([{") - is_one_of(token, ")]}");
        if (depth == 0) template_depth += token_is(token, "<") - token_is(token, ">");
        struct source_token next = token_after(token);
        bool declared = is_one_of(next, "[,;") || token_is(next, "__attribute__") ||
                        token_is(next, "__align__") || token_is(next, "alignas");
        if (depth == 0 && template_depth == 0 && declared &&
            listed_name(instrumenter->reference, token) != SIZE_MAX)
            insert_array(instrumenter, end, token, at_file_scope);
    }
}

static bool has_word_before(struct source_token token, struct source_token end, const char *word) {
    for (; token.text < end.text; token = token_after(token))
        if (token_is(token, word)) return true;
    return false;
}

// A macro can hide the word __shared__. Then the simulator's file and line point at the name.
static void instrument_hidden_declaration(struct instrumenter *instrumenter,
                                          struct source_token start, struct source_token name,
                                          bool at_file_scope) {
    const struct trace *reference = instrumenter->reference;
    for (size_t i = 0; i < reference->array_count; i++) {
        const struct trace_array *array = &reference->arrays[i];
        if (array->line != name.line || array->dynamic || !token_is(name, array->name) ||
            strcmp(array->file, instrumenter->file_name) != 0)
            continue;
        struct source_token end = next_at_top(start, ";{");
        // After an edit, that line may hold a use instead. Macros are known by their capitals.
        bool starts_with_macro =
            strspn(start.text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") == start.length;
        if (token_is(end, ";") && starts_with_macro && start.text != name.text &&
            !has_word_before(start, end, "__shared__") &&
            !has_word_before(start, name, array->name) && !token_is(token_after(end), "else"))
            insert_array(instrumenter, end, name, at_file_scope);
        return;
    }
}

static void instrument_kernel(struct instrumenter *instrumenter, struct source_token keyword) {
    struct source_token body = next_at_top(keyword, ";{");
    if (!token_is(body, "{")) return;
    copy_through(instrumenter, body);
    fputs(" WARPSTEP_KERNEL ", instrumenter->out);
}

// Notes a brace that opens a namespace, and returns whether this one does.
static bool open_namespace(struct instrumenter *instrumenter, struct source_token start,
                           struct source_token brace) {
    bool is_linkage =
        token_is(start, "extern") && token_after(token_after(start)).text == brace.text;
    while (!is_linkage && start.text < brace.text && !token_is(start, "namespace"))
        start = token_after(start);
    if (start.text == brace.text || instrumenter->namespace_count == MAX_NAMESPACES) return false;
    instrumenter->namespaces[instrumenter->namespace_count++] = start;
    return true;
}

void instrument(const struct trace *reference, const char *file_name, const char *source,
                FILE *out) {
    struct instrumenter instrumenter = {
        .reference = reference, .file_name = file_name, .copied = source, .out = out};
    struct source_token token = first_token(source), start = token; // of the statement
    unsigned depth = 0; // of braces, not counting those of namespaces
    while (token.length) {
        bool at_file_scope = depth == 0 && !token.directive;
        if (token_is(token, "__shared__"))
            instrument_declaration(&instrumenter, start, at_file_scope);
        else if (token_is(token, "__global__"))
            instrument_kernel(&instrumenter, token);
        else if (!token.directive)
            instrument_hidden_declaration(&instrumenter, start, token, at_file_scope);

        if (!token.directive && token_is(token, "{"))
            depth += depth > 0 || !open_namespace(&instrumenter, start, token);
        if (!token.directive && token_is(token, "}")) {
            if (depth > 0)
                depth--;
            else if (instrumenter.namespace_count > 0)
                instrumenter.namespace_count--;
        }
        struct source_token next = token_after(token);
        if (is_one_of(token, ";{}") || next.directive != token.directive) start = next;
        token = next;
    }
    fputs(instrumenter.copied, out);
}
