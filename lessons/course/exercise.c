// Reads checks.txt.
#include "lessons/course/exercise.h"

#include <ctype.h>
#include <math.h>
#include <unistd.h>

enum { CHECKS_FORMAT = 1 };

#define NAME_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

static const char *try_expression(const Exercise *exercise, const Sizes *sizes,
                                  const char *expression, int64_t *value) {
    Binding bindings[MAX_ARGUMENTS + 2];
    size_t count = 0;
    for (ptrdiff_t i = 0; i < arrlen(exercise->arguments); i++)
        if (!exercise->arguments[i].is_array)
            bindings[count++] = (Binding){exercise->arguments[i].name, sizes->values[i]};
    bindings[count++] = (Binding){"block", sizes->block};
    bindings[count++] = (Binding){"span", sizes->span};
    return evaluate(expression, bindings, count, value);
}

int64_t exercise_evaluate(const Exercise *exercise, const Sizes *sizes, const char *expression) {
    int64_t value;
    try_expression(exercise, sizes, expression, &value);
    return value;
}

static const char *checked_expression(Exercise *exercise, const char *expression) {
    int64_t value;
    const char *error = try_expression(exercise, &(Sizes){0}, expression, &value);
    if (error) loader_fail(&exercise->loader, "in \"%s\": %s", expression, error);
    return expression;
}

static Argument *find_argument(Exercise *exercise, const char *name, bool is_array) {
    for (ptrdiff_t i = 0; i < arrlen(exercise->arguments); i++)
        if (!strcmp(exercise->arguments[i].name, name) &&
            exercise->arguments[i].is_array == is_array)
            return &exercise->arguments[i];
    loader_fail(&exercise->loader, "no 'call' line above has %s called '%s'",
                is_array ? "a pointer" : "a number", name);
    return NULL;
}

static double read_real(Loader *loader, const char *text) {
    char *end;
    double value = strtod(text, &end);
    if (end == text || *end || !isfinite(value)) loader_fail(loader, "'%s' is not a number", text);
    return value;
}

// ---- The call

static bool find_type(const char *name, Type *type) {
    static const Type TYPES[] = {{.kind = TYPE_SIGNED, .name = "char", .size = 1},
                                 {.kind = TYPE_SIGNED, .name = "short", .size = 2},
                                 {.kind = TYPE_SIGNED, .name = "int", .size = 4},
                                 {.kind = TYPE_SIGNED, .name = "long long", .size = 8},
                                 {.kind = TYPE_UNSIGNED, .name = "unsigned char", .size = 1},
                                 {.kind = TYPE_UNSIGNED, .name = "unsigned short", .size = 2},
                                 {.kind = TYPE_UNSIGNED, .name = "unsigned", .size = 4},
                                 {.kind = TYPE_UNSIGNED, .name = "unsigned int", .size = 4},
                                 {.kind = TYPE_UNSIGNED, .name = "unsigned long long", .size = 8},
                                 {.kind = TYPE_FLOAT, .name = "float", .size = 4},
                                 {.kind = TYPE_FLOAT, .name = "double", .size = 8}};
    for (size_t i = 0; i < COUNT_OF(TYPES); i++) {
        *type = TYPES[i];
        if (!strcmp(type->name, name)) return true;
    }
    return false;
}

static void read_parameter(Exercise *exercise, char *text) {
    Argument argument = {.is_array = strchr(text, '*') != NULL};
    if (argument.is_array) *strchr(text, '*') = ' ';
    char **words = loader_split(&exercise->loader, text);
    char *type = NULL;
    for (ptrdiff_t i = 0; i + 1 < arrlen(words); i++) {
        if (!strcmp(words[i], "const"))
            argument.is_const = true;
        else
            append_text(&type, "%s%s", type ? " " : "", words[i]);
    }
    argument.name = words ? arrlast(words) : "";
    if (!type || !find_type(type, &argument.type) ||
        argument.name[strspn(argument.name, NAME_LETTERS)])
        loader_fail(&exercise->loader, "parameter '%s' needs a plain type and a name",
                    argument.name);
    else if (arrlen(exercise->arguments) == MAX_ARGUMENTS)
        loader_fail(&exercise->loader, "a call has at most %d parameters", MAX_ARGUMENTS);
    else
        arrput(exercise->arguments, argument);
    arrfree(type);
    arrfree(words);
}

