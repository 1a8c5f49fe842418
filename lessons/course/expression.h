// The whole-number expressions of checks.txt, such as "min(block*block+1,300000)".
#ifndef LESSONS_COURSE_EXPRESSION_H
#define LESSONS_COURSE_EXPRESSION_H

#include "sim/base.h"

typedef struct {
    const char *name;
    int64_t value;
} Binding;

// NULL, or what is wrong with the expression. Division by zero gives 0.
const char *evaluate(const char *expression, const Binding *bindings, size_t count, int64_t *value);

#endif
