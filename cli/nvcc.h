// What warpstep does when it is called as nvcc or hipcc.
#ifndef CLI_NVCC_H
#define CLI_NVCC_H

#include "sim/front/compile/flags.h"

// `warpstep with --warp-size` sets this, for flags that do not say.
#define WARP_SIZE_VARIABLE "WARPSTEP_WARP_SIZE"

// Returns the exit status.
int compiler_main(Driver driver, const char *const *words, size_t count);

#endif
