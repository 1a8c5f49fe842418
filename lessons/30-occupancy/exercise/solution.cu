#include <cuda_runtime.h>

constexpr int BLOCK = 256;

__global__ void amplify(const int *in, const int *gains, int *out, int channels, int samples) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < channels * samples) out[i] = in[i] * gains[i / samples];
}

void solve(const int *in, const int *gains, int *out, int channels, int samples) {
    int blocks = (channels * samples + BLOCK - 1) / BLOCK;
    amplify<<<blocks, BLOCK>>>(in, gains, out, channels, samples);
}
