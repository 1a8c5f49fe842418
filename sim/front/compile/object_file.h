// Looking inside an ELF file: an object, a program or a shared library.
#ifndef SIM_FRONT_COMPILE_OBJECT_FILE_H
#define SIM_FRONT_COMPILE_OBJECT_FILE_H

#include "sim/base.h"

// Whether the file starts as an ELF file does.
bool is_elf_file(const char *path);

// A copy of a section's bytes, which the caller frees; NULL if there is none.
char *object_section(const char *path, const char *name, size_t *size);

typedef struct {
    char *name;
    bool has_size; // a function or variable that the file defines
} ObjectSymbol;

// An stb_ds array, which is empty if the file cannot be read.
ObjectSymbol *object_symbols(const char *path);
void object_symbols_free(ObjectSymbol *symbols);

#endif
