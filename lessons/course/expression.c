#include "lessons/course/expression.h"

#include <ctype.h>

enum { MAX_NESTING = 64 };
#define LARGEST ((int64_t)1 << 60)

typedef struct {
    const char *at;
    const Binding *bindings;
    size_t count;
    unsigned nesting;
    const char *error;
} Reader;

static int64_t sum(Reader *reader);

static int64_t fail(Reader *reader, const char *error) {
    if (!reader->error) reader->error = error;
    reader->at = "";
    return 0;
}

static bool accept(Reader *reader, const char *token) {
    reader->at += strspn(reader->at, " \t");
    if (strncmp(reader->at, token, strlen(token)) != 0) return false;
    reader->at += strlen(token);
    return true;
}

// Values saturate, so that no expression overflows.
static int64_t clamp(int64_t value) { return LARGER(-LARGEST, SMALLER(value, LARGEST)); }

static int64_t sum_before(Reader *reader, const char *token) {
    if (++reader->nesting > MAX_NESTING) return fail(reader, "too many brackets");
    int64_t value = sum(reader);
    reader->nesting--;
    return accept(reader, token) ? value : fail(reader, "a bracket or a comma is missing");
}

static int64_t name_or_number(Reader *reader) {
    const char *start = reader->at;
    if (isdigit((unsigned char)*start)) {
        char *end;
        int64_t value = strtoll(start, &end, 10);
        reader->at = end;
        return clamp(value);
    }
    while (isalnum((unsigned char)*reader->at) || *reader->at == '_') reader->at++;
    size_t length = reader->at - start;
    for (size_t i = 0; i < reader->count; i++)
        if (strlen(reader->bindings[i].name) == length &&
            !strncmp(reader->bindings[i].name, start, length))
            return reader->bindings[i].value;
    return fail(reader, length ? "an unknown name" : "a number or a name is missing");
}

static int64_t operand(Reader *reader) {
    if (accept(reader, "(")) return sum_before(reader, ")");
    if (accept(reader, "log2(")) {
        int64_t value = sum_before(reader, ")");
        return value < 2 ? 0 : 64 - __builtin_clzll(value - 1);
    }
    bool is_minimum = accept(reader, "min(");
    if (!is_minimum && !accept(reader, "max(")) return name_or_number(reader);
    int64_t first = sum_before(reader, ",");
    int64_t second = sum_before(reader, ")");
    return is_minimum ? SMALLER(first, second) : LARGER(first, second);
}

static int64_t factor(Reader *reader) {
    return accept(reader, "-") ? -operand(reader) : operand(reader);
}

static int64_t product(Reader *reader) {
    int64_t value = factor(reader);
    while (accept(reader, "*") || accept(reader, "/") || accept(reader, "%")) {
        char operation = reader->at[-1];
        int64_t right = factor(reader), result;
        if (operation != '*')
            result = !right ? 0 : operation == '/' ? value / right : value % right;
        else if (__builtin_mul_overflow(value, right, &result))
            result = (value < 0) == (right < 0) ? LARGEST : -LARGEST;
        value = clamp(result);
    }
    return value;
}

static int64_t sum(Reader *reader) {
    int64_t value = product(reader);
    while (accept(reader, "+") || accept(reader, "-")) {
        int sign = reader->at[-1] == '+' ? 1 : -1;
        value = clamp(value + sign * product(reader));
    }
    return value;
}

const char *evaluate(const char *expression, const Binding *bindings, size_t count,
                     int64_t *value) {
    Reader reader = {.at = expression, .bindings = bindings, .count = count};
    *value = sum(&reader);
    if (*reader.at) fail(&reader, "an operator is missing");
    return reader.error;
}
