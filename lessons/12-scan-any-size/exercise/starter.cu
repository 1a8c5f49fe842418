#include <cuda_runtime.h>

constexpr int BLOCK = 128;

__global__ void scan_blocks(const int *in, int *out, int n) { // TODO: a place for the totals.
    __shared__ int tile[BLOCK];
    int t = threadIdx.x;
    int i = blockIdx.x * BLOCK + t;
    tile[t] = i < n ? in[i] : 0;
    __syncthreads();

    for (int offset = 1; offset < BLOCK; offset *= 2) {
        int left = t >= offset ? tile[t - offset] : 0;
        __syncthreads();
        tile[t] += left;
        __syncthreads();
    }

    if (i < n) out[i] = tile[t];
    // TODO: keep this block's total.
}

void solve(const int *in, int *out, int n) {
    if (n == 0) return;
    int blocks = (n + BLOCK - 1) / BLOCK;
    // TODO: give each block the total of all the blocks before it.
    scan_blocks<<<blocks, BLOCK>>>(in, out, n);
}
