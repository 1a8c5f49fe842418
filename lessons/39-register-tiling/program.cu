// A tiled product in which each thread keeps a patch of results in registers.
#include <cstdio>
#include <cuda_runtime.h>

constexpr int N = 4;
constexpr int SIDE = 2, PATCH = 2, TILE = SIDE * PATCH; // a block makes TILE by TILE cells

__global__ void by_patch(const float *a, const float *b, float *c) {
    __shared__ float a_tile[TILE][SIDE], b_tile[SIDE][TILE];
    int x = threadIdx.x, y = threadIdx.y, top = blockIdx.y * TILE, left = blockIdx.x * TILE;
    float sums[PATCH][PATCH] = {};
    for (int start = 0; start < N; start += SIDE) {
        for (int i = 0; i < PATCH; i++) {
            a_tile[y + i * SIDE][x] = a[(top + y + i * SIDE) * N + start + x];
            b_tile[y][x + i * SIDE] = b[(start + y) * N + left + x + i * SIDE];
        }
        __syncthreads();
        for (int k = 0; k < SIDE; k++) {
            float from_a[PATCH], from_b[PATCH];
            for (int i = 0; i < PATCH; i++) from_a[i] = a_tile[y + i * SIDE][k];
            for (int j = 0; j < PATCH; j++) from_b[j] = b_tile[k][x + j * SIDE];
            for (int i = 0; i < PATCH; i++)
                for (int j = 0; j < PATCH; j++) sums[i][j] += from_a[i] * from_b[j];
        }
        __syncthreads();
    }
    for (int i = 0; i < PATCH; i++)
        for (int j = 0; j < PATCH; j++)
            c[(top + y + i * SIDE) * N + left + x + j * SIDE] = sums[i][j];
}

int main() {
    float *a, *b, *c;
    cudaMallocManaged(&a, N * N * sizeof(float));
    cudaMallocManaged(&b, N * N * sizeof(float));
    cudaMallocManaged(&c, N * N * sizeof(float));
    for (int i = 0; i < N * N; i++) {
        a[i] = i + 1;
        b[i] = i < 2 * N;
    }

    by_patch<<<dim3(N / TILE, N / TILE), dim3(SIDE, SIDE)>>>(a, b, c);
    cudaDeviceSynchronize();

    for (int i = 0; i < N * N; i++) printf("%3g%s", c[i], (i + 1) % N ? " " : "\n");
    cudaFree(a);
    cudaFree(b);
    cudaFree(c);
    return 0;
}
