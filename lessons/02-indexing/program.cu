// Adds two vectors of 10 values with blocks of 4 threads.
#include <cstdio>
#include <cuda_runtime.h>

constexpr int BLOCK = 4;

__global__ void add(const int *a, const int *b, int *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = a[i] + b[i];
}

int main() {
    constexpr int n = 10;
    int *a, *b, *out;
    cudaMallocManaged(&a, n * sizeof(int));
    cudaMallocManaged(&b, n * sizeof(int));
    cudaMallocManaged(&out, n * sizeof(int));
    for (int i = 0; i < n; i++) {
        a[i] = i;
        b[i] = 10 * i;
    }

    int blocks = (n + BLOCK - 1) / BLOCK;
    add<<<blocks, BLOCK>>>(a, b, out, n);
    cudaDeviceSynchronize();

    printf("sums:");
    for (int i = 0; i < n; i++) printf(" %d", out[i]);
    printf("\n");

    cudaFree(a);
    cudaFree(b);
    cudaFree(out);
    return 0;
}
