#include <cuda_runtime.h>

constexpr int BLOCK = 128;
constexpr int MOST_TAPS = 16;

__global__ void convolve(const int *in, const int *taps, int *out, int n, int k) {
    __shared__ int tile[BLOCK + MOST_TAPS - 1];
    __shared__ int weights[MOST_TAPS];
    int t = threadIdx.x;
    int i = blockIdx.x * BLOCK + t;

    tile[t] = i < n ? in[i] : 0;
    if (t < k - 1) tile[BLOCK + t] = i + BLOCK < n ? in[i + BLOCK] : 0;
    if (t < k) weights[t] = taps[t];
    __syncthreads();

    int sum = 0;
    for (int j = 0; j < k; j++) sum += tile[t + j] * weights[j];
    if (i < n) out[i] = sum;
}

void solve(const int *in, const int *taps, int *out, int n, int k) {
    if (n == 0) return;
    convolve<<<(n + BLOCK - 1) / BLOCK, BLOCK>>>(in, taps, out, n, k);
}
