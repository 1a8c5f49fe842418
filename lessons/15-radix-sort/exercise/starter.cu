#include <cuda_runtime.h>

constexpr int MOST_KEYS = 128;

// An inclusive scan of each thread's value. All of it can be read on return.
__device__ void scan(int *tile, int value) {
    int t = threadIdx.x;
    tile[t] = value;
    __syncthreads();
    for (int offset = 1; offset < blockDim.x; offset *= 2) {
        int left = t >= offset ? tile[t - offset] : 0;
        __syncthreads();
        tile[t] += left;
        __syncthreads();
    }
}

__global__ void sort(int *keys, int n) {
    __shared__ int zeros[MOST_KEYS]; // TODO: make room for the moved keys.
    int t = threadIdx.x;
    int key = keys[t];
    for (int bit = 0; bit < 8; bit++) {
        int is_zero = (key >> bit & 1) == 0;
        scan(zeros, is_zero);
        // TODO: move each key to its place, and pick up the one at place t.
    }
    keys[t] = key;
}

void solve(int *keys, int n) { sort<<<1, n>>>(keys, n); }
