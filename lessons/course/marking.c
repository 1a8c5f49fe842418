#include "lessons/course/marking.h"

#include "sim/base.h"

#include <ctype.h>
#include <math.h>

static const char DIGITS[] = "0123456789";

typedef struct {
    double number; // NAN for an undefined value
    double margin; // half of the last decimal place that was written; 0 for a whole number
} Quantity;

// Each list has a space on both sides of every word.
static const char UNDEFINED_WORDS[] = " undefined uninitialized uninitialised unknown unwritten "
                                      "unset garbage junk rubbish random anything whatever ";
static const char *const NUMBER_WORDS[] = {" zero none no false ",
                                           " one once true ",
                                           " two twice ",
                                           " three ",
                                           " four ",
                                           " five ",
                                           " six ",
                                           " seven ",
                                           " eight ",
                                           " nine ",
                                           " ten ",
                                           " eleven ",
                                           " twelve "};

static bool list_has(const char *list, const char *word, size_t length) {
    char *spaced = format_text(" %.*s ", (int)length, word);
    for (char *letter = spaced; *letter; letter++) *letter = (char)tolower((unsigned char)*letter);
    bool has = strstr(list, spaced);
    free(spaced);
    return has;
}

// A word that is no value is skipped, and so is the index after a name, as in out[5].
static const char *read_word(const char *text, Quantity **values) {
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_') length++;
    if (list_has(UNDEFINED_WORDS, text, length)) arrput(*values, ((Quantity){NAN, 0}));
    for (size_t number = 0; number < COUNT_OF(NUMBER_WORDS); number++)
        if (list_has(NUMBER_WORDS[number], text, length))
            arrput(*values, ((Quantity){(double)number, 0}));
    text += length;
    return *text == '[' ? text + strcspn(text, "]") : text;
}

static const char *read_number(const char *text, Quantity **values) {
    char *end;
    Quantity value = {strtod(text, &end), 0};
    const char *point = memchr(text, '.', end - text);
    size_t decimals = point ? strspn(point + 1, DIGITS) : 0;
    if (decimals) value.margin = 0.5 * pow(10, -(double)decimals);
    if (*end == '/' && isdigit((unsigned char)end[1])) value.number /= strtod(end + 1, &end);
    arrput(*values, value);
    return end;
}

static bool starts_number(const char *text) {
    text += *text == '-';
    return isdigit((unsigned char)text[*text == '.']);
}

// An stb_ds array. A `?` straight after a value or a word is only the learner's doubt.
static Quantity *read_values(const char *text) {
    Quantity *values = NULL;
    for (const char *at = text; *at;) {
        if (starts_number(at)) {
            at = read_number(at, &values);
        } else if (isalpha((unsigned char)*at)) {
            at = read_word(at, &values);
        } else {
            if (*at == '?' && (at == text || !isalnum((unsigned char)at[-1])))
                arrput(values, ((Quantity){NAN, 0}));
            at++;
        }
    }
    return values;
}

// "1,128" and "1 128" become "1128".
static char *without_thousands_marks(const char *text) {
    char *plain = format_text("%s", text), *to = plain;
    for (const char *from = text; *from; from++) {
        bool is_mark = from > text && isdigit((unsigned char)from[-1]) && strchr(", _'", *from) &&
                       strspn(from + 1, DIGITS) == 3;
        if (!is_mark) *to++ = *from;
    }
    *to = '\0';
    return plain;
}

static bool has_values(const char *prediction, const Quantity *wanted) {
    Quantity *given = read_values(prediction);
    bool same = arrlen(given) == arrlen(wanted);
    for (ptrdiff_t i = 0; same && i < arrlen(wanted); i++)
        same = isnan(wanted[i].number)
                   ? isnan(given[i].number)
                   : fabs(given[i].number - wanted[i].number) <= wanted[i].margin;
    arrfree(given);
    return same;
}

bool answer_is_values(const char *answer) {
    for (const char *at = answer; *(at += strspn(at, " \t,"));) {
        char *end = (char *)at + (*at == '?');
        if (starts_number(at)) (void)strtod(at, &end);
        if (end == at) return false;
        at = end;
    }
    return true;
}

// Lower case, with one space round each word, and with British and American spelling alike.
static char *plain_words(const char *text) {
    char *plain = allocate(strlen(text) + 3, 1), *to = plain;
    *to++ = ' ';
    for (; *text; text++) {
        int letter = tolower((unsigned char)*text);
        if (isalnum(letter))
            *to++ = (char)(letter == 'z' ? 's' : letter);
        else if (to[-1] != ' ')
            *to++ = ' ';
    }
    if (to[-1] != ' ') *to = ' ';
    return plain;
}

static bool has_words(const char *prediction, const char *answer) {
    char *given = plain_words(prediction), *wanted = plain_words(answer);
    bool denies = strstr(given, " no ") || strstr(given, " not ");
    bool has = denies ? !strcmp(given, wanted) : strstr(given, wanted) != NULL;
    free(given);
    free(wanted);
    return has;
}

bool prediction_is_right(const char *prediction, const char *answer) {
    if (!answer_is_values(answer)) return has_words(prediction, answer);
    // Of "4 + 5 = 9", only the result counts.
    if (strrchr(prediction, '=')) prediction = strrchr(prediction, '=') + 1;
    Quantity *wanted = read_values(answer);
    char *joined = without_thousands_marks(prediction);
    bool is_right = has_values(prediction, wanted) || has_values(joined, wanted);
    free(joined);
    arrfree(wanted);
    return is_right;
}
