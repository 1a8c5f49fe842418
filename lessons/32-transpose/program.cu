// Transposes a 32 by 32 matrix: directly, and then through a tile.
#include <cstdio>
#include <cuda_runtime.h>

constexpr int SIDE = 32;

__global__ void direct(const int *in, int *out) {
    int x = threadIdx.x, y = threadIdx.y;
    out[x * SIDE + y] = in[y * SIDE + x];
}

__global__ void tiled(const int *in, int *out) {
    __shared__ int tile[SIDE][SIDE];
    int x = threadIdx.x, y = threadIdx.y;
    tile[y][x] = in[y * SIDE + x];
    __syncthreads();
    out[y * SIDE + x] = tile[x][y];
}

int main() {
    int *in, *first, *second;
    cudaMallocManaged(&in, SIDE * SIDE * sizeof(int));
    cudaMallocManaged(&first, SIDE * SIDE * sizeof(int));
    cudaMallocManaged(&second, SIDE * SIDE * sizeof(int));
    for (int i = 0; i < SIDE * SIDE; i++) in[i] = i;

    direct<<<1, dim3(SIDE, SIDE)>>>(in, first);
    tiled<<<1, dim3(SIDE, SIDE)>>>(in, second);
    cudaDeviceSynchronize();

    printf("row 0 starts %d %d %d both ways: %d %d %d\n", first[0], first[1], first[2], second[0],
           second[1], second[2]);
    cudaFree(in);
    cudaFree(first);
    cudaFree(second);
    return 0;
}
