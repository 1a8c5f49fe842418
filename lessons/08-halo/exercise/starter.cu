#include <cuda_runtime.h>

constexpr int BLOCK = 128;
constexpr int MOST_TAPS = 16;

__global__ void convolve(const int *in, const int *taps, int *out, int n, int k) {
    __shared__ int tile[BLOCK]; // TODO: make room for the halo.
    __shared__ int weights[MOST_TAPS];
    int t = threadIdx.x;
    int i = blockIdx.x * BLOCK + t;

    tile[t] = i < n ? in[i] : 0;
    // TODO: load the halo.
    if (t < k) weights[t] = taps[t];
    __syncthreads();

    int sum = 0;
    // TODO: this window stops at the edge of the block.
    for (int j = 0; j < k && t + j < BLOCK; j++) sum += tile[t + j] * weights[j];
    if (i < n) out[i] = sum;
}

void solve(const int *in, const int *taps, int *out, int n, int k) {
    if (n == 0) return;
    convolve<<<(n + BLOCK - 1) / BLOCK, BLOCK>>>(in, taps, out, n, k);
}
