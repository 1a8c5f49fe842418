#include <cuda_runtime.h>

__global__ void apply(const int *in, const int *filter, int *out, int rows, int columns) {
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= rows || column >= columns) return;
    int sum = 0;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++) {
            int i = (row + dy) * columns + column + dx;
            if (i >= 0 && i < rows * columns) sum += in[i] * filter[(dy + 1) * 3 + dx + 1];
        }
    out[row * columns + column] = sum;
}

void solve(const int *in, const int *filter, int *out, int rows, int columns) {
    dim3 grid((columns + 31) / 32, (rows + 7) / 8);
    apply<<<grid, dim3(32, 8)>>>(in, filter, out, rows, columns);
}
