// A source text and the options with which a lesson or an exercise runs it.
#ifndef LESSONS_COURSE_PROGRAM_H
#define LESSONS_COURSE_PROGRAM_H

#include "lessons/course/source.h"
#include "sim/vm/machine.h"

typedef struct {
    MachineOptions machine;
    char **defines;   // stb_ds array of NAME or NAME=VALUE
    const char *text; // as the lesson wrote them; "" for none
} RunOptions;

RunOptions run_options_parse(Loader *loader, const char *text);

typedef struct {
    const char *path; // of the file, or of the one that it is an edit of
    const char *text;
    bool is_edited;
} SourceText;

// A file in the folder, after an edit unless `diff` is NULL. Errors stay at the loader's place.
SourceText source_text_load(Loader *loader, const char *folder, const char *name, const char *diff);

// Writes an stb_ds array of them, whose paths are relative. False, with errno set, on failure.
bool source_texts_write(const SourceText *files, const char *folder);

// "STEM.hip" if the folder has it, else "STEM.cu". The loader keeps it.
const char *source_name_in(Loader *loader, const char *folder, const char *stem);

#endif
