// Asks how many blocks of a kernel one multiprocessor can hold.
#include <cstdio>
#include <cuda_runtime.h>

__global__ void add_one(int *values) { values[blockIdx.x * blockDim.x + threadIdx.x] += 1; }

void ask(int threads, int shared_kib) {
    int blocks;
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, add_one, threads, shared_kib * 1024);
    cudaDeviceProp device;
    cudaGetDeviceProperties(&device, 0);
    printf("%d threads", threads);
    if (shared_kib > 0) printf(" with %d KiB", shared_kib);
    printf(": %d blocks, %d%%\n", blocks,
           100 * blocks * threads / device.maxThreadsPerMultiProcessor);
}

int main() {
    ask(256, 0);
    ask(32, 0);
    ask(128, 40);

    int *values;
    cudaMalloc(&values, 256 * sizeof(int));
    cudaMemset(values, 0, 256 * sizeof(int));
    add_one<<<8, 32>>>(values);
    cudaDeviceSynchronize();
    cudaFree(values);
    return 0;
}
