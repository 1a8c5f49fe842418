#include <cuda_runtime.h>

__constant__ int weights[9];

__global__ void apply(const int *in, int *out, int rows, int columns) {
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= rows || column >= columns) return;
    int sum = 0;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++) {
            int y = row + dy, x = column + dx;
            if (y < 0 || y >= rows || x < 0 || x >= columns) continue;
            sum += in[y * columns + x] * weights[(dy + 1) * 3 + dx + 1];
        }
    out[row * columns + column] = sum;
}

void solve(const int *in, const int *filter, int *out, int rows, int columns) {
    cudaMemcpyToSymbol(weights, filter, sizeof weights, 0, cudaMemcpyDeviceToDevice);
    dim3 grid((columns + 31) / 32, (rows + 7) / 8);
    apply<<<grid, dim3(32, 8)>>>(in, out, rows, columns);
}
