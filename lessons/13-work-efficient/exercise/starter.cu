#include <cuda_runtime.h>

constexpr int BLOCK = 256;

__global__ void scan(const float *in, float *out, int n) {
    __shared__ float tile[BLOCK];
    int t = threadIdx.x;
    if (t < n) tile[t] = in[t];
    __syncthreads();

    // TODO: go up a tree and down again instead.
    for (int offset = 1; offset < n; offset *= 2) {
        bool active = t >= offset && t < n;
        float left = active ? tile[t - offset] : 0;
        __syncthreads();
        if (active) tile[t] += left;
        __syncthreads();
    }
    if (t < n) out[t] = tile[t];
}

void solve(const float *in, float *out, int n) { scan<<<1, BLOCK>>>(in, out, n); }
