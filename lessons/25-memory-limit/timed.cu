// The lesson's three sums, over four million values.
#include <cstdio>
#include <cuda_runtime.h>

constexpr int N = 1 << 22, BLOCK = 256, QUADS = 4;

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

__device__ void add_warp(int sum, int *total) {
    for (int offset = 16; offset > 0; offset /= 2) sum += __shfl_down_sync(0xffffffff, sum, offset);
    if (threadIdx.x % 32 == 0) atomicAdd(total, sum);
}

__global__ void shuffles(const int *in, int *total) {
    add_warp(in[blockIdx.x * BLOCK + threadIdx.x], total);
}

__global__ void wide_loads(const int4 *in, int *total) {
    int sum = 0;
    for (int k = 0; k < QUADS; k++) {
        int4 quad = in[(blockIdx.x * QUADS + k) * BLOCK + threadIdx.x];
        sum += quad.x + quad.y + quad.z + quad.w;
    }
    add_warp(sum, total);
}

// Runs `work` once to warm up, and prints how many microseconds a second run takes.
template <typename Work> void report(const char *name, Work work) {
    cudaEvent_t start, stop;
    cudaEventCreate(&start);
    cudaEventCreate(&stop);
    work();
    cudaEventRecord(start);
    work();
    cudaEventRecord(stop);
    cudaEventSynchronize(stop);
    float milliseconds;
    cudaEventElapsedTime(&milliseconds, start, stop);
    printf("%s: %.1f us\n", name, 1000 * milliseconds);
}

int main() {
    int *in, *total;
    cudaMalloc(&in, N * sizeof(int));
    cudaMalloc(&total, sizeof(int));
    cudaMemset(in, 0, N * sizeof(int));
    cudaMemset(total, 0, sizeof(int));
    report("textbook", [&] { textbook<<<N / BLOCK, BLOCK>>>(in, total); });
    report("shuffles", [&] { shuffles<<<N / BLOCK, BLOCK>>>(in, total); });
    report("wide", [&] { wide_loads<<<N / (4 * QUADS * BLOCK), BLOCK>>>((int4 *)in, total); });
    cudaFree(in);
    cudaFree(total);
}
