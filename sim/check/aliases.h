// The checker for `extern __shared__` arrays that overlap.
#ifndef SIM_CHECK_ALIASES_H
#define SIM_CHECK_ALIASES_H

#include "sim/check/reporter.h"

typedef struct AliasedByte AliasedByte;

// Starts as {reporter}.
typedef struct {
    Reporter *reporter;
    const Block *block; // that is watched; may be NULL
    AliasedByte *bytes; // stb_ds array: its dynamic shared memory
} Aliases;

Observer alias_observer(Aliases *aliases);
void aliases_free(Aliases *aliases);

#endif
