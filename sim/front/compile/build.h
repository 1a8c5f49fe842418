// The one path from sources to a program, which `run` and our nvcc both take. Each step is skipped
// if the cache has its result.
//
//   precompile headers --> compile host side   --+--> put the package in the object --> link
//   precompile headers --> compile device side --+
#ifndef SIM_FRONT_COMPILE_BUILD_H
#define SIM_FRONT_COMPILE_BUILD_H

#include "sim/front/compile/clang.h"

typedef struct {
    Source source;
    Job sides[SIDE_COUNT]; // one that is not needed has no arguments
    Job headers[SIDE_COUNT];
    Job object;
} Unit;

// Starts with its first three fields, which must outlive it, and zeros.
typedef struct {
    const Flags *flags;
    Cache *cache;
    const volatile sig_atomic_t *interrupt; // if set and not 0, the build fails soon

    Clang clang;
    Unit *units;    // stb_ds array, one for each source
    char *warnings; // the compiler's, about the user's files; see append_text
    Job link;
} Build;

// Each step returns NULL, or whole lines that the caller frees, the first of them in the form
// "FILE[:LINE:COLUMN]: error: WHAT". What it made is then the output of the unit's or build's job.
char *build_device_sides(Build *build);
char *build_objects(Build *build);
char *build_link(Build *build); // after build_objects
void build_free(Build *build);

// Appends a compiled unit's package to an stb_ds array of bytes.
void build_package(const Build *build, const Unit *unit, char **bytes);

#endif
