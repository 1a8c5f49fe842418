#include <climits>
#include <cuda_pipeline.h>
#include <cuda_runtime.h>

constexpr int BLOCK = 32;

__device__ void fetch(int *tile, const int *others, int k) {
    __pipeline_memcpy_async(&tile[threadIdx.x], &others[k * BLOCK + threadIdx.x], sizeof(int));
}

__global__ void search(const int *points, const int *others, int *nearest, int n, int count) {
    __shared__ int tiles[2][BLOCK];
    int i = blockIdx.x * BLOCK + threadIdx.x;
    int point = i < n ? points[i] : 0, best = INT_MAX;
    fetch(tiles[0], others, 0);
    __pipeline_commit();
    for (int k = 0; k < count; k++) {
        if (k + 1 < count) {
            fetch(tiles[(k + 1) % 2], others, k + 1);
            __pipeline_commit();
        }
        __pipeline_wait_prior(1);
        __syncthreads();
        for (int j = 0; j < BLOCK; j++) best = min(best, abs(point - tiles[k % 2][j]));
    }
    if (i < n) nearest[i] = best;
}

void solve(const int *points, const int *others, int *nearest, int n, int m) {
    search<<<(n + BLOCK - 1) / BLOCK, BLOCK>>>(points, others, nearest, n, m / BLOCK);
}
