// An inclusive scan over two blocks, in two phases.
#include <cstdio>
#include <cuda_runtime.h>

constexpr int BLOCK = 8;

// Phase 1: each block scans its own values, and leaves its total after the data.
__global__ void local_scan(const int *in, int *out, int n) {
    __shared__ int tile[BLOCK];
    int t = threadIdx.x;
    int i = blockIdx.x * BLOCK + t;
    if (i < n) tile[t] = in[i];
    __syncthreads();

    for (int offset = 1; offset < BLOCK; offset *= 2) {
        int left = 0;
        if (t >= offset) left = tile[t - offset];
        __syncthreads();
        if (t >= offset) tile[t] += left;
        __syncthreads();
    }

    if (i < n) out[i] = tile[t];
    if (t == BLOCK - 1) out[n + blockIdx.x] = tile[t];
}

// Phase 2: each block but the first adds the total of the block before it.
__global__ void add_sums(int *out, int n) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (blockIdx.x > 0 && i < n) out[i] += out[n + blockIdx.x - 1];
}

int main() {
    constexpr int n = 15;
    constexpr int blocks = (n + BLOCK - 1) / BLOCK;
    int values[n], sums[n];
    for (int i = 0; i < n; i++) values[i] = i;

    int *in, *out;
    cudaMalloc(&in, n * sizeof(int));
    cudaMalloc(&out, (n + blocks) * sizeof(int));
    cudaMemcpy(in, values, n * sizeof(int), cudaMemcpyHostToDevice);

    local_scan<<<blocks, BLOCK>>>(in, out, n);
    add_sums<<<blocks, BLOCK>>>(out, n);

    // This copy waits for both kernels. It takes the data and leaves the block sums.
    cudaMemcpy(sums, out, n * sizeof(int), cudaMemcpyDeviceToHost);
    printf("scan:");
    for (int i = 0; i < n; i++) printf(" %d", sums[i]);
    printf("\n");

    cudaFree(in);
    cudaFree(out);
    return 0;
}
