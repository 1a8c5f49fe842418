#include <cuda_runtime.h>

constexpr int BLOCK = 128;

__global__ void alternate(const int *in, int *out, int n) {
    int even = 2 * (blockIdx.x * blockDim.x + threadIdx.x);
    if (even >= n) return;
    out[even] = in[even] * in[even];
    out[even + 1] = -in[even + 1];
}

void solve(const int *in, int *out, int n) {
    alternate<<<(n / 2 + BLOCK - 1) / BLOCK, BLOCK>>>(in, out, n);
}
