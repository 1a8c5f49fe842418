// The source files that the course writes: a main() around an answer, and edited programs.
#ifndef LESSONS_COURSE_HARNESS_H
#define LESSONS_COURSE_HARNESS_H

#include "lessons/course/exercise.h"
#include "sim/front/compile.h"

// Writes a file in the user's cache, at a path that depends only on the name and the bytes, so that
// the compiler's cache recognises it next time. If the cache cannot be written, the file lasts only
// as long as the loader. NULL, with an error in the loader, on failure.
const char *stage_file(Loader *loader, const char *name, const void *bytes, size_t size);

// A file that holds this source: its own, unless it is edited.
const char *source_text_file(Loader *loader, const SourceText *source);

// How to compile `file`, with the folder of `source` open to #include. The loader keeps its parts.
CompileOptions compile_options_for(Loader *loader, const char *file, const SourceText *source,
                                   const RunOptions *options);

// What messages call the main() that is written round an answer.
#define HARNESS_FILE "the exercise's main"

// A whole program around an answer, whose lines are named `path`. The loader keeps it.
// With `compares`, it ends by comparing its outputs with those in its file of inputs.
const char *harness_text(Exercise *exercise, const char *answer, const char *path, bool compares);

// Appends a #line directive that names this file.
void append_line_marker(char **text, const char *path);

#endif
