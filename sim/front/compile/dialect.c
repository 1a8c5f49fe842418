#include "sim/front/compile/dialect.h"

#include "gpu/tool/tokens.h"
#include "sim/files.h"
#include "sim/front/compile/source.h"

#include <ctype.h>

typedef struct source_token Token;

typedef struct {
    char *text;         // mended so far; NULL while nothing has changed
    const char *copied; // how far into the original that reaches
} Mending;

static void replace(Mending *mending, const char *start, size_t length, const char *with) {
    if (start < mending->copied) return;
    append_bytes(&mending->text, mending->copied, start - mending->copied);
    append_text(&mending->text, "%s", with);
    mending->copied = start + length;
}

// The length of three of `sign` with only blanks between them, or 0.
static size_t triple_length(const char *text, char sign) {
    const char *at = text;
    for (int i = 0; i < 3; i++) {
        at += i ? strspn(at, " \t") : 0;
        if (*at++ != sign) return 0;
    }
    return at - text;
}

static void join_triple(Mending *mending, const char *start, size_t length) {
    if (length == 3) return;
    char *joined = format_text("%c%c%-*c", *start, *start, (int)length - 2, *start);
    replace(mending, start, length, joined);
    free(joined);
}

// Editors that do not know CUDA format a launch as `kernel << <grid, block >> > (...)`.
static void mend_launch(Mending *mending, Token opening) {
    size_t length = triple_length(opening.text, '<');
    if (!length) return;
    for (Token token = opening; token.length && !token_is(token, ";"); token = token_after(token)) {
        size_t closing = triple_length(token.text, '>');
        if (!closing || *first_token(token.text + closing).text != '(') continue;
        join_triple(mending, opening.text, length);
        join_triple(mending, token.text, closing);
        return;
    }
}

// Follows the tokens far enough to know when they are in the body of a device function.
typedef struct {
    const char *source;
    bool in_heading;        // after __global__ or __device__, and before the body
    int braces;             // open in that body; 0 outside one
    int parentheses;        // open since the heading or the statement began
    Token statement;        // the first token of the present one; it has no text between two
    const char *launch_end; // the `;` of a launch whose beginning has been mended
} Nesting;

static void follow_nesting(Nesting *nesting, Token token) {
    if (token.directive) return;
    if (!nesting->braces && (token_is(token, "__global__") || token_is(token, "__device__")))
        *nesting = (Nesting){nesting->source, .in_heading = true};
    nesting->parentheses += token_is(token, "(") - token_is(token, ")");
    if (token_is(token, "{") && (nesting->braces || (nesting->in_heading && !nesting->parentheses)))
        nesting->braces++;
    if (token_is(token, "}") && nesting->braces) nesting->braces--;
    if (nesting->braces || token_is(token, ";")) nesting->in_heading = false;
    bool is_label = *token.text == ':' && token.text[1] != ':' && token.text > nesting->source &&
                    token.text[-1] != ':';
    if (!nesting->statement.text) nesting->statement = token;
    if (!nesting->parentheses &&
        (strchr(";{})", *token.text) || is_label || token_is(token, "else") ||
         token_is(token, "do") || token_is(token, "return")))
        nesting->statement.text = NULL;
}

// clang has no launches from a kernel: sim/include/warpstep/device_runtime.h says how this helps.
static void mend_child_launch(Mending *mending, Nesting *nesting, Token opening) {
    if (!nesting->braces || !nesting->statement.text || opening.directive ||
        !triple_length(opening.text, '<'))
        return;
    Token end = opening;
    for (int depth = 0; end.length && (depth || !token_is(end, ";")); end = token_after(end))
        depth += token_is(end, "{") - token_is(end, "}");
    if (!end.length || nesting->launch_end == end.text) return;
    // The launch itself keeps its line and its column.
    const char *start = nesting->statement.text, *line = start;
    while (line > nesting->source && line[-1] != '\n') line--;
    char *lambda = format_text("__warpstep::launch_child([&] {\n#line %d\n%*s",
                               (int)nesting->statement.line, (int)(start - line), "");
    replace(mending, start, 0, lambda);
    free(lambda);
    nesting->launch_end = end.text;
}

// Where an asm has operands, clang wants `%%laneid`; nvcc takes `%laneid` too.
static void mend_assembly(Mending *mending, Token keyword) {
    Token first = token_after(keyword);
    if (!token_is(first, "(")) first = token_after(first); // volatile
    first = token_after(first);
    Token end = first;
    while (*end.text == '"' || (end.length && isalpha((unsigned char)*end.text)))
        end = token_after(end);
    if (!token_is(end, ":")) return;
    for (Token token = first; token.text < end.text; token = token_after(token))
        for (const char *at = token.text; at < token.text + token.length; at++) {
            if (*at != '%') continue;
            bool is_name = isalpha((unsigned char)at[1]) && !isdigit((unsigned char)at[2]);
            if (is_name) replace(mending, at, 1, "%%");
            at++;
        }
}

// nvcc only warns of `#pragma unroll 0`, and of one that no loop follows. Nothing is unrolled here.
static void mend_unrolling(Mending *mending, Token unroll) {
    Token next = token_after(unroll);
    bool is_zero = token_is(next, "0");
    while (next.length && next.directive == unroll.directive) next = token_after(next);
    if (is_zero || !(token_is(next, "for") || token_is(next, "while") || token_is(next, "do")))
        replace(mending, unroll.text, unroll.length, "UNROLL");
}

