// Reads the lines of checks.txt that describe a call and its cases.
#include "lessons/course/exercise_lines.h"

static Argument *argument_named(const Exercise *exercise, const char *name) {
    for (Argument *each = exercise->arguments; each < END_OF(exercise->arguments); each++)
        if (!strcmp(each->name, name)) return each;
    return NULL;
}

Argument *find_array(Exercise *exercise, const char *name) {
    Argument *array = argument_named(exercise, name);
    if (array && array->is_array) return array;
    loader_fail(&exercise->loader, "no 'call' line above has a pointer called '%s'", name);
    return NULL;
}

static Argument *find_number(Exercise *exercise, const char *name) {
    Argument *number = argument_named(exercise, name);
    if (number && !number->is_array) return number;
    loader_fail(&exercise->loader, "no 'call' line above has a number called '%s'", name);
    return NULL;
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

static bool read_call(Exercise *exercise, Line line) {
    char *rest = line.text;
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

// ---- Arrays

static bool read_range(Loader *loader, Interval *range, const char *low, const char *high) {
    *range = (Interval){read_real(loader, low), read_real(loader, high)};
    return range->low <= range->high && range->low >= -0x1p62 && range->high <= 0x1p62;
}

static bool read_array(Exercise *exercise, char *rest, bool is_filled, bool is_compared) {
    const char *name = strsep(&rest, "["), *length = strsep(&rest, "]");
    Argument *array = rest ? find_array(exercise, name) : NULL;
    if (!array) return false;
    array->length = checked_expression(exercise, length);
    array->is_filled = is_filled;
    array->is_compared = is_compared;
    char **words = loader_split(&exercise->loader, rest);
    array->is_unordered = is_compared && words && !strcmp(arrlast(words), "any-order");
    bool fits = arrlen(words) == 2 * is_filled + array->is_unordered &&
                (!is_filled || read_range(&exercise->loader, &array->range, words[0], words[1]));
    arrfree(words);
    return fits;
}

static bool read_input(Exercise *exercise, Line line) {
    return read_array(exercise, line.text, true, false);
}

static bool read_output(Exercise *exercise, Line line) {
    return read_array(exercise, line.text, false, true);
}

static bool read_inout(Exercise *exercise, Line line) {
    return read_array(exercise, line.text, true, true);
}

// ---- Cases

static bool read_case_range(Exercise *exercise, Case *test, const char *name, char *value) {
    const Argument *array = find_array(exercise, name);
    if (!array) return false;
    if (!array->is_filled)
        return loader_fail(&exercise->loader, "no 'input' or 'inout' line above describes %s",
                           name);
    char *dots = strstr(value, "..");
    *dots = '\0';
    test->has_range[array - exercise->arguments] = true;
    return read_range(&exercise->loader, &test->ranges[array - exercise->arguments], value,
                      dots + 2);
}

static bool read_setting(Exercise *exercise, Case *test, char *value) {
    const char *name = strsep(&value, "=");
    if (!value) return false;
    if (strstr(value, "..")) return read_case_range(exercise, test, name, value);
    const Argument *number = find_number(exercise, name);
    if (!number) return false;
    if (number->type.kind == TYPE_FLOAT && exercise_try_expression(exercise, value))
        read_real(&exercise->loader, value);
    else
        checked_expression(exercise, value);
    test->values[number - exercise->arguments] = value;
    return true;
}

static bool read_case(Exercise *exercise, Line line) {
    Case added = {.worth = line.worth};
    for (ptrdiff_t i = 0; i < arrlen(line.words); i++)
        if (!read_setting(exercise, &added, line.words[i])) return false;
    for (ptrdiff_t i = 0; i < arrlen(exercise->arguments); i++)
        if (!exercise->arguments[i].is_array && !added.values[i])
            loader_fail(&exercise->loader, "this case does not set %s",
                        exercise->arguments[i].name);
    arrput(exercise->cases, added);
    return exercise->call != NULL;
}

static bool read_shrink(Exercise *exercise, Line line) {
    Loader *loader = &exercise->loader;
    char **words = line.words;
    if (arrlen(words) != 2 && arrlen(words) != 3) return false;
    exercise->shrunk = find_number(exercise, words[0]);
    return loader_number(loader, words[1], 0, INT32_MAX, &exercise->shrink_least) &&
           loader_number(loader, arrlen(words) == 3 ? words[2] : "1", 1, INT32_MAX,
                         &exercise->shrink_step);
}

const LineKind CALL_LINES[] = {
    {"call", "void FUNCTION(PARAMETERS)", read_call, false},
    {"input", "ARRAY[LENGTH] LOW HIGH", read_input, false},
    {"output", "ARRAY[LENGTH] [any-order]", read_output, false},
    {"inout", "ARRAY[LENGTH] LOW HIGH [any-order]", read_inout, false},
    {"case", "NAME=VALUE ... [ARRAY=LOW..HIGH] [worth N]' after 'call", read_case, true},
    {"shrink", "NAME LEAST [STEP]", read_shrink, false},
    {0},
};

void check_call_lines(Exercise *exercise) {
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
