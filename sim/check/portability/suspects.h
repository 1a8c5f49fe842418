// Places in a source file that a vendor's compiler would refuse, found from its tokens alone. The
// preprocessor may have left any of them out, so a suspect counts only once the kernel confirms it.
#ifndef SIM_CHECK_PORTABILITY_SUSPECTS_H
#define SIM_CHECK_PORTABILITY_SUSPECTS_H

#include "sim/inspect/cells.h"

typedef enum {
    SUSPECT_MASKLESS,         // __shfl_down(...) and its like
    SUSPECT_SHORT_MASK,       // a _sync function whose mask has 32 bits
    SUSPECT_SYNCWARP,         //
    SUSPECT_ASSEMBLY,         // asm("...") that is not empty
    SUSPECT_CUDA_NAME,        // a call of cudaSomething
    SUSPECT_WARP_SIZED_ARRAY, // `name` is declared with a length that depends on warpSize
    SUSPECT_CONSTANT_WARP,    // warpSize in a constexpr or as a template's argument
    SUSPECT_HOST_TABLE,       // `name` is a const array with no qualifier for the device
    SUSPECT_KIND_COUNT,
} SuspectKind;

typedef struct {
    SuspectKind kind;
    int line, column;
    Label name;
    bool is_conditional; // it stands between #if and #endif
} Suspect;

// An stb_ds array, in the order of the text.
Suspect *find_suspects(const char *source);

#endif
