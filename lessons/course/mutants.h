// Makes small mistakes in a solution. An exercise that lets one pass would let a student's pass.
#ifndef LESSONS_COURSE_MUTANTS_H
#define LESSONS_COURSE_MUTANTS_H

#include "lessons/course/source.h"

// The loader keeps its texts.
typedef struct {
    const char *name; // its kind and its number among those: "barrier-2"
    const char *text; // the whole source
    unsigned line;
    const char *change; // "without `__syncthreads()`"
} Mutant;

// An stb_ds array. They are made from tokens, so a few may not compile.
Mutant *mutants_of(Loader *loader, const char *source);

#endif
