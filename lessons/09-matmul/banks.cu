// One warp transposes a 32 by 32 matrix: rows into a tile, and columns out of it.
#include <cstdio>
#include <cuda_runtime.h>

constexpr int SIDE = 32;

__global__ void transpose(int *matrix) {
    __shared__ int tile[SIDE][SIDE];
    int t = threadIdx.x;
    for (int row = 0; row < SIDE; row++) tile[row][t] = matrix[row * SIDE + t];
    __syncthreads();
    for (int row = 0; row < SIDE; row++) matrix[row * SIDE + t] = tile[t][row];
}

int main() {
    int *matrix;
    cudaMallocManaged(&matrix, SIDE * SIDE * sizeof(int));
    for (int i = 0; i < SIDE * SIDE; i++) matrix[i] = i;
    transpose<<<1, SIDE>>>(matrix);
    cudaDeviceSynchronize();
    printf("first row: %d %d %d ...\n", matrix[0], matrix[1], matrix[2]);
    cudaFree(matrix);
    return 0;
}
