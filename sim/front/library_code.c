#include "sim/front/library_code.h"

#include <unistd.h>

const char *path_within(const char *folder, const char *path) {
    size_t length = strlen(folder);
    return !strncmp(path, folder, length) && path[length] == '/' ? path + length + 1 : NULL;
}

bool is_library_file(char **folders, const char *path) {
    for (size_t i = 0; i < arrlenu(folders); i++)
        if (path_within(folders[i], path)) return true;
    return !*path || *path == '<'; // clang's own "<built-in>" and "<command line>"
}

char *display_path(const char *path) {
    char *here = *path == '/' ? realpath(".", NULL) : NULL;
    const char *inner = here ? path_within(here, path) : NULL;
    free(here);
    return format_text("%s", inner ? inner : path);
}
