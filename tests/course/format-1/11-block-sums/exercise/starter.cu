#include <cuda_runtime.h>

constexpr int BLOCK = 64;

__global__ void local_max(const int *in, int *out, int n) {
    __shared__ int tile[BLOCK];
    int t = threadIdx.x;
    int i = blockIdx.x * BLOCK + t;
    if (i < n) tile[t] = in[i];
    __syncthreads();

    for (int offset = 1; offset < BLOCK; offset *= 2) {
        bool active = t >= offset && i < n;
        int left = 0;
        if (active) left = tile[t - offset];
        __syncthreads();
        if (active) tile[t] = max(tile[t], left);
        __syncthreads();
    }
    if (i < n) out[i] = tile[t];
}

// TODO: a second kernel, which tells block 1 what block 0 found.

void solve(const int *in, int *out, int n) {
    int blocks = (n + BLOCK - 1) / BLOCK;
    local_max<<<blocks, BLOCK>>>(in, out, n);
    // TODO: launch it.
}
