#include <cuda_runtime.h>

constexpr int BLOCK = 8;

__global__ void swap_pairs(const int *in, int *out, int n) {
    int i = blockIdx.x + threadIdx.x;
    int partner = i % 2 == 0 ? i + 1 : i - 1;
    if (partner > n) partner = i;
    if (i < n) out[i] = in[partner];
}

void solve(const int *in, int *out, int n) {
    int blocks = n < BLOCK ? 1 : n / BLOCK;
    swap_pairs<<<blocks, BLOCK>>>(in, out, n);
}
