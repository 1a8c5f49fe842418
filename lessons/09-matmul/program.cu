// Multiplies two 4 by 4 matrices: straight from global memory, and then tile by tile.
#include <cstdio>
#include <cuda_runtime.h>

constexpr int N = 4;
constexpr int TILE = 2;

__global__ void direct(const float *a, const float *b, float *c) {
    int row = blockIdx.y * TILE + threadIdx.y;
    int column = blockIdx.x * TILE + threadIdx.x;
    float sum = 0;
    for (int k = 0; k < N; k++) sum += a[row * N + k] * b[k * N + column];
    c[row * N + column] = sum;
}

__global__ void tiled(const float *a, const float *b, float *c) {
    __shared__ float a_tile[TILE][TILE], b_tile[TILE][TILE];
    int x = threadIdx.x, y = threadIdx.y;
    int row = blockIdx.y * TILE + y;
    int column = blockIdx.x * TILE + x;
    float sum = 0;
    for (int start = 0; start < N; start += TILE) {
        a_tile[y][x] = a[row * N + start + x];
        b_tile[y][x] = b[(start + y) * N + column];
        __syncthreads();
        for (int k = 0; k < TILE; k++) sum += a_tile[y][k] * b_tile[k][x];
        __syncthreads();
    }
    c[row * N + column] = sum;
}

int main() {
    float *a, *b, *first, *second;
    cudaMallocManaged(&a, N * N * sizeof(float));
    cudaMallocManaged(&b, N * N * sizeof(float));
    cudaMallocManaged(&first, N * N * sizeof(float));
    cudaMallocManaged(&second, N * N * sizeof(float));
    for (int i = 0; i < N * N; i++) {
        a[i] = i + 1;
        b[i] = i % 3 + 1;
    }

    dim3 grid(N / TILE, N / TILE), block(TILE, TILE);
    direct<<<grid, block>>>(a, b, first);
    tiled<<<grid, block>>>(a, b, second);
    cudaDeviceSynchronize();

    int same = 0;
    for (int i = 0; i < N * N; i++) same += first[i] == second[i];
    printf("c[0] = %g, and %d of %d cells agree\n", second[0], same, N * N);

    cudaFree(a);
    cudaFree(b);
    cudaFree(first);
    cudaFree(second);
    return 0;
}
