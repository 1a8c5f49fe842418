// Reading the files of a lesson: their text, their words, and errors that name a line.
#ifndef LESSONS_COURSE_SOURCE_H
#define LESSONS_COURSE_SOURCE_H

#include "sim/base.h"

enum { MAX_SOURCE_BYTES = 1 << 20 };

// Owns the strings of whatever is being loaded, and the first error in it.
typedef struct {
    char **strings;
    const char *path; // where errors are, for now
    unsigned line;    // or 0 for the file as a whole
    const char *error;
    char *scratch;       // a temporary folder, or NULL: see stage_file
    struct Cache *cache; // holds the compiled reference; NULL until there is one
} Loader;

// Takes over a string from malloc, and returns it.
char *loader_keep(Loader *loader, char *text);
void loader_free(Loader *loader);

// Records "path:line: message" unless there is an error already. Returns false.
PRINTF_LIKE(2, 3) bool loader_fail(Loader *loader, const char *format, ...);

// A file's bytes as UTF-8 with no BOM, carriage returns or no-break spaces, which the caller frees;
// NULL if they are not text.
char *plain_text(const char *bytes, size_t size);
// The same for a file on the disk. Later errors name this file.
char *loader_read(Loader *loader, const char *path);
// The same for a file in a folder.
char *loader_read_in(Loader *loader, const char *folder, const char *name);

// An stb_ds array of the words in a line. Double quotes hold spaces and are dropped.
char **loader_split(Loader *loader, const char *line);

bool loader_number(Loader *loader, const char *text, uint64_t least, uint64_t most,
                   uint64_t *number);
bool loader_format(Loader *loader, const char *version, unsigned newest);

// What follows "key=" in the word, or NULL.
const char *value_of(const char *word, const char *key);

// An stb_ds array of the lines in a text, which it cuts up.
char **split_lines(char *text);
// Whether two lines are the same, apart from the blanks at their ends.
bool lines_match(const char *one, const char *other);

// A new string, with each "." and ".." worked out as far as they can be.
char *plain_path(const char *path);
// Of such a path.
bool leaves_its_folder(const char *path);
// Makes the folders that a file of this path needs. False, with errno set, on failure.
bool make_folders_above(const char *path);

// FNV-1a. That of stb_ds overflows an int on bytes above 127.
uint64_t hash_bytes(const void *bytes, size_t size);

// The source after an edit (see docs/lesson-format.md), or NULL.
char *loader_edit(Loader *loader, const char *source, const char *diff);

#endif
