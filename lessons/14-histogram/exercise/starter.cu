#include <cuda_runtime.h>

constexpr int BLOCK = 64;
constexpr int BINS = 100;

__global__ void histogram(const int *in, int *bins, int n) {
    // TODO: clear shared counts, count into them, and merge them.
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (i < n) atomicAdd(&bins[in[i]], 1);
}

void solve(const int *in, int *bins, int n) {
    cudaMemset(bins, 0, BINS * sizeof(int));
    // TODO: give each block more values.
    histogram<<<n / BLOCK + 1, BLOCK>>>(in, bins, n);
}
