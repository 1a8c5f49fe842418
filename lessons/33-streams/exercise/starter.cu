#include <cuda_runtime.h>

constexpr int BLOCK = 128;

__global__ void square(const int *in, int *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = in[i] * in[i];
}

__global__ void add(const int *more, int *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] += more[i];
}

void solve(const int *a, const int *b, int *out, int n) {
    int blocks = (n + BLOCK - 1) / BLOCK, *b_squared;
    cudaMalloc(&b_squared, n * sizeof(int));
    cudaStream_t first, second;
    cudaStreamCreate(&first);
    cudaStreamCreate(&second);

    square<<<blocks, BLOCK, 0, first>>>(a, out, n);
    square<<<blocks, BLOCK, 0, second>>>(b, b_squared, n);
    add<<<blocks, BLOCK, 0, first>>>(b_squared, out, n);

    cudaStreamSynchronize(first);
    cudaStreamDestroy(first);
    cudaStreamDestroy(second);
    cudaFree(b_squared);
}
