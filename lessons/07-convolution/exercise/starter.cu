#include <cuda_runtime.h>

__global__ void average(const float *in, float *out, int n, int radius) {
    int t = threadIdx.x;
    // TODO: use a shared tile, and mind both ends.
    float sum = 0;
    for (int j = t - radius; j <= t + radius; j++) sum += in[j];
    out[t] = sum / (2 * radius + 1);
}

void solve(const float *in, float *out, int n, int radius) {
    average<<<1, n>>>(in, out, n, radius);
}
