// Sums 13 values: a tree in each block, and then the same tree over the blocks' sums.
#include <cstdio>
#include <cuda_runtime.h>

constexpr int BLOCK = 8;

__global__ void reduce(const int *in, int *sums, int n) {
    __shared__ int tile[BLOCK];
    int t = threadIdx.x;
    int i = blockIdx.x * BLOCK + t;
    tile[t] = i < n ? in[i] : 0;

    for (int stride = BLOCK / 2; stride > 0; stride /= 2) {
        __syncthreads();
        if (t < stride) tile[t] += tile[t + stride];
    }
    if (t == 0) sums[blockIdx.x] = tile[0];
}

int main() {
    constexpr int n = 13;
    constexpr int blocks = (n + BLOCK - 1) / BLOCK;
    int *in, *sums, *total;
    cudaMallocManaged(&in, n * sizeof(int));
    cudaMallocManaged(&sums, blocks * sizeof(int));
    cudaMallocManaged(&total, sizeof(int));
    for (int i = 0; i < n; i++) in[i] = i + 1;

    reduce<<<blocks, BLOCK>>>(in, sums, n);
    reduce<<<1, BLOCK>>>(sums, total, blocks);
    cudaDeviceSynchronize();
    printf("total: %d\n", *total);

    cudaFree(in);
    cudaFree(sums);
    cudaFree(total);
    return 0;
}
