#include "sim/check/span.h"

#include "sim/base.h"

#include <ctype.h>

typedef struct {
    const char *text;
    size_t length;
} Line;

static char at(Line line, size_t index) { return index < line.length ? line.text[index] : '\0'; }
static bool is_one_of(char c, const char *set) { return c && strchr(set, c); }
static bool is_word(char c) { return c == '_' || c & 0x80 || isalnum(c); }

static bool has_at(Line line, size_t index, const char *text) {
    return index + strlen(text) <= line.length && !memcmp(line.text + index, text, strlen(text));
}

// Past the bracket that closes the one at `index`; the line's end if that is on another line.
static size_t skip_brackets(Line line, size_t index, const char *opening, const char *closing) {
    for (int depth = 0; index < line.length; index++) {
        depth += is_one_of(at(line, index), opening) - is_one_of(at(line, index), closing);
        if (!depth) return index + 1;
    }
    return index;
}

// The end of `*a.b[i]`, `f(x)`, `cast<T *>(p)[i]` or `kernel<<<1, 2>>>(x)`.
static size_t operand_end(Line line, size_t index) {
    while (is_one_of(at(line, index), "*&+-!")) index++;
    for (;;) {
        size_t angles = at(line, index) == '<' ? skip_brackets(line, index, "<", ">") : index;
        if (is_word(at(line, index)) || at(line, index) == '.')
            index++;
        else if (has_at(line, index, "->") || has_at(line, index, "::"))
            index += 2;
        else if (is_one_of(at(line, index), "[("))
            index = skip_brackets(line, index, "[(", "])");
        else if (angles > index && at(line, angles) == '(')
            index = angles;
        else
            return index;
    }
}

// The start of the operand that ends just before `index`.
static size_t operand_start(Line line, size_t index) {
    for (int depth = 0; index > 0; index--) {
        char c = at(line, index - 1);
        if (index > 1 && (has_at(line, index - 2, "->") || has_at(line, index - 2, "::"))) {
            index--;
            continue;
        }
        depth += is_one_of(c, "])") - is_one_of(c, "[(");
        if (depth < 0 || (!depth && !is_word(c) && !is_one_of(c, ".[("))) break;
    }
    return index;
}

static bool is_assignment(Line line, size_t index) {
    if (has_at(line, index, "<<=") || has_at(line, index, ">>=")) return true;
    if (has_at(line, index, "++") || has_at(line, index, "--"))
        return !is_word(at(line, index + 2)) && !is_one_of(at(line, index + 2), "(*");
    if (at(line, index) == '=') return at(line, index + 1) != '=';
    return is_one_of(at(line, index), "+-*/%&|^") && at(line, index + 1) == '=';
}

static SourceSpan trimmed(Line line, SourceSpan span) {
    while (span.start < span.end && is_one_of(at(line, span.start), " \t")) span.start++;
    while (span.end > span.start && is_one_of(at(line, span.end - 1), " \t")) span.end--;
    return span;
}

SourceSpan span_at(const char *line_text, size_t length, int column) {
    Line line = {line_text, length};
    if (column <= 0 || (size_t)column > length) return trimmed(line, (SourceSpan){0, length});
    size_t index = column - 1;
    SourceSpan span = {index, operand_end(line, index)};
    if (is_assignment(line, index)) {
        span.end = trimmed(line, (SourceSpan){0, index}).end;
        span.start = operand_start(line, span.end);
        while (span.start > 0 && at(line, span.start - 1) == '*') span.start--;
    } else if (is_word(at(line, index)) || has_at(line, index, "<<<")) {
        span.start = operand_start(line, index);
    }
    return span.end > span.start ? span : (SourceSpan){index, index + 1};
}
