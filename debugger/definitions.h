// The names that debug information lacks: macros and compile-time constants, found in the text.
#ifndef DEBUGGER_DEFINITIONS_H
#define DEBUGGER_DEFINITIONS_H

#include "sim/base.h"

typedef struct {
    char *name, *text;
    bool is_macro;
    bool is_given;     // with -D, so that no `#ifndef` in the source counts
    bool is_ambiguous; // the source has two texts for it, and the debugger does not follow `#if`
} Definition;

// `definitions` is an stb_ds array. Give the -D options first, as "NAME" or "NAME=VALUE".
void definitions_add_given(Definition **definitions, const char *option);
void definitions_add_file(Definition **definitions, const char *path);
void definitions_free(Definition *definitions);

// NULL if there is none.
const Definition *find_definition(const Definition *definitions, const char *name, size_t length);
// The text with its macros replaced, as the preprocessor would. An stb_ds array of char.
char *expand_macros(const Definition *definitions, const char *text);

#endif
