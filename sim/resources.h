// The files that come with the program. They lie in the nearest lib/warpstep beside or above the
// executable (build/lib/warpstep, or PREFIX/lib/warpstep), so an installed tree can be moved.
// $WARPSTEP_RESOURCES names another folder.
#ifndef SIM_RESOURCES_H
#define SIM_RESOURCES_H

#include <stdbool.h>

#define WARPSTEP_VERSION "1.0.0"
// The library of sim/runtime/host, which every simulated program loads.
#define HOST_RUNTIME "libhost.so"
#define LOOPS_PLUGIN "loops.so"

// Names are those of the source tree ("sim/include", "lessons", "gpu/compat", "docs"), and
// HOST_RUNTIME and "toolkit". Returns an absolute path without links, which the caller frees; NULL
// if missing.
char *resource_path(const char *name);

// Copies a resource, with all that is in it, to FOLDER/NAME. False, with errno set, on failure.
bool copy_resource(const char *resource, const char *folder, const char *name);

// The running executable, which the caller frees; NULL if unknown.
char *own_executable(void);

#endif
