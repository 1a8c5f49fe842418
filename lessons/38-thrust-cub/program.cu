// Keeps the multiples of 5, with CUB's scan inside a kernel of our own.
#include <cstdio>
#include <cub/block/block_scan.cuh>
#include <cuda_runtime.h>

constexpr int BLOCK = 32;

__global__ void pack(const int *in, int *out) {
    using Scan = cub::BlockScan<int, BLOCK>;
    __shared__ Scan::TempStorage room;
    int t = threadIdx.x;
    int keeps = in[t] % 5 == 0, place;
    Scan(room).ExclusiveSum(keeps, place);
    if (keeps) out[place] = in[t];
}

int main() {
    int *in, *out;
    cudaMallocManaged(&in, BLOCK * sizeof(int));
    cudaMallocManaged(&out, BLOCK * sizeof(int));
    for (int i = 0; i < BLOCK; i++) in[i] = i + 1;

    pack<<<1, BLOCK>>>(in, out);
    cudaDeviceSynchronize();

    printf("kept:");
    for (int i = 0; i < BLOCK / 5; i++) printf(" %d", out[i]);
    printf("\n");
    cudaFree(in);
    cudaFree(out);
    return 0;
}
