#include <cuda_runtime.h>

constexpr int BLOCK = 64;

__global__ void block_min(const float *in, float *out, int n) {
    __shared__ float tile[BLOCK];
    int t = threadIdx.x;
    int i = blockIdx.x * BLOCK + t;
    // TODO: pad the tile, and fold it.
    if (i < n) tile[t] = in[i];

    if (t == 0) out[blockIdx.x] = tile[0];
}

void solve(const float *in, float *out, int n) {
    // TODO: more than one block.
    block_min<<<1, BLOCK>>>(in, out, n);
}
