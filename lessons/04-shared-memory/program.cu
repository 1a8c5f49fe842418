// Each block reverses its own eight values, by way of shared memory.
#include <cstdio>
#include <cuda_runtime.h>

constexpr int BLOCK = 8;

__global__ void reverse(const int *in, int *out) {
    __shared__ int tile[BLOCK];
    int t = threadIdx.x;
    int i = blockIdx.x * BLOCK + t;
    tile[t] = in[i];
    __syncthreads();
    out[i] = tile[BLOCK - 1 - t];
}

int main() {
    constexpr int n = 2 * BLOCK;
    int *in, *out;
    cudaMallocManaged(&in, n * sizeof(int));
    cudaMallocManaged(&out, n * sizeof(int));
    for (int i = 0; i < n; i++) in[i] = 10 + i;

    reverse<<<n / BLOCK, BLOCK>>>(in, out);
    cudaDeviceSynchronize();

    printf("reversed:");
    for (int i = 0; i < n; i++) printf(" %d", out[i]);
    printf("\n");

    cudaFree(in);
    cudaFree(out);
    return 0;
}
