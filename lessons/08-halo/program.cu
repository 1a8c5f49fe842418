// A 1D convolution over two blocks. Each block loads its own cells and a halo from the next.
#include <cstdio>
#include <cuda_runtime.h>

constexpr int BLOCK = 8;
constexpr int TAPS = 4;
constexpr int HALO = TAPS - 1;

__global__ void convolve(const int *in, const int *taps, int *out, int n) {
    __shared__ int tile[BLOCK + HALO];
    __shared__ int weights[TAPS];
    int t = threadIdx.x;
    int i = blockIdx.x * BLOCK + t;

    tile[t] = i < n ? in[i] : 0;
    if (t < HALO) tile[BLOCK + t] = i + BLOCK < n ? in[i + BLOCK] : 0;
    if (t < TAPS) weights[t] = taps[t];
    __syncthreads();

    if (i < n) {
        int sum = 0;
        for (int j = 0; j < TAPS; j++) {
            if (i + j < n) sum += tile[t + j] * weights[j];
        }
        out[i] = sum;
    }
}

int main() {
    constexpr int n = 15;
    int values[n], results[n];
    int tap_values[TAPS] = {0, 1, 2, 3};
    for (int i = 0; i < n; i++) values[i] = i;

    int *in, *taps, *out;
    cudaMalloc(&in, sizeof values);
    cudaMalloc(&taps, sizeof tap_values);
    cudaMalloc(&out, sizeof results);
    cudaMemcpy(in, values, sizeof values, cudaMemcpyHostToDevice);
    cudaMemcpy(taps, tap_values, sizeof tap_values, cudaMemcpyHostToDevice);

    convolve<<<(n + BLOCK - 1) / BLOCK, BLOCK>>>(in, taps, out, n);

    cudaMemcpy(results, out, sizeof results, cudaMemcpyDeviceToHost);
    printf("out:");
    for (int i = 0; i < n; i++) printf(" %d", results[i]);
    printf("\n");

    cudaFree(in);
    cudaFree(taps);
    cudaFree(out);
    return 0;
}
