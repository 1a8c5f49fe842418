// Turns the device side's LLVM IR into bytecode.
#ifndef SIM_FRONT_LOAD_H
#define SIM_FRONT_LOAD_H

#include "sim/bytecode.h"

typedef struct {
    const char *const *bitcode_files; // one for each source file, compiled with -O0 -g
    size_t file_count;
    const char *header_folder; // ours. Code from there or from /usr is not the user's
    bool keep_all_variables;   // also track struct fields and references, for viewing
} LoadOptions;

// NULL if the program is refused; then *error, which the caller frees, is one line:
// "FILE:LINE:COLUMN: error: WHAT is not supported".
Module *module_load(const LoadOptions *options, char **error);

#endif
