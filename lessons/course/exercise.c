// Reads checks.txt, and the lines of it that both kinds of exercise have.
#include "lessons/course/exercise_lines.h"

#include <ctype.h>
#include <math.h>
#include <unistd.h>

enum { CHECKS_FORMAT = 2, MAX_WORTH = 1000000 };

const char *checked_expression(Exercise *exercise, const char *expression) {
    const char *error = exercise_try_expression(exercise, expression);
    if (error) loader_fail(&exercise->loader, "in \"%s\": %s", expression, error);
    return expression;
}

double read_real(Loader *loader, const char *text) {
    char *end;
    double value = strtod(text, &end);
    if (end == text || *end || !isfinite(value)) loader_fail(loader, "'%s' is not a number", text);
    return value;
}

static bool read_limit(Exercise *exercise, Line line) {
    if (arrlen(line.words) < 3) return false;
    char *name = line.words[0];
    Limit limit = {counter_named(name), .is_floor = !strcmp(line.words[1], ">="),
                   .worth = line.worth};
    if (starts_with(name, "reads(") && name[strlen(name) - 1] == ')') {
        name[strlen(name) - 1] = '\0';
        limit.array = find_array(exercise, name + strlen("reads("));
    }
    if (limit.counter == COUNTER_COUNT && !limit.array)
        return loader_fail(&exercise->loader, "there is no counter called '%s'", name);
    if (!limit.is_floor && strcmp(line.words[1], "<=") != 0) return false;
    const char *bound = strchr(line.text, '=') + 1;
    limit.bound = checked_expression(exercise, bound + strspn(bound, " \t"));
    arrput(exercise->limits, limit);
    return true;
}

static bool read_options(Exercise *exercise, Line line) {
    arrput(exercise->options, run_options_parse(&exercise->loader, line.text));
    return line.words != NULL;
}

static bool read_forbid(Exercise *exercise, Line line) {
    for (ptrdiff_t i = 0; i < arrlen(line.words); i++) arrput(exercise->forbidden, line.words[i]);
    return line.words != NULL;
}

static bool read_require(Exercise *exercise, Line line) {
    for (ptrdiff_t i = 0; i < arrlen(line.words); i++) arrput(exercise->required, line.words[i]);
    return line.words != NULL;
}

static bool read_name(Exercise *exercise, Line line) {
    exercise->name = line.text;
    return line.words && *line.text != '-' && !line.text[strspn(line.text, NAME_LETTERS "-")];
}

static bool read_tolerance(Exercise *exercise, Line line) {
    Tolerance *tolerance = &exercise->tolerance;
    char **word = line.words;
    if (arrlen(word) > 1 && !strchr(*word, '=') && !isdigit((unsigned char)**word)) {
        Argument *array = find_array(exercise, *word++);
        if (!array) return false;
        array->has_tolerance = true;
        array->tolerance = exercise->tolerance;
        tolerance = &array->tolerance;
    }
    for (; word < END_OF(line.words); word++) {
        const char *relative = value_of(*word, "relative"), *absolute = value_of(*word, "absolute");
        if (absolute)
            tolerance->absolute = read_real(&exercise->loader, absolute);
        else
            tolerance->relative = read_real(&exercise->loader, relative ? relative : *word);
    }
    return line.words && tolerance->relative >= 0 && !(tolerance->absolute < 0);
}

static bool read_allow(Exercise *exercise, Line line) {
    if (!line.words || strcmp(line.words[0], "host") != 0) return false;
    exercise->allows_host = true;
    if (arrlen(line.words) > 1)
        exercise->host_bytes = checked_expression(exercise, line.text + strlen("host "));
    return true;
}

static bool read_hardware(Exercise *exercise, Line line) {
    exercise->skips_hardware = true;
    return !strcmp(line.text, "no");
}

static const LineKind COMMON_LINES[] = {
    {"name", "LETTERS-AND-DASHES", read_name, false},
    {"limit", "COUNTER <= VALUE [worth N]", read_limit, true},
    {"tolerance", "[ARRAY] relative=NUMBER [absolute=NUMBER]", read_tolerance, false},
    {"options", "OPTION ...", read_options, false},
    {"forbid", "WORD ...", read_forbid, false},
    {"require", "WORD ...", read_require, false},
    {"allow", "host [BYTES]", read_allow, false},
    {"hardware", "no", read_hardware, false},
    {0},
};

