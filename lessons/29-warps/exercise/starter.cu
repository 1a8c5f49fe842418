#include <cuda_runtime.h>

constexpr int BLOCK = 128;

__global__ void alternate(const int *in, int *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    if (i % 2 == 0)
        out[i] = in[i] * in[i];
    else
        out[i] = -in[i];
}

void solve(const int *in, int *out, int n) {
    alternate<<<(n + BLOCK - 1) / BLOCK, BLOCK>>>(in, out, n);
}
