// verdict: FAILED [reads]
// Only the taps go through shared memory.
__global__ void convolve(const int *in, const int *taps, int *out, int n, int k) {
    __shared__ int weights[16];
    if (threadIdx.x < k) weights[threadIdx.x] = taps[threadIdx.x];
    __syncthreads();
    int i = blockIdx.x * 32 + threadIdx.x, sum = 0;
    for (int j = min(k, n - i) - 1; j >= 0; j--) sum += in[i + j] * weights[j];
    if (i < n) out[i] = sum;
}

void solve(const int *in, const int *taps, int *out, int n, int k) {
    convolve<<<n / 32 + 1, 32>>>(in, taps, out, n, k);
}
