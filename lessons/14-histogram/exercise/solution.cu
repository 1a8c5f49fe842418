#include <cuda_runtime.h>

constexpr int BLOCK = 64;
constexpr int BINS = 100;
constexpr int VALUES_PER_BLOCK = 1024;

__global__ void histogram(const int *in, int *bins, int n) {
    __shared__ int counts[BINS];
    int t = threadIdx.x;
    for (int bin = t; bin < BINS; bin += BLOCK) counts[bin] = 0;
    __syncthreads();
    for (int i = blockIdx.x * BLOCK + t; i < n; i += gridDim.x * BLOCK)
        atomicAdd(&counts[in[i]], 1);
    __syncthreads();
    for (int bin = t; bin < BINS; bin += BLOCK) atomicAdd(&bins[bin], counts[bin]);
}

void solve(const int *in, int *bins, int n) {
    cudaMemset(bins, 0, BINS * sizeof(int));
    histogram<<<n / VALUES_PER_BLOCK + 1, BLOCK>>>(in, bins, n);
}
