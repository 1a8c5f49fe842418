// Squares a matrix: as floats with a thread for each cell, and as halves with a warp for each tile.
#include <cstdio>
#include <cuda_fp16.h>
#include <mma.h>

using namespace nvcuda;

constexpr int N = 512, TILE = 16;

__global__ void by_thread(const float *a, const float *b, float *c) {
    int row = blockIdx.y * TILE + threadIdx.y, column = blockIdx.x * TILE + threadIdx.x;
    float sum = 0;
    for (int k = 0; k < N; k++) sum += a[row * N + k] * b[k * N + column];
    c[row * N + column] = sum;
}

__global__ void by_warp(const half *a, const half *b, float *c) {
    int top = blockIdx.y * TILE, left = blockIdx.x * TILE;
    wmma::fragment<wmma::matrix_a, TILE, TILE, TILE, half, wmma::row_major> from_a;
    wmma::fragment<wmma::matrix_b, TILE, TILE, TILE, half, wmma::row_major> from_b;
    wmma::fragment<wmma::accumulator, TILE, TILE, TILE, float> sums;
    wmma::fill_fragment(sums, 0.0f);
    for (int k = 0; k < N; k += TILE) {
        wmma::load_matrix_sync(from_a, &a[top * N + k], N);
        wmma::load_matrix_sync(from_b, &b[k * N + left], N);
        wmma::mma_sync(sums, from_a, from_b, sums);
    }
    wmma::store_matrix_sync(&c[top * N + left], sums, N, wmma::mem_row_major);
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
    half *halves;
    float *floats, *c;
    cudaMalloc(&halves, N * N * sizeof(half));
    cudaMalloc(&floats, N * N * sizeof(float));
    cudaMalloc(&c, N * N * sizeof(float));
    cudaMemset(halves, 0, N * N * sizeof(half));
    cudaMemset(floats, 0, N * N * sizeof(float));
    dim3 grid(N / TILE, N / TILE);
    report("threads", [&] { by_thread<<<grid, dim3(TILE, TILE)>>>(floats, floats, c); });
    report("tensor", [&] { by_warp<<<grid, 32>>>(halves, halves, c); });
    cudaFree(halves);
    cudaFree(floats);
    cudaFree(c);
}
