#include <cuda_runtime.h>

constexpr int BLOCK = 64;

__global__ void block_min(const float *in, float *out, int n) {
    __shared__ float tile[BLOCK];
    int t = threadIdx.x;
    int i = blockIdx.x * BLOCK + t;
    tile[t] = i < n ? in[i] : INFINITY;

    for (int stride = BLOCK / 2; stride > 0; stride /= 2) {
        __syncthreads();
        if (t < stride) tile[t] = fminf(tile[t], tile[t + stride]);
    }
    if (t == 0) out[blockIdx.x] = tile[0];
}

void solve(const float *in, float *out, int n) {
    int blocks = (n + BLOCK - 1) / BLOCK;
    if (blocks == 1) {
        block_min<<<1, BLOCK>>>(in, out, n);
        return;
    }
    float *partial;
    cudaMalloc(&partial, blocks * sizeof(float));
    block_min<<<blocks, BLOCK>>>(in, partial, n);
    solve(partial, out, blocks);
    cudaFree(partial);
}
