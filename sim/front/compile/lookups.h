// A compile depends on the files that it read, and also on those that it looked for in vain: a new
// header may hide one further along the search path, or turn a __has_include true.
#ifndef SIM_FRONT_COMPILE_LOOKUPS_H
#define SIM_FRONT_COMPILE_LOOKUPS_H

#include "sim/front/compile/cache.h"

// Every path that following the recipe may have tried. Free them with free_texts.
char **list_lookups(const Recipe *recipe, char **inputs);

#endif
