// Folders: making, listing and removing them.
#ifndef SIM_FILES_H
#define SIM_FILES_H

#include "sim/base.h"

// Like `mkdir -p`. False, with errno set, on failure.
bool make_folders(const char *path);
// A new private folder in `parent`, or in $TMPDIR if that is NULL. NULL, with errno set, on
// failure.
char *make_temporary_folder(const char *parent);
// Like `rm -rf`: links are not followed.
void remove_tree(const char *path);

// The names in a folder, sorted, without "." and "..". Free them with free_texts.
char **list_folder(const char *path);
// Frees an stb_ds array of strings, and the strings.
void free_texts(char **texts);

// Whether both paths lead to one file, through any links.
bool is_same_file(const char *first, const char *second);

// What follows the last slash; and the last dot of that with what follows it, or "".
const char *path_name(const char *path);
const char *path_extension(const char *path);

#endif
