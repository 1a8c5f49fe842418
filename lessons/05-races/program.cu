// Eight values move round a ring, one place to the left in each round.
#include <cstdio>
#include <cuda_runtime.h>

constexpr int BLOCK = 8;

__global__ void rotate(int *values, int rounds) {
    __shared__ int ring[BLOCK];
    int t = threadIdx.x;
    ring[t] = values[t];

    for (int round = 0; round < rounds; round++) {
        __syncthreads();
        int next = ring[(t + 1) % BLOCK];
        __syncthreads();
        ring[t] = next;
    }
    values[t] = ring[t];
}

int main() {
    int *values;
    cudaMallocManaged(&values, BLOCK * sizeof(int));
    for (int i = 0; i < BLOCK; i++) values[i] = i;

    rotate<<<1, BLOCK>>>(values, 2);
    cudaDeviceSynchronize();

    printf("ring:");
    for (int i = 0; i < BLOCK; i++) printf(" %d", values[i]);
    printf("\n");

    cudaFree(values);
    return 0;
}
