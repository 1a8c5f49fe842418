#include <cuda_runtime.h>

constexpr int BLOCK = 128;

__global__ void scan_blocks(const int *in, int *out, int *sums, int n) {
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
    if (t == BLOCK - 1) sums[blockIdx.x] = tile[t];
}

__global__ void add_sums(int *out, const int *sums, int n) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (blockIdx.x > 0 && i < n) out[i] += sums[blockIdx.x - 1];
}

void solve(const int *in, int *out, int n) {
    if (n == 0) return;
    int blocks = (n + BLOCK - 1) / BLOCK;
    int *sums;
    cudaMalloc(&sums, blocks * sizeof(int));
    scan_blocks<<<blocks, BLOCK>>>(in, out, sums, n);
    if (blocks > 1) {
        // Each thread reads its cell before it writes it, so the sums can be scanned in place.
        solve(sums, sums, blocks);
        add_sums<<<blocks, BLOCK>>>(out, sums, n);
    }
    cudaFree(sums);
}
