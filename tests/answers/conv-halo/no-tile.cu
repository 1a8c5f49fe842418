// verdict: FAILED [reads]
// No shared memory, and a fixed grid.
__constant__ int weights[16];

__global__ void convolve(const int *in, int *out, int n, int k) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        int sum = 0;
        for (int j = 0; j < k && i + j < n; j++) sum += in[i + j] * weights[j];
        out[i] = sum;
    }
}

void solve(const int *in, const int *taps, int *out, int n, int k) {
    cudaMemcpyToSymbol(weights, taps, k * sizeof(int), 0, cudaMemcpyDeviceToDevice);
    convolve<<<2, 48>>>(in, out, n, k);
}
