#include <cuda_runtime.h>

__global__ void average(const float *in, float *out, int n, int radius) {
    __shared__ float tile[256];
    int t = threadIdx.x;
    tile[t] = in[t];
    __syncthreads();

    int first = max(t - radius, 0), last = min(t + radius, n - 1);
    float sum = 0;
    for (int j = first; j <= last; j++) sum += tile[j];
    out[t] = sum / (last - first + 1);
}

void solve(const float *in, float *out, int n, int radius) {
    average<<<1, n>>>(in, out, n, radius);
}
