#include "sim/files.h"

#include <dirent.h>
#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <sys/stat.h>

bool make_folders(const char *path) {
    char *prefix = format_text("%s/", path);
    bool made = true;
    for (char *slash = prefix; made && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        made = !mkdir(prefix, 0777) || errno == EEXIST;
        *slash = '/';
    }
    free(prefix);
    return made;
}

char *make_temporary_folder(const char *parent) {
    if (!parent) parent = getenv("TMPDIR");
    char *path = format_text("%s/warpstep-XXXXXX", parent && *parent ? parent : "/tmp");
    if (mkdtemp(path)) return path;
    free(path);
    return NULL;
}

static int remove_one(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    (void)remove(path);
    return 0;
}

void remove_tree(const char *path) { (void)nftw(path, remove_one, 16, FTW_DEPTH | FTW_PHYS); }

static int compare_texts(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

char **list_folder(const char *path) {
    char **names = NULL;
    DIR *folder = opendir(path);
    if (!folder) return NULL;
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            arrput(names, format_text("%s", entry->d_name));
    closedir(folder);
    if (names) qsort(names, arrlenu(names), sizeof *names, compare_texts);
    return names;
}

void free_texts(char **texts) {
    for (size_t i = 0; i < arrlenu(texts); i++) free(texts[i]);
    arrfree(texts);
}

bool is_same_file(const char *first, const char *second) {
    struct stat a, b;
    return !stat(first, &a) && !stat(second, &b) && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

const char *path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_extension(const char *path) {
    const char *dot = strrchr(path_name(path), '.');
    return dot ? dot : "";
}
