#include <cuda_runtime.h>

__global__ void spread(int *values, int n, int rounds) {
    __shared__ int tile[128];
    int t = threadIdx.x;
    int left = max(t - 1, 0), right = min(t + 1, n - 1);
    tile[t] = values[t];

    for (int round = 0; round < rounds; round++) {
        __syncthreads();
        int largest = max(tile[t], max(tile[left], tile[right]));
        __syncthreads();
        tile[t] = largest;
    }
    values[t] = tile[t];
}

void solve(int *values, int n, int rounds) { spread<<<1, n>>>(values, n, rounds); }
