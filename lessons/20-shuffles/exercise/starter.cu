#include <cuda_runtime.h>

constexpr int BLOCK = 64;
constexpr unsigned ALL_LANES = 0xffffffff;

__global__ void tally(const int *in, int *sum, int *negatives, int n) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    // TODO: combine within the warp first.
    if (i >= n) return;
    atomicAdd(sum, in[i]);
    if (in[i] < 0) atomicAdd(negatives, 1);
}

void solve(const int *in, int *sum, int *negatives, int n) {
    tally<<<(n + BLOCK - 1) / BLOCK, BLOCK>>>(in, sum, negatives, n);
}
