// Code is either the user's or a library's. Findings, compile errors and the stepper stay in the
// user's lines: a library's code counts as the line that called it.
#ifndef SIM_FRONT_LIBRARY_CODE_H
#define SIM_FRONT_LIBRARY_CODE_H

#include "sim/base.h"

// `folders` is an stb_ds array of the compiler's system include folders: its own, ours, and those
// of -isystem. Paths are compared as the compiler spells them.
bool is_library_file(char **folders, const char *path);

// What follows the folder in the path; NULL if the path does not lie in it.
const char *path_within(const char *folder, const char *path);

// A path as a message should give it: without the current folder in front. The caller frees it.
char *display_path(const char *path);

#endif