static bool read_call(Exercise *exercise, char *rest, char **words) {
    (void)words;
    if (exercise->call) return loader_fail(&exercise->loader, "there is a 'call' line already");
    exercise->call = loader_keep(&exercise->loader, format_text("%s", rest));
    char *head = strsep(&rest, "("), *parameters = strsep(&rest, ")");
    if (!rest || strncmp(head, "void ", 5) != 0) return false;
    head += 4 + strspn(head + 4, " ");
    head[strspn(head, NAME_LETTERS)] = '\0';
    exercise->function = head;
    while (parameters) read_parameter(exercise, strsep(&parameters, ","));
    return *head;
}

// ---- The other lines. Each returns false if the line has the wrong shape.

static bool read_array(Exercise *exercise, char *rest, bool is_filled, bool is_compared) {
    const char *name = strsep(&rest, "["), *length = strsep(&rest, "]");
    Argument *array = rest ? find_argument(exercise, name, true) : NULL;
    if (!array) return false;
    array->length = checked_expression(exercise, length);
    array->is_filled = is_filled;
    array->is_compared = is_compared;
    char **words = loader_split(&exercise->loader, rest);
    array->is_unordered = is_compared && words && !strcmp(arrlast(words), "any-order");
    bool fits = arrlen(words) == 2 * is_filled + array->is_unordered;
    if (fits && is_filled) {
        array->low = read_real(&exercise->loader, words[0]);
        array->high = read_real(&exercise->loader, words[1]);
    }
    arrfree(words);
    return fits && array->low <= array->high && array->low >= -0x1p62 && array->high <= 0x1p62;
}

static bool read_input(Exercise *exercise, char *rest, char **words) {
    return words && read_array(exercise, rest, true, false);
}

static bool read_output(Exercise *exercise, char *rest, char **words) {
    return words && read_array(exercise, rest, false, true);
}

static bool read_inout(Exercise *exercise, char *rest, char **words) {
    return words && read_array(exercise, rest, true, true);
}

static bool read_case(Exercise *exercise, char *rest, char **words) {
    (void)rest;
    Case added = {0};
    for (ptrdiff_t i = 0; i < arrlen(words); i++) {
        char *value = words[i];
        const char *name = strsep(&value, "=");
        const Argument *number = value ? find_argument(exercise, name, false) : NULL;
        if (!number) return false;
        added.values[number - exercise->arguments] = checked_expression(exercise, value);
    }
    for (ptrdiff_t i = 0; i < arrlen(exercise->arguments); i++)
        if (!exercise->arguments[i].is_array && !added.values[i])
            loader_fail(&exercise->loader, "this case does not set %s",
                        exercise->arguments[i].name);
    arrput(exercise->cases, added);
    return exercise->call != NULL;
}

static bool read_shrink(Exercise *exercise, char *rest, char **words) {
    (void)rest;
    Loader *loader = &exercise->loader;
    if (arrlen(words) != 2 && arrlen(words) != 3) return false;
    exercise->shrunk = find_argument(exercise, words[0], false);
    return loader_number(loader, words[1], 0, INT32_MAX, &exercise->shrink_least) &&
           loader_number(loader, arrlen(words) == 3 ? words[2] : "1", 1, INT32_MAX,
                         &exercise->shrink_step);
}

static bool read_limit(Exercise *exercise, char *rest, char **words) {
    if (arrlen(words) < 3) return false;
    Limit limit = {.counter = counter_named(words[0]), .is_floor = !strcmp(words[1], ">=")};
    if (limit.counter == COUNTER_COUNT)
        return loader_fail(&exercise->loader, "there is no counter called '%s'", words[0]);
    if (!limit.is_floor && strcmp(words[1], "<=") != 0) return false;
    rest = strchr(rest, '=') + 1;
    limit.bound = checked_expression(exercise, rest + strspn(rest, " \t"));
    arrput(exercise->limits, limit);
    return true;
}

static bool read_options(Exercise *exercise, char *rest, char **words) {
    arrput(exercise->options, run_options_parse(&exercise->loader, rest));
    return words != NULL;
}

static bool read_forbid(Exercise *exercise, char *rest, char **words) {
    for (ptrdiff_t i = 0; i < arrlen(words); i++) arrput(exercise->forbidden, words[i]);
    return *rest;
}

static bool read_require(Exercise *exercise, char *rest, char **words) {
    for (ptrdiff_t i = 0; i < arrlen(words); i++) arrput(exercise->required, words[i]);
    return *rest;
}

static bool read_name(Exercise *exercise, char *rest, char **words) {
    exercise->name = rest;
    return words && *rest != '-' && !rest[strspn(rest, NAME_LETTERS "-")];
}

