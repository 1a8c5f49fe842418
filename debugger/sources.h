// Source files as they were when the program was compiled.
#ifndef DEBUGGER_SOURCES_H
#define DEBUGGER_SOURCES_H

#include "sim/base.h"

#include <sys/stat.h>

typedef struct {
    char *path;
    char *text;         // NULL if it could not be read
    const char **lines; // stb_ds array into the text, without a BOM or line ends
    struct stat status;
} Source;

// `sources` is an stb_ds array. Reads the file the first time; good until the next call.
const Source *sources_get(Source **sources, const char *path);
void sources_free(Source *sources);
// Whether one of them has been saved since the last call.
bool sources_were_saved(Source *sources);

// From 1; "" if there is no such line.
const char *source_text_at(const Source *source, int line);

#endif
