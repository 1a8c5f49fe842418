// A tiled product in which a thread makes one cell, and one in which it makes 4 by 4.
#include <cstdio>
#include <cuda_runtime.h>

constexpr int N = 1024, K = 128, SIDE = 16; // c is N by N, and a block is SIDE by SIDE threads

template <int PATCH> __global__ void product(const float *a, const float *b, float *c) {
    constexpr int TILE = SIDE * PATCH;
    __shared__ float a_tile[TILE][SIDE], b_tile[SIDE][TILE];
    int x = threadIdx.x, y = threadIdx.y, top = blockIdx.y * TILE, left = blockIdx.x * TILE;
    float sums[PATCH][PATCH] = {};
    for (int start = 0; start < K; start += SIDE) {
        for (int i = 0; i < PATCH; i++) {
            a_tile[y + i * SIDE][x] = a[(top + y + i * SIDE) * K + start + x];
            b_tile[y][x + i * SIDE] = b[(start + y) * N + left + x + i * SIDE];
        }
        __syncthreads();
        for (int k = 0; k < SIDE; k++) {
            float from_a[PATCH], from_b[PATCH];
            for (int i = 0; i < PATCH; i++) from_a[i] = a_tile[y + i * SIDE][k];
            for (int j = 0; j < PATCH; j++) from_b[j] = b_tile[k][x + j * SIDE];
            for (int i = 0; i < PATCH; i++)
                for (int j = 0; j < PATCH; j++) sums[i][j] += from_a[i] * from_b[j];
        }
        __syncthreads();
    }
    for (int i = 0; i < PATCH; i++)
        for (int j = 0; j < PATCH; j++)
            c[(top + y + i * SIDE) * N + left + x + j * SIDE] = sums[i][j];
}

// Runs `work` once to warm up, and prints how many microseconds a second run takes.
template <typename Work> void report(const char *name, Work work) {
    cudaEvent_t start, stop;
    cudaEventCreate(&start);
    cudaEventCreate(&stop);
    work();
    cudaEventRecord(start);
    work();
    cudaEventRecord(stop);
    cudaEventSynchronize(stop);
    float milliseconds;
    cudaEventElapsedTime(&milliseconds, start, stop);
    printf("%s: %.1f us\n", name, 1000 * milliseconds);
}

int main() {
    float *a, *b, *c;
    cudaMalloc(&a, N * K * sizeof(float));
    cudaMalloc(&b, K * N * sizeof(float));
    cudaMalloc(&c, N * N * sizeof(float));
    cudaMemset(a, 0, N * K * sizeof(float));
    cudaMemset(b, 0, K * N * sizeof(float));
    dim3 block(SIDE, SIDE);
    report("cell", [&] { product<1><<<dim3(N / SIDE, N / SIDE), block>>>(a, b, c); });
    report("patch", [&] { product<4><<<dim3(N / SIDE / 4, N / SIDE / 4), block>>>(a, b, c); });
    cudaFree(a);
    cudaFree(b);
    cudaFree(c);
}
