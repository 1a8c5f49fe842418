// What the simulator needs to know of one source file travels in its object file, as a *package* in
// a section of its own. Any linker joins those sections end to end, so a program or a shared
// library holds the packages of all that went into it, whoever linked it.
#ifndef SIM_FRONT_COMPILE_PACKAGE_H
#define SIM_FRONT_COMPILE_PACKAGE_H

#include "sim/front/load.h"

#define PACKAGE_SECTION ".warpstep"

// It points into the bytes that it was read from.
typedef struct {
    const char *source;
    unsigned warp_size;
    DeviceUnit device; // of size 0 for a file of host code
    const char *host_bitcode;
    size_t host_size;
    char **library_folders; // stb_ds array; see is_library_file
} Package;

// Appends to an stb_ds array of bytes.
void package_write(char **bytes, const Package *package);
// Appends a section's packages to an stb_ds array. False if another version of warpstep wrote one.
bool packages_read(Package **packages, char *bytes, size_t size);
void packages_free(Package *packages);

#endif
