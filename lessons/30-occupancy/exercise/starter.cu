#include <cuda_runtime.h>

__global__ void amplify(const int *in, const int *gains, int *out, int channels, int samples) {
    int c = threadIdx.x;
    for (int s = 0; s < samples; s++) out[c * samples + s] = in[c * samples + s] * gains[c];
}

void solve(const int *in, const int *gains, int *out, int channels, int samples) {
    amplify<<<1, channels>>>(in, gains, out, channels, samples);
}
