#include <cuda_runtime.h>

constexpr int BLOCK = 256;

__global__ void scan(const float *in, float *out, int n) {
    __shared__ float tile[BLOCK];
    int t = threadIdx.x;
    if (t < n) tile[t] = in[t];
    __syncthreads();

    for (int stride = 1; stride < BLOCK; stride *= 2) {
        int right = (t + 1) * 2 * stride - 1;
        if (right < n) tile[right] += tile[right - stride];
        __syncthreads();
    }
    for (int stride = BLOCK / 4; stride > 0; stride /= 2) {
        int right = (t + 1) * 2 * stride - 1;
        if (right + stride < n) tile[right + stride] += tile[right];
        __syncthreads();
    }
    if (t < n) out[t] = tile[t];
}

void solve(const float *in, float *out, int n) { scan<<<1, BLOCK>>>(in, out, n); }
