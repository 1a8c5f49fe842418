#include <cuda_runtime.h>

__global__ void add_bias(const int *in, const int *bias, int *out, int rows, int columns) {
    // TODO: a warp should walk along a row.
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    int column = blockIdx.y * blockDim.y + threadIdx.y;
    int i = row * columns + column;
    if (row < rows && column < columns) out[i] = in[i] + bias[column];
}

void solve(const int *in, const int *bias, int *out, int rows, int columns) {
    dim3 block(32, 4);
    // TODO: make the grid match.
    dim3 grid((rows + 31) / 32, (columns + 3) / 4);
    add_bias<<<grid, block>>>(in, bias, out, rows, columns);
}
