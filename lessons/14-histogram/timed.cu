// Counts a million values into 16 bins: straight into global memory, and by way of each block's
// own.
#include <cstdio>
#include <cuda_runtime.h>

constexpr int N = 1 << 20, BLOCK = 1024, BINS = 16;

__global__ void fill(int *in) {
    unsigned i = blockIdx.x * BLOCK + threadIdx.x;
    in[i] = i * 2654435761u >> 28;
}

__global__ void direct(const int *in, int *bins) {
    atomicAdd(&bins[in[blockIdx.x * BLOCK + threadIdx.x]], 1);
}

__global__ void by_block(const int *in, int *bins) {
    __shared__ int counts[BINS];
    int t = threadIdx.x;
    if (t < BINS) counts[t] = 0;
    __syncthreads();
    atomicAdd(&counts[in[blockIdx.x * BLOCK + t]], 1);
    __syncthreads();
    if (t < BINS) atomicAdd(&bins[t], counts[t]);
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
    int *in, *bins;
    cudaMalloc(&in, N * sizeof(int));
    cudaMalloc(&bins, BINS * sizeof(int));
    cudaMemset(bins, 0, BINS * sizeof(int));
    fill<<<N / BLOCK, BLOCK>>>(in);
    report("direct", [&] { direct<<<N / BLOCK, BLOCK>>>(in, bins); });
    report("by-block", [&] { by_block<<<N / BLOCK, BLOCK>>>(in, bins); });
    cudaFree(in);
    cudaFree(bins);
}
