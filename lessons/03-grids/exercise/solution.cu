#include <cuda_runtime.h>

__global__ void add_bias(const int *in, const int *bias, int *out, int rows, int columns) {
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    int i = row * columns + column;
    if (row < rows && column < columns) out[i] = in[i] + bias[column];
}

void solve(const int *in, const int *bias, int *out, int rows, int columns) {
    dim3 block(32, 4);
    dim3 grid((columns + 31) / 32, (rows + 3) / 4);
    add_bias<<<grid, block>>>(in, bias, out, rows, columns);
}
