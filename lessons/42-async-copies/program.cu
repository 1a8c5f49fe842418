// Adds up three tiles, each reversed, and fetches the next tile while it uses this one.
#include <cstdio>
#include <cuda_pipeline.h>
#include <cuda_runtime.h>

constexpr int BLOCK = 4, TILES = 3;

// Each thread starts the copy of one cell of tile k.
__device__ void fetch(int *tile, const int *in, int k) {
    __pipeline_memcpy_async(&tile[threadIdx.x], &in[k * BLOCK + threadIdx.x], sizeof(int));
}

__global__ void sum_tiles(const int *in, int *out) {
    __shared__ int tiles[2][BLOCK];
    int t = threadIdx.x, sum = 0;
    fetch(tiles[0], in, 0);
    __pipeline_commit();
    for (int k = 0; k < TILES; k++) {
        if (k + 1 < TILES) fetch(tiles[(k + 1) % 2], in, k + 1);
        __pipeline_commit();
        __pipeline_wait_prior(1);
        __syncthreads();
        sum += tiles[k % 2][BLOCK - 1 - t];
        __syncthreads();
    }
    out[t] = sum;
}

int main() {
    int *in, *out;
    cudaMallocManaged(&in, TILES * BLOCK * sizeof(int));
    cudaMallocManaged(&out, BLOCK * sizeof(int));
    for (int i = 0; i < TILES * BLOCK; i++) in[i] = i + 1;

    sum_tiles<<<1, BLOCK>>>(in, out);
    cudaDeviceSynchronize();

    printf("sums: %d %d %d %d\n", out[0], out[1], out[2], out[3]);
    cudaFree(in);
    cudaFree(out);
    return 0;
}
