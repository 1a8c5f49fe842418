// Works out the numbers of a case, and the expressions that depend on them.
#include "lessons/course/exercise.h"

#include <inttypes.h>
#include <math.h>

static bool is_real(const Argument *argument) {
    return !argument->is_array && argument->type.kind == TYPE_FLOAT;
}

static double real_of(int64_t bits) {
    double real;
    memcpy(&real, &bits, sizeof real);
    return real;
}

static int64_t bits_of(double real) {
    int64_t bits;
    memcpy(&bits, &real, sizeof bits);
    return bits;
}

static const char *evaluate_with(const Exercise *exercise, const Sizes *sizes,
                                 const char *expression, int64_t *value) {
    Binding bindings[MAX_ARGUMENTS + 2];
    size_t count = 0;
    for (ptrdiff_t i = 0; i < arrlen(exercise->arguments); i++) {
        const Argument *argument = &exercise->arguments[i];
        int64_t whole = sizes->values[i];
        if (is_real(argument)) whole = (int64_t)fmax(-0x1p60, fmin(real_of(whole), 0x1p60));
        if (!argument->is_array) bindings[count++] = (Binding){argument->name, whole};
    }
    bindings[count++] = (Binding){"block", sizes->block};
    bindings[count++] = (Binding){"span", sizes->span};
    return evaluate(expression, bindings, count, value);
}

int64_t exercise_evaluate(const Exercise *exercise, const Sizes *sizes, const char *expression) {
    int64_t value;
    evaluate_with(exercise, sizes, expression, &value);
    return value;
}

const char *exercise_try_expression(const Exercise *exercise, const char *expression) {
    int64_t value;
    return evaluate_with(exercise, &(Sizes){0}, expression, &value);
}

Sizes sizes_of_case(const Exercise *exercise, const Case *test, int64_t block, int64_t span) {
    Sizes sizes = {test, .block = block, .span = span};
    for (ptrdiff_t i = 0; i < arrlen(exercise->arguments); i++) {
        if (!test->values[i]) continue;
        int64_t value;
        bool is_decimal = evaluate_with(exercise, &sizes, test->values[i], &value) != NULL;
        if (is_real(&exercise->arguments[i]))
            value = bits_of(is_decimal ? strtod(test->values[i], NULL) : (double)value);
        sizes.values[i] = value;
    }
    return sizes;
}

void append_sizes(char **text, const Exercise *exercise, const Sizes *sizes) {
    const Case *test = sizes->test;
    if (test->command) append_text(text, "%s", test->command);
    const char *joint = "";
    for (ptrdiff_t i = 0; i < arrlen(exercise->arguments); i++) {
        const Argument *argument = &exercise->arguments[i];
        if (test->has_range[i])
            append_text(text, "%s%s from %g to %g", joint, argument->name, test->ranges[i].low,
                        test->ranges[i].high);
        else if (is_real(argument))
            append_text(text, "%s%s = %.9g", joint, argument->name, real_of(sizes->values[i]));
        else if (!argument->is_array)
            append_text(text, "%s%s = %" PRId64, joint, argument->name, sizes->values[i]);
        else
            continue;
        joint = ", ";
    }
}
