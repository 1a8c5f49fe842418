// Counts 16 values into 4 bins: straight into global memory, and then by way of each block's own.
#include <cstdio>
#include <cuda_runtime.h>

constexpr int BLOCK = 8;
constexpr int BINS = 4;

__global__ void direct(const int *in, int *bins) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    atomicAdd(&bins[in[i]], 1);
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

void print(const char *name, const int *bins) {
    int host[BINS];
    cudaMemcpy(host, bins, sizeof host, cudaMemcpyDeviceToHost);
    printf("%s: %d %d %d %d\n", name, host[0], host[1], host[2], host[3]);
}

int main() {
    int values[2 * BLOCK] = {2, 0, 2, 3, 2, 1, 0, 2, 1, 2, 2, 0, 1, 2, 1, 1};
    int *in, *bins;
    cudaMalloc(&in, sizeof values);
    cudaMalloc(&bins, BINS * sizeof(int));
    cudaMemcpy(in, values, sizeof values, cudaMemcpyHostToDevice);

    cudaMemset(bins, 0, BINS * sizeof(int));
    direct<<<2, BLOCK>>>(in, bins);
    print("direct", bins);

    cudaMemset(bins, 0, BINS * sizeof(int));
    by_block<<<2, BLOCK>>>(in, bins);
    print("by block", bins);

    cudaFree(in);
    cudaFree(bins);
    return 0;
}
