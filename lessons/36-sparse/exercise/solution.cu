#include <cuda_runtime.h>

constexpr int BLOCK = 128;

__global__ void multiply(const int *starts, const int *columns, const int *values, const int *x,
                         int *y, int rows) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, row = i / 32, lane = i % 32;
    if (row >= rows) return;
    int sum = 0;
    for (int k = starts[row] + lane; k < starts[row + 1]; k += 32) sum += values[k] * x[columns[k]];
    for (int offset = 16; offset > 0; offset /= 2) sum += __shfl_down_sync(0xffffffff, sum, offset);
    if (lane == 0) y[row] = sum;
}

void solve(const int *starts, const int *columns, const int *values, const int *x, int *y, int rows,
           int entries) {
    multiply<<<(32 * rows + BLOCK - 1) / BLOCK, BLOCK>>>(starts, columns, values, x, y, rows);
}
