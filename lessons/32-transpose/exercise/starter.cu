#include <cuda_runtime.h>

constexpr int TILE = 32;

__global__ void transpose(const int *in, int *out, int rows, int columns) {
    int x = threadIdx.x, y = threadIdx.y;
    int left = blockIdx.x * TILE, top = blockIdx.y * TILE;
    // TODO: go through a tile.
    if (top + y < rows && left + x < columns)
        out[(left + x) * rows + top + y] = in[(top + y) * columns + left + x];
}

void solve(const int *in, int *out, int rows, int columns) {
    dim3 grid((columns + TILE - 1) / TILE, (rows + TILE - 1) / TILE);
    transpose<<<grid, dim3(TILE, TILE)>>>(in, out, rows, columns);
}
