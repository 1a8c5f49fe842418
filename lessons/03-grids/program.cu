// A 2D grid over a small matrix, and two ways for a warp to walk a larger one.
#include <cstdio>
#include <cuda_runtime.h>

constexpr int SIDE = 32;

__global__ void label(int *out, int rows, int columns) {
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row < rows && column < columns) out[row * columns + column] = 10 * row + column;
}

__global__ void along_rows(int *matrix) {
    int row = blockIdx.x, column = threadIdx.x;
    matrix[row * SIDE + column] = row;
}

__global__ void down_columns(int *matrix) {
    int row = threadIdx.x, column = blockIdx.x;
    matrix[row * SIDE + column] = row;
}

int main() {
    constexpr int rows = 3, columns = 6;
    int *out, *matrix;
    cudaMallocManaged(&out, rows * columns * sizeof(int));
    cudaMalloc(&matrix, SIDE * SIDE * sizeof(int));

    dim3 block(4, 2);
    dim3 grid((columns + 3) / 4, (rows + 1) / 2);
    label<<<grid, block>>>(out, rows, columns);
    along_rows<<<SIDE, SIDE>>>(matrix);
    down_columns<<<SIDE, SIDE>>>(matrix);
    cudaDeviceSynchronize();

    for (int row = 0; row < rows; row++) {
        printf("row %d:", row);
        for (int column = 0; column < columns; column++) printf(" %d", out[row * columns + column]);
        printf("\n");
    }

    cudaFree(out);
    cudaFree(matrix);
    return 0;
}
