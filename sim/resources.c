#include "sim/resources.h"

#include "sim/base.h"

char *own_executable(void) { return realpath("/proc/self/exe", NULL); }

static char *existing_path(const char *folder, const char *between, const char *name) {
    char *path = format_text("%s%s%s", folder, between, name);
    char *resolved = realpath(path, NULL);
    free(path);
    return resolved;
}

char *resource_path(const char *name) {
    const char *chosen = getenv("WARPSTEP_RESOURCES");
    if (chosen) return existing_path(chosen, "/", name);
    char *folder = own_executable(), *path = NULL;
    for (char *slash; folder && !path && (slash = strrchr(folder, '/'));) {
        *slash = '\0';
        path = existing_path(folder, "/lib/warpstep/", name);
    }
    free(folder);
    return path;
}
