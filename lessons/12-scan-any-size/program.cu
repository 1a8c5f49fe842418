// An inclusive scan of any length: scan each block, scan the block sums, add them back.
#include <cstdio>
#include <cuda_runtime.h>

#ifndef N
#define N 24
#endif

constexpr int BLOCK = 8;

__global__ void scan_blocks(int *data, int *sums, int n) {
    __shared__ int tile[BLOCK];
    int t = threadIdx.x;
    int i = blockIdx.x * BLOCK + t;
    tile[t] = i < n ? data[i] : 0;
    __syncthreads();

    for (int offset = 1; offset < BLOCK; offset *= 2) {
        int left = 0;
        if (t >= offset) left = tile[t - offset];
        __syncthreads();
        if (t >= offset) tile[t] += left;
        __syncthreads();
    }

    if (i < n) data[i] = tile[t];
    if (t == BLOCK - 1) sums[blockIdx.x] = tile[t];
}

__global__ void add_sums(int *data, const int *sums, int n) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (blockIdx.x > 0 && i < n) data[i] += sums[blockIdx.x - 1];
}

// Scans n values in device memory, in place.
void scan(int *data, int n) {
    if (n == 0) return;
    int blocks = (n + BLOCK - 1) / BLOCK;
    int *sums;
    cudaMalloc(&sums, blocks * sizeof(int));
    scan_blocks<<<blocks, BLOCK>>>(data, sums, n);
    if (blocks > 1) {
        scan(sums, blocks);
        add_sums<<<blocks, BLOCK>>>(data, sums, n);
    }
    cudaFree(sums);
}

int main() {
    int values[N];
    for (int i = 0; i < N; i++) values[i] = i;

    int *data;
    cudaMalloc(&data, sizeof values);
    cudaMemcpy(data, values, sizeof values, cudaMemcpyHostToDevice);
    scan(data, N);
    cudaMemcpy(values, data, sizeof values, cudaMemcpyDeviceToHost);
    cudaFree(data);

    int right = 0;
    for (int i = 0; i < N; i++) right += values[i] == i * (i + 1) / 2;
    printf("%d of %d sums are right; the last is %d\n", right, N, values[N - 1]);
    return right == N ? 0 : 1;
}
