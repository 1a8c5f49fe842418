#include <cuda_runtime.h>

constexpr int SIDE = 16, PATCH = 4, TILE = SIDE * PATCH;

__global__ void layer(const float *a, const float *b, const float *bias, float *c, int n) {
    __shared__ float a_tile[TILE][SIDE], b_tile[SIDE][TILE];
    int x = threadIdx.x, y = threadIdx.y, top = blockIdx.y * TILE, left = blockIdx.x * TILE;
    float sums[PATCH][PATCH] = {};
    for (int start = 0; start < n; start += SIDE) {
        for (int i = 0; i < PATCH; i++) {
            a_tile[y + i * SIDE][x] = a[(top + y + i * SIDE) * n + start + x];
            b_tile[y][x + i * SIDE] = b[(start + y) * n + left + x + i * SIDE];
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
    for (int j = 0; j < PATCH; j++) {
        int column = left + x + j * SIDE;
        float extra = bias[column];
        for (int i = 0; i < PATCH; i++)
            c[(top + y + i * SIDE) * n + column] = fmaxf(sums[i][j] + extra, 0);
    }
}

void solve(const float *a, const float *b, const float *bias, float *c, int n) {
    layer<<<dim3(n / TILE, n / TILE), dim3(SIDE, SIDE)>>>(a, b, bias, c, n);
}
