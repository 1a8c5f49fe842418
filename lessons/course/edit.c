// Applies a diff that has no line numbers: each hunk must fit exactly one place.
#include "lessons/course/source.h"

typedef struct {
    char **lines;
    size_t count;
} Hunk;

// A blank line of context often loses its leading space to an editor.
static const char *content_of(const char *line) { return *line ? line + 1 : line; }

static bool hunk_fits(Hunk hunk, char **lines, size_t at) {
    for (size_t i = 0; i < hunk.count; i++) {
        if (hunk.lines[i][0] == '+') continue;
        if (at == arrlenu(lines) || !lines_match(lines[at], content_of(hunk.lines[i])))
            return false;
        at++;
    }
    return true;
}

static bool apply_hunk(Loader *loader, Hunk hunk, char ***lines) {
    for (size_t i = 0; i < hunk.count; i++)
        if (!strchr("+- ", hunk.lines[i][0]))
            return loader_fail(loader, "a diff line must start with +, - or a space: %s",
                               hunk.lines[i]);
    size_t at = 0, places = 0;
    for (size_t i = 0; i < arrlenu(*lines); i++)
        if (hunk_fits(hunk, *lines, i) && !places++) at = i;
    if (places != 1)
        return loader_fail(loader, "the edit that starts \"%s\" fits %zu places, and must fit one",
                           hunk.lines[0], places);
    char **result = NULL;
    for (size_t i = 0; i < at; i++) arrput(result, (*lines)[i]);
    for (size_t i = 0; i < hunk.count; i++) {
        if (hunk.lines[i][0] == '+')
            arrput(result, hunk.lines[i] + 1);
        else if (hunk.lines[i][0] == '-')
            at++;
        else
            arrput(result, (*lines)[at++]);
    }
    for (; at < arrlenu(*lines); at++) arrput(result, (*lines)[at]);
    arrfree(*lines);
    *lines = result;
    return true;
}

char *loader_edit(Loader *loader, const char *source, const char *diff) {
    char **lines = split_lines(loader_keep(loader, format_text("%s", source)));
    char **edits = split_lines(loader_keep(loader, format_text("%s", diff)));
    bool applied = true;
    for (size_t first = 0, end; applied && first < arrlenu(edits); first = end + 1) {
        for (end = first; end < arrlenu(edits) && strncmp(edits[end], "@@", 2) != 0;) end++;
        if (end > first) applied = apply_hunk(loader, (Hunk){edits + first, end - first}, &lines);
    }
    char *text = NULL;
    append_bytes(&text, "", 0);
    for (ptrdiff_t i = 0; i < arrlen(lines); i++) append_text(&text, "%s\n", lines[i]);
    char *result = applied ? loader_keep(loader, format_text("%s", text)) : NULL;
    arrfree(text);
    arrfree(lines);
    arrfree(edits);
    return result;
}
