#include <cuda_runtime.h>

constexpr int TILE = 16;

__global__ void multiply(const float *a, const float *b, float *c, int n) {
    // TODO: go through shared tiles.
    int row = blockIdx.y * TILE + threadIdx.y;
    int column = blockIdx.x * TILE + threadIdx.x;
    if (row >= n || column >= n) return;
    float sum = 0;
    for (int k = 0; k < n; k++) sum += a[row * n + k] * b[k * n + column];
    c[row * n + column] = sum;
}

void solve(const float *a, const float *b, float *c, int n) {
    int tiles = (n + TILE - 1) / TILE;
    multiply<<<dim3(tiles, tiles), dim3(TILE, TILE)>>>(a, b, c, n);
}
