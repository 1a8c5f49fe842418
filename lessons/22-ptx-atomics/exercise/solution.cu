#include <cuda_runtime.h>

__device__ unsigned wrap_inc(unsigned *cell, unsigned limit) {
    unsigned guess, seen = 0;
    do {
        guess = seen;
        seen = atomicCAS(cell, guess, guess >= limit ? 0 : guess + 1);
    } while (seen != guess);
    return seen;
}

__device__ unsigned wrap_dec(unsigned *cell, unsigned limit) {
    unsigned guess, seen = 0;
    do {
        guess = seen;
        seen = atomicCAS(cell, guess, guess == 0 || guess > limit ? limit : guess - 1);
    } while (seen != guess);
    return seen;
}
