// A 1D convolution in one block: straight from global memory, and then from a shared tile.
#include <cstdio>
#include <cuda_runtime.h>

constexpr int N = 8;
constexpr int TAPS = 3;

__global__ void direct(const int *in, const int *taps, int *out) {
    int t = threadIdx.x;
    int sum = 0;
    for (int j = 0; j < TAPS; j++) {
        if (t + j < N) sum += in[t + j] * taps[j];
    }
    out[t] = sum;
}

__global__ void tiled(const int *in, const int *taps, int *out) {
    __shared__ int tile[N];
    __shared__ int weights[TAPS];
    int t = threadIdx.x;
    tile[t] = in[t];
    if (t < TAPS) weights[t] = taps[t];
    __syncthreads();

    int sum = 0;
    for (int j = 0; j < TAPS; j++) {
        if (t + j < N) sum += tile[t + j] * weights[j];
    }
    out[t] = sum;
}

int main() {
    int *in, *taps, *first, *second;
    cudaMallocManaged(&in, N * sizeof(int));
    cudaMallocManaged(&taps, TAPS * sizeof(int));
    cudaMallocManaged(&first, N * sizeof(int));
    cudaMallocManaged(&second, N * sizeof(int));
    for (int i = 0; i < N; i++) in[i] = i;
    for (int j = 0; j < TAPS; j++) taps[j] = j + 1;

    direct<<<1, N>>>(in, taps, first);
    tiled<<<1, N>>>(in, taps, second);
    cudaDeviceSynchronize();

    printf("direct:");
    for (int i = 0; i < N; i++) printf(" %d", first[i]);
    printf("\ntiled:");
    for (int i = 0; i < N; i++) printf(" %d", second[i]);
    printf("\n");

    cudaFree(in);
    cudaFree(taps);
    cudaFree(first);
    cudaFree(second);
    return 0;
}
