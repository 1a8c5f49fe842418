// What can be told about a source file before clang sees it.
#ifndef SIM_FRONT_COMPILE_SOURCE_H
#define SIM_FRONT_COMPILE_SOURCE_H

#include "sim/front/compile/flags.h"

enum { MAX_SOURCE_MIB = 64 };

typedef enum { LANGUAGE_CUDA, LANGUAGE_HIP, LANGUAGE_CXX, LANGUAGE_C } Language;

typedef struct {
    char *path; // as the user gave it, unless clang would take that for an option
    Language language;
    // #include lines for the slow headers with which it starts, in a fixed order; see append_text.
    char *preamble;
    char *id;     // tells it from the program's other sources
    char *suffix; // see DeviceUnit
} Source;

static inline bool has_device_side(const Source *source) {
    return source->language <= LANGUAGE_HIP;
}

// Whether the name is an object's or a library's.
bool is_linker_input(const char *path);

// Why the file should not even be read, or NULL.
const char *fault_of_file(const char *path);
// NULL if it is worth compiling; otherwise a line that says why not, which the caller frees.
char *source_open(Source *source, const char *path, const Flags *flags);
// Gives it its id and suffix.
void source_identify(Source *source, const Flags *flags, bool is_relocatable);
void source_free(Source *source);

#endif
