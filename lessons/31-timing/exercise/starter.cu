#include <cuda_runtime.h>

constexpr int BLOCK = 128;

__global__ void triple(const float *in, float *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = 3 * in[i];
}

__global__ void add_one(float *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] += 1;
}

__global__ void drop_negatives(float *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n && out[i] < 0) out[i] = 0;
}

void solve(const float *in, float *out, int n) {
    int blocks = (n + BLOCK - 1) / BLOCK;
    triple<<<blocks, BLOCK>>>(in, out, n);
    add_one<<<blocks, BLOCK>>>(out, n);
    drop_negatives<<<blocks, BLOCK>>>(out, n);
}
