// verdict: FAILED [wrong-output]
// Each thread loads one halo cell at most, which is too few for 16 taps.
__global__ void convolve(const int *in, const int *taps, int *out, int n, int k) {
    extern __shared__ int tile[];
    int base = blockIdx.x * 8, t = threadIdx.x, sum = 0;
    for (int i = t; i < min(16, 8 + k - 1); i += 8) tile[i] = base + i < n ? in[base + i] : 0;
    __syncthreads();
    for (int j = 0; j < k; j++) sum += tile[t + j] * taps[j];
    if (base + t < n) out[base + t] = sum;
}

void solve(const int *in, const int *taps, int *out, int n, int k) {
    if (n) convolve<<<(n + 7) / 8, 8, (8 + k - 1) * sizeof(int)>>>(in, taps, out, n, k);
}
