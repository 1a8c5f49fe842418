// Transposes a matrix directly, through a tile, and through a padded tile.
#include <cstdio>
#include <cuda_runtime.h>

constexpr int N = 2048, TILE = 32, ROWS = 8; // a block has ROWS rows, so a thread moves four cells

__global__ void direct(const float *in, float *out) {
    int column = blockIdx.x * TILE + threadIdx.x, top = blockIdx.y * TILE;
    for (int y = threadIdx.y; y < TILE; y += ROWS)
        out[column * N + top + y] = in[(top + y) * N + column];
}

template <int PADDING> __global__ void tiled(const float *in, float *out) {
    __shared__ float tile[TILE][TILE + PADDING];
    int x = threadIdx.x, left = blockIdx.x * TILE, top = blockIdx.y * TILE;
    for (int k = 0; k < TILE; k += ROWS)
        tile[threadIdx.y + k][x] = in[(top + threadIdx.y + k) * N + left + x];
    __syncthreads();
    for (int k = 0; k < TILE; k += ROWS)
        out[(left + threadIdx.y + k) * N + top + x] = tile[x][threadIdx.y + k];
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
    float *in, *out;
    cudaMalloc(&in, N * N * sizeof(float));
    cudaMalloc(&out, N * N * sizeof(float));
    cudaMemset(in, 0, N * N * sizeof(float));
    dim3 grid(N / TILE, N / TILE), block(TILE, ROWS);
    report("direct", [&] { direct<<<grid, block>>>(in, out); });
    report("tiled", [&] { tiled<0><<<grid, block>>>(in, out); });
    report("padded", [&] { tiled<1><<<grid, block>>>(in, out); });
    cudaFree(in);
    cudaFree(out);
}
