// Three ways to sum 1,024 values. Each adds one idea, and all read the same bytes.
#include <cstdio>
#include <cuda_runtime.h>

constexpr int N = 1024;
constexpr int BLOCK = 64;
constexpr int QUADS = 4;

__global__ void textbook(const int *in, int *total) {
    __shared__ int tile[BLOCK];
    int t = threadIdx.x;
    tile[t] = in[blockIdx.x * BLOCK + t];
    for (int stride = BLOCK / 2; stride > 0; stride /= 2) {
        __syncthreads();
        if (t < stride) tile[t] += tile[t + stride];
    }
    if (t == 0) atomicAdd(total, tile[0]);
}

__device__ void add_by_warp(int *total, int sum) {
    for (int offset = warpSize / 2; offset > 0; offset /= 2)
        sum += __shfl_down_sync(0xffffffff, sum, offset);
    if (threadIdx.x % warpSize == 0) atomicAdd(total, sum);
}

__global__ void shuffles(const int *in, int *total) {
    add_by_warp(total, in[blockIdx.x * BLOCK + threadIdx.x]);
}

__global__ void wide_loads(const int4 *in, int *total) {
    int sum = 0;
    for (int k = 0; k < QUADS; k++) {
        int4 quad = in[(blockIdx.x * QUADS + k) * BLOCK + threadIdx.x];
        sum += quad.x + quad.y + quad.z + quad.w;
    }
    add_by_warp(total, sum);
}

int main() {
    int *in, *totals;
    cudaMallocManaged(&in, N * sizeof(int));
    cudaMallocManaged(&totals, 3 * sizeof(int));
    for (int i = 0; i < N; i++) in[i] = i % 10;
    totals[0] = totals[1] = totals[2] = 0;

    textbook<<<N / BLOCK, BLOCK>>>(in, &totals[0]);
    shuffles<<<N / BLOCK, BLOCK>>>(in, &totals[1]);
    wide_loads<<<N / (4 * QUADS * BLOCK), BLOCK>>>((const int4 *)in, &totals[2]);
    cudaDeviceSynchronize();
    printf("totals: %d %d %d\n", totals[0], totals[1], totals[2]);

    cudaFree(in);
    cudaFree(totals);
    return 0;
}
