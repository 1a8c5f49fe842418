// A scan of any size in one launch: each tile looks back at what earlier tiles have published.
#include <cstdio>
#include <cuda_runtime.h>

constexpr int BLOCK = 4;
enum { NOTHING, SUM, PREFIX };

// The value first, and then the state that announces it.
__device__ void publish(int *cell, int value, int *state, int news) {
    *cell = value;
    __threadfence();
    atomicExch(state, news);
}

// Returns the sum of all tiles before this one.
__device__ int look_back(int number, int *states, const int *sums, const int *prefixes) {
    int before = 0;
    for (int other = number - 1; other >= 0; other--) {
        int state = NOTHING;
        while (state == NOTHING) state = atomicAdd(&states[other], 0);
        __threadfence();
        if (state == PREFIX) return before + prefixes[other];
        before += sums[other];
    }
    return before;
}

__global__ void scan(int *values, int *ticket, int *states, int *sums, int *prefixes) {
    __shared__ int tile[BLOCK], number, before;
    int t = threadIdx.x;
    if (t == 0) number = atomicAdd(ticket, 1);
    __syncthreads();

    int i = number * BLOCK + t;
    tile[t] = values[i];
    for (int offset = 1; offset < BLOCK; offset *= 2) {
        __syncthreads();
        int left = t >= offset ? tile[t - offset] : 0;
        __syncthreads();
        tile[t] += left;
    }

    if (t == BLOCK - 1) {
        publish(&sums[number], tile[t], &states[number], SUM);
        before = look_back(number, states, sums, prefixes);
        publish(&prefixes[number], before + tile[t], &states[number], PREFIX);
    }
    __syncthreads();
    values[i] = before + tile[t];
}

int main() {
    constexpr int tiles = 3, n = tiles * BLOCK;
    int *values, *ticket, *states, *sums, *prefixes;
    cudaMallocManaged(&values, n * sizeof(int));
    cudaMalloc(&ticket, sizeof(int));
    cudaMalloc(&states, tiles * sizeof(int));
    cudaMalloc(&sums, tiles * sizeof(int));
    cudaMalloc(&prefixes, tiles * sizeof(int));
    for (int i = 0; i < n; i++) values[i] = i + 1;
    cudaMemset(ticket, 0, sizeof(int));
    cudaMemset(states, NOTHING, tiles * sizeof(int));

    scan<<<tiles, BLOCK>>>(values, ticket, states, sums, prefixes);
    cudaDeviceSynchronize();

    printf("scan:");
    for (int i = 0; i < n; i++) printf(" %d", values[i]);
    printf("\n");

    cudaFree(values);
    cudaFree(ticket);
    cudaFree(states);
    cudaFree(sums);
    cudaFree(prefixes);
    return 0;
}
