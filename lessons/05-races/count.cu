// Eight threads count themselves.
#include <cstdio>
#include <cuda_runtime.h>

__global__ void count_threads(int *count) { atomicAdd(count, 1); }

int main() {
    int *count;
    cudaMallocManaged(&count, sizeof(int));
    *count = 0;
    count_threads<<<1, 8>>>(count);
    cudaDeviceSynchronize();
    printf("count: %d\n", *count);
    cudaFree(count);
    return 0;
}
