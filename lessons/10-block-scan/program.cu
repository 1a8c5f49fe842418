// An inclusive scan in one block.
#include <cstdio>
#include <cuda_runtime.h>

constexpr int BLOCK = 8;

__global__ void scan(const int *in, int *out) {
    __shared__ int tile[BLOCK];
    int t = threadIdx.x;
    tile[t] = in[t];
    __syncthreads();

    for (int offset = 1; offset < BLOCK; offset *= 2) {
        int left = 0;
        if (t >= offset) left = tile[t - offset];
        __syncthreads();
        if (t >= offset) tile[t] += left;
        __syncthreads();
    }

    out[t] = tile[t];
}

int main() {
    int *in, *out;
    cudaMallocManaged(&in, BLOCK * sizeof(int));
    cudaMallocManaged(&out, BLOCK * sizeof(int));
    for (int i = 0; i < BLOCK; i++) in[i] = i;

    scan<<<1, BLOCK>>>(in, out);
    cudaDeviceSynchronize();

    printf("scan:");
    for (int i = 0; i < BLOCK; i++) printf(" %d", out[i]);
    printf("\n");

    cudaFree(in);
    cudaFree(out);
    return 0;
}
