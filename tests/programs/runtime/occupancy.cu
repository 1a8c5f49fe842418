// The best block when shared memory grows with the block, and a copy between peers that are one.
// output: 4 bytes a thread: 1024 threads
// output: 200 bytes a thread: 224 threads
// output: at most 100: 64 threads
// output: fixed: 1024 threads
// output: copied 7
#include <stdio.h>

__global__ void nothing() {}

static size_t word_each(int threads) { return threads * sizeof(int); }

int main() {
    int blocks, threads, bytes = 200;
    cudaOccupancyMaxPotentialBlockSizeVariableSMem(&blocks, &threads, nothing, word_each);
    printf("4 bytes a thread: %d threads\n", threads);
    cudaOccupancyMaxPotentialBlockSizeVariableSMem(&blocks, &threads, nothing,
                                                   [&](int size) { return size * bytes; });
    printf("%d bytes a thread: %d threads\n", bytes, threads);
    cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(&blocks, &threads, nothing, word_each,
                                                            100, cudaOccupancyDefault);
    printf("at most 100: %d threads\n", threads);
    cudaOccupancyMaxPotentialBlockSizeWithFlags(&blocks, &threads, nothing);
    printf("fixed: %d threads\n", threads);

    int *cells, value = 7;
    cudaMalloc(&cells, 2 * sizeof(int));
    cudaMemcpy(cells, &value, sizeof value, cudaMemcpyHostToDevice);
    cudaMemcpyPeerAsync(cells + 1, 0, cells, 0, sizeof value);
    value = 0;
    cudaMemcpy(&value, cells + 1, sizeof value, cudaMemcpyDeviceToHost);
    printf("copied %d\n", value);
}
