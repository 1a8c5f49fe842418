// Keeps what the compiler and the linker made, so that an unchanged file starts at once.
//
// A *recipe* is text that says how to make something. Following it reads files, its *inputs*. The
// cache remembers each recipe's inputs, and keeps the result in a folder, an *entry*, that is named
// after the recipe and the contents of those inputs (for a library's header, its size and times).
// An entry appears whole, by a rename, and never changes; one that has, as on a failing disk, is
// thrown away. Whoever uses one holds a lock that stops others from removing it.
#ifndef SIM_FRONT_COMPILE_CACHE_H
#define SIM_FRONT_COMPILE_CACHE_H

#include "sim/base.h"

typedef struct Cache Cache;

typedef struct {
    char *text;
    bool reads_headers; // it is a compile
    // stb_ds arrays: where a new file could hide an input, and see is_library_file. The recipe owns
    // only the first.
    char **search_folders, **library_folders;
} Recipe;

// NULL for the user's own folder. It need not be writable, or even exist.
Cache *cache_open(const char *folder);
// Lets go of every folder below, and removes the entries used longest ago if there are too many.
void cache_close(Cache *cache);

// $WARPSTEP_CACHE, or warpstep in the user's cache folder. The caller frees it. May be NULL.
char *cache_default_folder(void);
// Whether what is added will be there next time.
bool cache_is_lasting(const Cache *cache);

// After a failure: if the cache's disk has no room, says so, and adds nothing more to the cache.
bool cache_give_up_if_full(Cache *cache);

// The entry's folder, or NULL.
const char *cache_find(Cache *cache, const Recipe *recipe);
// An empty folder to work in; NULL, with errno set, if none can be made.
const char *cache_draft(Cache *cache);
// Turns a draft into an entry. Returns the folder that now has its files.
const char *cache_keep(Cache *cache, const char *draft, const Recipe *recipe, char **inputs);

#endif
