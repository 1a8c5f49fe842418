// Watches whether kernels really do what a `forbid` or `require` line names, however it is spelt.
#ifndef LESSONS_COURSE_USES_H
#define LESSONS_COURSE_USES_H

#include "lessons/course/exercise.h"

// A bit for each word that can be watched.
typedef uint32_t UseSet;

// 0 if the word can only be looked for in the source.
UseSet use_named(const char *word);

// The exercise's own kernels count in neither.
typedef struct {
    UseSet by_answer, by_libraries;
} Uses;

typedef struct {
    const Exercise *exercise;
    const Machine *machine;
    UseSet awaited;
    UseSet *noted; // stb_ds array, by site
    Uses seen;
} UseWatch;

// The watch must stay where it is while the machine runs.
void uses_watch(UseWatch *watch, Machine *machine, const Exercise *exercise);
Uses uses_finish(UseWatch *watch);

#endif