static bool read_tolerance(Exercise *exercise, char *rest, char **words) {
    exercise->tolerance = read_real(&exercise->loader, rest);
    return words && exercise->tolerance >= 0;
}

static bool read_allow(Exercise *exercise, char *rest, char **words) {
    exercise->allows_host = true;
    return words && !strcmp(rest, "host");
}

static bool read_hardware(Exercise *exercise, char *rest, char **words) {
    exercise->skips_hardware = true;
    return words && !strcmp(rest, "no");
}

static const struct {
    const char *key, *shape;
    bool (*read)(Exercise *exercise, char *rest, char **words);
} LINES[] = {
    {"name", "LETTERS-AND-DASHES", read_name},
    {"call", "void FUNCTION(PARAMETERS)", read_call},
    {"input", "ARRAY[LENGTH] LOW HIGH", read_input},
    {"output", "ARRAY[LENGTH] [any-order]", read_output},
    {"inout", "ARRAY[LENGTH] LOW HIGH [any-order]", read_inout},
    {"case", "NAME=VALUE ...' after 'call", read_case},
    {"shrink", "NAME LEAST [STEP]", read_shrink},
    {"limit", "COUNTER <= VALUE", read_limit},
    {"tolerance", "NUMBER", read_tolerance},
    {"options", "OPTION ...", read_options},
    {"forbid", "WORD ...", read_forbid},
    {"require", "WORD ...", read_require},
    {"allow", "host", read_allow},
    {"hardware", "no", read_hardware},
};

static void read_line(Exercise *exercise, const char *key, char *rest) {
    for (size_t i = 0; i < COUNT_OF(LINES); i++) {
        if (strcmp(LINES[i].key, key) != 0) continue;
        char **words = loader_split(&exercise->loader, rest);
        if (!LINES[i].read(exercise, rest, words))
            loader_fail(&exercise->loader, "expected '%s %s'", key, LINES[i].shape);
        arrfree(words);
        return;
    }
    loader_fail(&exercise->loader, "no line may start with '%s'", key);
}

static void read_lines(Exercise *exercise, char *text) {
    Loader *loader = &exercise->loader;
    bool has_format = false;
    for (loader->line = 1; text && !loader->error; loader->line++) {
        char *line = strsep(&text, "\n"), *end = line + strcspn(line, "#");
        while (end > line && isspace((unsigned char)end[-1])) end--;
        *end = '\0';
        line += strspn(line, " \t");
        const char *key = strsep(&line, " \t");
        char *rest = line ? line + strspn(line, " \t") : end;
        if (!*key) continue;
        if (has_format)
            read_line(exercise, key, rest);
        else if (!strcmp(key, "format"))
            has_format = loader_format(loader, rest, CHECKS_FORMAT);
        else
            loader_fail(loader, "the first line must be 'format %d'", CHECKS_FORMAT);
    }
    loader->line = 0;
}

static void check_complete(Exercise *exercise) {
    Loader *loader = &exercise->loader;
    if (!exercise->name || !exercise->call || !exercise->cases)
        loader_fail(loader, "it needs a 'name', a 'call' and a 'case'");
    bool compares = false;
    for (ptrdiff_t i = 0; i < arrlen(exercise->arguments); i++) {
        const Argument *argument = &exercise->arguments[i];
        if (argument->is_array && !argument->length)
            loader_fail(loader, "no 'input', 'output' or 'inout' line describes %s",
                        argument->name);
        compares |= argument->is_compared;
    }
    if (!compares) loader_fail(loader, "it needs an 'output' or an 'inout'");
}

bool exercise_load(Exercise *exercise, const char *folder) {
    *exercise = (Exercise){.tolerance = 1e-4};
    Loader *loader = &exercise->loader;
    exercise->folder = loader_keep(loader, format_text("%s", folder));
    read_lines(exercise, loader_read_in(loader, folder, "checks.txt"));
    check_complete(exercise);
    if (!exercise->options) arrput(exercise->options, run_options_parse(loader, ""));
    const char *driver = loader_keep(loader, format_text("%s/driver.cu", folder));
    if (!access(driver, F_OK)) exercise->driver = loader_read(loader, driver);
    return !loader->error;
}

void exercise_free(Exercise *exercise) {
    for (ptrdiff_t i = 0; i < arrlen(exercise->options); i++) arrfree(exercise->options[i].defines);
    arrfree(exercise->options);
    arrfree(exercise->arguments);
    arrfree(exercise->handouts);
    arrfree(exercise->cases);
    arrfree(exercise->limits);
    arrfree(exercise->forbidden);
    arrfree(exercise->required);
    loader_free(&exercise->loader);
}