static const LineKind *find_line_kind(const char *key) {
    const LineKind *const tables[] = {COMMON_LINES, CALL_LINES, BUILD_LINES};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        for (const LineKind *kind = tables[i]; kind->key; kind++)
            if (!strcmp(kind->key, key)) return kind;
    return NULL;
}

static void trim_end(const char *text, char *end) {
    while (end > text && isspace((unsigned char)end[-1])) end--;
    *end = '\0';
}

// Cuts a closing "worth N" off the line.
static void take_worth(Exercise *exercise, Line *line) {
    size_t count = arrlenu(line->words);
    uint64_t worth;
    if (count < 2 || strcmp(line->words[count - 2], "worth") != 0 ||
        !isdigit((unsigned char)*line->words[count - 1]) ||
        !loader_number(&exercise->loader, line->words[count - 1], 0, MAX_WORTH, &worth))
        return;
    char *last = strrchr(line->text, 'w');
    trim_end(line->text, last);
    arrsetlen(line->words, count - 2);
    line->worth = (int)worth;
    exercise->has_parts = true;
}

static void read_line(Exercise *exercise, const char *key, char *rest) {
    const LineKind *kind = find_line_kind(key);
    if (!kind) {
        loader_fail(&exercise->loader, "no line may start with '%s'", key);
        return;
    }
    Line line = {rest, loader_split(&exercise->loader, rest), UNSTATED_WORTH};
    if (kind->has_worth) take_worth(exercise, &line);
    if (!kind->read(exercise, line))
        loader_fail(&exercise->loader, "expected '%s %s'", key, kind->shape);
    arrfree(line.words);
}

static void read_lines(Exercise *exercise, char *text) {
    Loader *loader = &exercise->loader;
    for (loader->line = 1; text && !loader->error; loader->line++) {
        char *line = strsep(&text, "\n");
        trim_end(line, line + strcspn(line, "#"));
        char *end = line + strlen(line);
        line += strspn(line, " \t");
        const char *key = strsep(&line, " \t");
        char *rest = line ? line + strspn(line, " \t") : end;
        if (!*key) continue;
        if (exercise->format)
            read_line(exercise, key, rest);
        else if (strcmp(key, "format") != 0)
            loader_fail(loader, "the first line must be 'format %d'", CHECKS_FORMAT);
        else if (loader_format(loader, rest, CHECKS_FORMAT))
            exercise->format = strtoul(rest, NULL, 10);
    }
    loader->line = 0;
}

static bool has_build_lines(const Exercise *exercise) {
    bool has_run = false;
    for (ptrdiff_t i = 0; i < arrlen(exercise->cases); i++)
        has_run |= exercise->cases[i].command != NULL;
    return has_run || exercise->build || exercise->submitted || exercise->given;
}

bool exercise_load(Exercise *exercise, const char *folder) {
    *exercise = (Exercise){.tolerance = {1e-4, NAN}};
    Loader *loader = &exercise->loader;
    exercise->folder = loader_keep(loader, format_text("%s", folder));
    read_lines(exercise, loader_read_in(loader, folder, "checks.txt"));
    if (has_build_lines(exercise))
        check_build_lines(exercise);
    else
        check_call_lines(exercise);
    if (!exercise->options) arrput(exercise->options, run_options_parse(loader, ""));
    const char *driver = loader_keep(loader, format_text("%s/driver.cu", folder));
    if (exercise->call && !access(driver, F_OK)) exercise->driver = loader_read(loader, driver);
    return !loader->error;
}

static void case_free(Case *test) {
    for (ptrdiff_t i = 0; i < arrlen(test->expectations); i++) arrfree(test->expectations[i].bytes);
    arrfree(test->expectations);
    arrfree(test->words);
}

void exercise_free(Exercise *exercise) {
    for (ptrdiff_t i = 0; i < arrlen(exercise->options); i++) arrfree(exercise->options[i].defines);
    for (ptrdiff_t i = 0; i < arrlen(exercise->cases); i++) case_free(&exercise->cases[i]);
    arrfree(exercise->options);
    arrfree(exercise->arguments);
    arrfree(exercise->handouts);
    arrfree(exercise->cases);
    arrfree(exercise->limits);
    arrfree(exercise->forbidden);
    arrfree(exercise->required);
    arrfree(exercise->submitted);
    arrfree(exercise->given);
    arrfree(exercise->ignored);
    loader_free(&exercise->loader);
}
