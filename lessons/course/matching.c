// Compares what an assignment's program printed or wrote with the teacher's file. Text is compared
// word by word, so spacing makes no difference, and decimals are compared as numbers.
#include "lessons/course/judge.h"

#include <ctype.h>
#include <math.h>
#include <regex.h>

enum { SHOWN_BEFORE = 40, SHOWN_WIDTH = 68 };

typedef struct {
    const char *at, *line;
    size_t length; // 0 at the end
    unsigned line_number;
} Word;

// Blanks out the lines that an `ignore` line matches, so that the others keep their numbers.
static void drop_ignored(const Exercise *exercise, char *text) {
    for (ptrdiff_t i = 0; i < arrlen(exercise->ignored); i++) {
        regex_t pattern;
        if (regcomp(&pattern, exercise->ignored[i], REG_EXTENDED | REG_NOSUB)) continue;
        for (char *line = text, *end; *line; line = end + (*end != '\0')) {
            end = line + strcspn(line, "\n");
            char after = *end;
            *end = '\0';
            if (!regexec(&pattern, line, 0, NULL, 0)) memset(line, ' ', end - line);
            *end = after;
        }
        regfree(&pattern);
    }
}

static size_t number_length(const char *at) {
    char *end;
    const char *digit = at + (*at == '-' || *at == '+');
    if (!isdigit((unsigned char)digit[*digit == '.'])) return 0;
    (void)strtod(at, &end);
    return end - at;
}

// A number, a name, or any other one character: "x[2]=0.5," has five words and a comma.
static Word word_after(Word word) {
    for (word.at += word.length; isspace((unsigned char)*word.at); word.at++) {
        if (*word.at != '\n') continue;
        word.line = word.at + 1;
        word.line_number++;
    }
    word.length = number_length(word.at);
    if (word.length) return word;
    while (isalnum((unsigned char)word.at[word.length])) word.length++;
    if (!word.length) word.length = *word.at != '\0';
    return word;
}

static Word first_word(const char *text) { return word_after((Word){text, text, 0, 1}); }

static size_t span_until(Word word, const char *letters) {
    size_t length = 0;
    while (length < word.length && !strchr(letters, word.at[length])) length++;
    return length;
}

static bool is_decimal(Word word) {
    return number_length(word.at) && span_until(word, ".eE") < word.length &&
           span_until(word, "xX") == word.length;
}

// Two values that are nearly the same may still be rounded to different last digits.
static double last_digit(Word word) {
    size_t point = span_until(word, "."), exponent = span_until(word, "eE");
    double power = exponent < word.length ? (double)strtol(word.at + exponent + 1, NULL, 10) : 0;
    return pow(10, power - (point < exponent ? (double)(exponent - point - 1) : 0));
}

static Tolerance tolerance_in(const Exercise *exercise, const char *model) {
    double *decimals = NULL;
    for (Word word = first_word(model); word.length; word = word_after(word))
        if (is_decimal(word)) arrput(decimals, strtod(word.at, NULL));
    Tolerance tolerance = tolerance_of(exercise, exercise->tolerance, decimals, 0);
    arrfree(decimals);
    return tolerance;
}

static void append_line(char **text, const char *title, Word word) {
    const char *start = word.at - SMALLER(word.at - word.line, SHOWN_BEFORE);
    if (word.length)
        append_text(text, "  %-8s  %s%.*s\n", title, start > word.line ? "..." : "",
                    (int)SMALLER(strcspn(start, "\n"), SHOWN_WIDTH), start);
    else
        append_text(text, "  %-8s  (nothing more)\n", title);
}

// `difference` hears of the tolerance if two numbers are too far apart.
static bool words_match(Word found, Word wanted, Tolerance tolerance, char **difference) {
    if (found.length == wanted.length && !strncmp(found.at, wanted.at, found.length)) return true;
    if (!number_length(found.at) || !number_length(wanted.at) ||
        (!is_decimal(found) && !is_decimal(wanted)))
        return false;
    double number = strtod(found.at, NULL), expected = strtod(wanted.at, NULL);
    // Only between values of many digits is the last one rounding: 0.2 is not 0.1.
    if (is_decimal(wanted) && last_digit(wanted) <= 0.011 * fabs(expected))
        tolerance.absolute = fmax(tolerance.absolute, 1.001 * last_digit(wanted));
    if (is_close(number, expected, tolerance)) return true;
    append_tolerance(difference, number, expected, tolerance);
    return false;
}

static void match_text(Trial *trial, const Exercise *exercise, const char *name, char *text,
                       char *model) {
    drop_ignored(exercise, text);
    drop_ignored(exercise, model);
    Tolerance tolerance = tolerance_in(exercise, model);
    Word found = first_word(text), wanted = first_word(model);
    while (words_match(found, wanted, tolerance, &trial->difference)) {
        if (!found.length) return;
        found = word_after(found);
        wanted = word_after(wanted);
    }
    append_text(&trial->mismatch,
                found.length ? "Line %u of %s is wrong." : "At line %u, %s ends too soon.",
                found.line_number, name);
    append_line(&trial->difference, "expected", wanted);
    append_line(&trial->difference, "yours", found);
}

static void match_bytes(Trial *trial, const char *name, const char *bytes, size_t size,
                        const char *model) {
    size_t same = 0, common = SMALLER(size, arrlenu(model));
    while (same < common && bytes[same] == model[same]) same++;
    if (same < common)
        append_text(&trial->mismatch, "Byte %zu of %s is %u and should be %u.", same, name,
                    (unsigned char)bytes[same], (unsigned char)model[same]);
    else if (size != arrlenu(model))
        append_text(&trial->mismatch, "There are %zu bytes in %s, and should be %zu.", size, name,
                    arrlenu(model));
}

// An image may happen to have no zero byte, but text never has these.
static bool has_controls(const char *text) {
    for (; *text; text++)
        if ((unsigned char)*text < ' ' && !isspace((unsigned char)*text) && *text != '\033')
            return true;
    return false;
}

void match_output(Trial *trial, const Exercise *exercise, const Expectation *expectation,
                  const char *bytes, size_t size) {
    if (expectation->phrase) {
        if (!strstr(bytes, expectation->phrase))
            append_text(&trial->mismatch, "The program did not print \"%s\".", expectation->phrase);
        return;
    }
    const char *name = expectation->written ? expectation->written : "the output";
    char *text = plain_text(bytes, size);
    char *model = plain_text(expectation->bytes, arrlenu(expectation->bytes));
    if (text && model && !has_controls(model))
        match_text(trial, exercise, name, text, model);
    else
        match_bytes(trial, name, bytes, size, expectation->bytes);
    free(text);
    free(model);
}
