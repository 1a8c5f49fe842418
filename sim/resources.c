#include "sim/resources.h"

#include "sim/files.h"

#include <errno.h>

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

static bool copy_tree(const char *from, const char *folder, const char *name) {
    size_t size;
    char *bytes = read_file(from, &size), *to = format_text("%s/%s", folder, name);
    bool copied = bytes || errno == EISDIR;
    if (bytes) {
        char *parent = format_text("%.*s", (int)(path_name(to) - to), to);
        copied = make_folders(parent) && write_file(to, bytes, size);
        free(parent);
    }
    char **names = bytes ? NULL : list_folder(from);
    for (size_t i = 0; i < arrlenu(names) && copied; i++) {
        char *inner = format_text("%s/%s", from, names[i]);
        copied = copy_tree(inner, to, names[i]);
        free(inner);
    }
    free_texts(names);
    free(to);
    free(bytes);
    return copied;
}

bool copy_resource(const char *resource, const char *folder, const char *name) {
    char *from = resource_path(resource);
    bool copied = from && copy_tree(from, folder, name);
    free(from);
    return copied;
}
