#include <cuda_runtime.h>

constexpr int BLOCK = 128;

__global__ void fused(const float *in, float *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float value = 3 * in[i] + 1;
    out[i] = value < 0 ? 0 : value;
}

void solve(const float *in, float *out, int n) {
    fused<<<(n + BLOCK - 1) / BLOCK, BLOCK>>>(in, out, n);
}
