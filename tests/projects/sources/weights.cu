// Device code that stencil.cu uses from another file.
#include "stencil.h"

__constant__ int current_weight;

__device__ int weighted(int value) { return value * current_weight; }

cudaError_t set_weight(int weight) {
    return cudaMemcpyToSymbol(current_weight, &weight, sizeof weight);
}
