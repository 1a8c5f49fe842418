#include <cuda_runtime.h>

// TODO: this loop forgets the limit.
__device__ unsigned wrap_inc(unsigned *cell, unsigned limit) {
    unsigned guess, seen = 0;
    do {
        guess = seen;
        seen = atomicCAS(cell, guess, guess + 1);
    } while (seen != guess);
    return seen;
}

__device__ unsigned wrap_dec(unsigned *cell, unsigned limit) {
    // TODO
    return 0;
}
