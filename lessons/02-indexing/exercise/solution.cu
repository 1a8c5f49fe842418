#include <cuda_runtime.h>

constexpr int BLOCK = 128;

__global__ void scale_add(const float *x, const float *y, float *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = 2 * x[i] + y[i];
}

void solve(const float *x, const float *y, float *out, int n) {
    if (n == 0) return;
    scale_add<<<(n + BLOCK - 1) / BLOCK, BLOCK>>>(x, y, out, n);
}
