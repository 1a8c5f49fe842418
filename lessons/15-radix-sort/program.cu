// Sorts 16 keys of 3 bits, one bit at a time. A scan tells each key where to go.
#include <cstdio>
#include <cuda_runtime.h>

constexpr int BLOCK = 8;
constexpr int BLOCKS = 2;
constexpr int N = BLOCKS * BLOCK;

// Phase 1: count the keys whose bit is 0, before each key and in the whole block.
__global__ void count_zeros(const int *keys, int *before, int *totals, int bit) {
    __shared__ int tile[BLOCK];
    int t = threadIdx.x;
    int i = blockIdx.x * BLOCK + t;
    int is_zero = (keys[i] >> bit & 1) == 0;
    tile[t] = is_zero;

    for (int offset = 1; offset < BLOCK; offset *= 2) {
        __syncthreads();
        int left = t >= offset ? tile[t - offset] : 0;
        __syncthreads();
        tile[t] += left;
    }
    before[i] = tile[t] - is_zero;
    if (t == BLOCK - 1) totals[blockIdx.x] = tile[t];
}

// Phase 2: the zeros go first and the ones after them, each in their old order.
__global__ void scatter(const int *keys, const int *before, const int *totals, int *out, int bit) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    int zeros_before = before[i], zeros = 0;
    for (int block = 0; block < BLOCKS; block++) {
        if (block < blockIdx.x) zeros_before += totals[block];
        zeros += totals[block];
    }
    int ones_before = i - zeros_before;
    int place = keys[i] >> bit & 1 ? zeros + ones_before : zeros_before;
    out[place] = keys[i];
}

int main() {
    int host[N] = {5, 2, 7, 4, 1, 6, 3, 0, 3, 5, 6, 1, 7, 2, 5, 4};
    int *keys, *out, *before, *totals;
    cudaMalloc(&keys, sizeof host);
    cudaMalloc(&out, sizeof host);
    cudaMalloc(&before, sizeof host);
    cudaMalloc(&totals, BLOCKS * sizeof(int));
    cudaMemcpy(keys, host, sizeof host, cudaMemcpyHostToDevice);

    for (int bit = 0; bit < 3; bit++) {
        count_zeros<<<BLOCKS, BLOCK>>>(keys, before, totals, bit);
        scatter<<<BLOCKS, BLOCK>>>(keys, before, totals, out, bit);
        int *spare = keys;
        keys = out;
        out = spare;
    }

    cudaMemcpy(host, keys, sizeof host, cudaMemcpyDeviceToHost);
    printf("sorted:");
    for (int i = 0; i < N; i++) printf(" %d", host[i]);
    printf("\n");

    cudaFree(keys);
    cudaFree(out);
    cudaFree(before);
    cudaFree(totals);
    return 0;
}
