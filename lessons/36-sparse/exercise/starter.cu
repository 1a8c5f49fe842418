#include <cuda_runtime.h>

constexpr int BLOCK = 128;

__global__ void multiply(const int *starts, const int *columns, const int *values, const int *x,
                         int *y, int rows) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= rows) return;
    int sum = 0;
    for (int k = starts[row]; k < starts[row + 1]; k++) sum += values[k] * x[columns[k]];
    y[row] = sum;
}

void solve(const int *starts, const int *columns, const int *values, const int *x, int *y, int rows,
           int entries) {
    multiply<<<(rows + BLOCK - 1) / BLOCK, BLOCK>>>(starts, columns, values, x, y, rows);
}
