// The rules for make that -M and its like ask for.
#ifndef CLI_DEPENDENCIES_H
#define CLI_DEPENDENCIES_H

#include "sim/front/compile/build.h"

// Appends the rule that says which files a compiled unit's object depends on.
void append_dependencies(char **text, const Build *build, const Unit *unit, const char *object);

#endif