// clang takes `alignas` only ahead of `__shared__`, so the two change places.
static void mend_alignment(Mending *mending, Token keyword) {
    Token end = token_after(token_after(keyword));
    for (int depth = 0; end.length; end = token_after(end)) {
        depth += token_is(end, "(") - token_is(end, ")");
        if (!depth) break;
    }
    if (!end.length) return;
    replace(mending, keyword.text, keyword.length, "");
    replace(mending, end.text, 1, ")__shared__");
}

static bool names_barrier(Token token) {
    char *word = strndup(token.text, token.length);
    bool found = strstr(word, "arrier") || strstr(word, "pipeline_shared_state");
    free(word);
    return found;
}

// nvcc leaves out the constructor of a shared variable, and clang refuses one that has any. That
// is how libcu++'s barriers are declared, so each becomes a reference to bytes of its size.
static void mend_shared_barrier(Mending *mending, Token before, Token keyword) {
    Token name = keyword, end = token_after(keyword);
    bool is_barrier = false;
    for (int depth = 0; end.length && !token_is(end, ";"); end = token_after(end)) {
        if (token_is(end, "[") && !depth) break;
        depth += token_is(end, "<") - token_is(end, ">");
        if (!depth && strchr(",=(*", *end.text)) return;
        is_barrier |= names_barrier(name);
        name = end;
    }
    while (end.length && !token_is(end, ";")) end = token_after(end);
    if (!is_barrier || !end.length || token_is(before, "extern") || token_is(before, "static"))
        return;
    char *word = strndup(name.text, name.length);
    char *rest = format_text("; __shared__ __warpstep::BytesOf<%s_type> %s_bytes; auto &%s = "
                             "(%s_type &)%s_bytes;",
                             word, word, word, word, word);
    replace(mending, keyword.text, keyword.length, "typedef   ");
    replace(mending, name.text + name.length, 0, "_type");
    replace(mending, end.text, 1, rest);
    free(rest);
    free(word);
}

typedef struct {
    const char *const *folders;
    size_t folder_count;
    char **seen; // real paths
    MendedFile *files;
} Search;

static bool mend_file(Search *search, const char *path);

static void mend_included(Search *search, const char *includer, Token quoted) {
    int length = (int)quoted.length - 2, folder_length = (int)(path_name(includer) - includer);
    bool found = length <= 0;
    for (size_t i = 0; i <= search->folder_count && !found; i++) {
        char *path = i ? format_text("%s/%.*s", search->folders[i - 1], length, quoted.text + 1)
                       : format_text("%.*s%.*s", folder_length, includer, length, quoted.text + 1);
        found = mend_file(search, path);
        free(path);
    }
}

static bool is_new(Search *search, const char *path) {
    char *real = realpath(path, NULL);
    for (size_t i = 0; real && i < arrlenu(search->seen); i++)
        if (!strcmp(search->seen[i], real)) {
            free(real);
            return false;
        }
    if (real) arrput(search->seen, real);
    return real != NULL;
}

// False if there is no such file.
static bool mend_file(Search *search, const char *path) {
    if (fault_of_file(path)) return false;
    char *text = is_new(search, path) ? read_file(path, NULL) : NULL;
    if (!text) return true;
    Mending mending = {.copied = text};
    Token before = {0};
    Nesting nesting = {.source = text};
    for (Token token = first_token(text); token.length; token = token_after(before = token)) {
        follow_nesting(&nesting, token);
        if (nesting.launch_end && token.text == nesting.launch_end)
            replace(&mending, token.text, 0, "; })");
        if (token_is(token, "<") && !token_is(before, "operator") && !token_is(before, "<")) {
            mend_child_launch(&mending, &nesting, token);
            mend_launch(&mending, token);
        } else if (token_is(token, "asm") || token_is(token, "__asm__") || token_is(token, "__asm"))
            mend_assembly(&mending, token);
        else if (token_is(token, "__shared__") && token_is(token_after(token), "alignas"))
            mend_alignment(&mending, token);
        else if (token_is(token, "__shared__") && !token.directive)
            mend_shared_barrier(&mending, before, token);
        else if (token.directive && token_is(before, "pragma") && token_is(token, "unroll"))
            mend_unrolling(&mending, token);
        else if (token.directive && token_is(before, "include") && *token.text == '"')
            mend_included(search, path, token);
    }
    if (mending.text) {
        append_text(&mending.text, "%s", mending.copied);
        arrput(search->files, ((MendedFile){format_text("%s", path), mending.text}));
    }
    free(text);
    return true;
}

MendedFile *mend_dialect(const char *path, const char *const *include_folders,
                         size_t folder_count) {
    Search search = {.folders = include_folders, .folder_count = folder_count};
    mend_file(&search, path);
    free_texts(search.seen);
    return search.files;
}

void free_mended_files(MendedFile *files) {
    for (size_t i = 0; i < arrlenu(files); i++) {
        free(files[i].path);
        arrfree(files[i].text);
    }
    arrfree(files);
}
