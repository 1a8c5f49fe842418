#include "stencil.h"

__device__ int weighted(int value);

static __global__ void add_left_kernel(int *cells, bool is_careless) {
    int t = threadIdx.x;
    int left = t ? weighted(cells[t - 1]) : 0;
    if (!is_careless) __syncthreads();
    cells[t] += left;
}

cudaError_t add_left(int *cells, int count, bool is_careless) {
    add_left_kernel<<<1, count>>>(cells, is_careless);
    return cudaDeviceSynchronize();
}
