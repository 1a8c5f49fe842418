#include <cuda_runtime.h>

constexpr int TILE = 32;

__global__ void transpose(const int *in, int *out, int rows, int columns) {
    __shared__ int tile[TILE][TILE + 1];
    int x = threadIdx.x, y = threadIdx.y;
    int left = blockIdx.x * TILE, top = blockIdx.y * TILE;
    if (top + y < rows && left + x < columns) tile[y][x] = in[(top + y) * columns + left + x];
    __syncthreads();
    if (left + y < columns && top + x < rows) out[(left + y) * rows + top + x] = tile[x][y];
}

void solve(const int *in, int *out, int rows, int columns) {
    dim3 grid((columns + TILE - 1) / TILE, (rows + TILE - 1) / TILE);
    transpose<<<grid, dim3(TILE, TILE)>>>(in, out, rows, columns);
}
