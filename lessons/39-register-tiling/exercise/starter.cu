#include <cuda_runtime.h>

constexpr int SIDE = 16; // TODO: and the sizes of a patch and of a tile.

// TODO: a patch of results for each thread.
__global__ void layer(const float *a, const float *b, const float *bias, float *c, int n) {
    __shared__ float a_tile[SIDE][SIDE], b_tile[SIDE][SIDE];
    int x = threadIdx.x, y = threadIdx.y, top = blockIdx.y * SIDE, left = blockIdx.x * SIDE;
    float sum = 0;
    for (int start = 0; start < n; start += SIDE) {
        a_tile[y][x] = a[(top + y) * n + start + x];
        b_tile[y][x] = b[(start + y) * n + left + x];
        __syncthreads();
        for (int k = 0; k < SIDE; k++) sum += a_tile[y][k] * b_tile[k][x];
        __syncthreads();
    }
    c[(top + y) * n + left + x] = fmaxf(sum + bias[left + x], 0);
}

void solve(const float *a, const float *b, const float *bias, float *c, int n) {
    // TODO: a block for each of the larger tiles.
    layer<<<dim3(n / SIDE, n / SIDE), dim3(SIDE, SIDE)>>>(a, b, bias, c, n);
}
