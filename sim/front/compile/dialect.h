// Spellings that nvcc lets pass and clang does not. A file that has any is compiled from a mended
// copy, under its own name and with every line where it was.
#ifndef SIM_FRONT_COMPILE_DIALECT_H
#define SIM_FRONT_COMPILE_DIALECT_H

#include "sim/base.h"

typedef struct {
    char *path;
    char *text; // see append_text
} MendedFile;

// An stb_ds array of the source, and the headers that it includes in quotes, if they need mending.
MendedFile *mend_dialect(const char *path, const char *const *include_folders, size_t folder_count);
void free_mended_files(MendedFile *files);

#endif
