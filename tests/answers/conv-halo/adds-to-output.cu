// verdict: FAILED [wrong-output]
// The output does not start as zeros.
__global__ void convolve(const int *in, const int *taps, int *out, int n, int k) {
    int i = blockIdx.x * 32 + threadIdx.x;
    for (int j = 0; j < k && i + j < n; j++) out[i] += in[i + j] * taps[j];
}

void solve(const int *in, const int *taps, int *out, int n, int k) {
    convolve<<<n / 32 + 1, 32>>>(in, taps, out, n, k);
}
