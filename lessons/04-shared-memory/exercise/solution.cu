#include <cuda_runtime.h>

constexpr int BLOCK = 128;

__global__ void rank_values(const int *in, int *ranks, int n) {
    __shared__ int tile[BLOCK];
    int t = threadIdx.x;
    if (t < n) tile[t] = in[t];
    __syncthreads();

    if (t < n) {
        int smaller = 0;
        for (int j = 0; j < n; j++) smaller += tile[j] < tile[t];
        ranks[t] = smaller;
    }
}

void solve(const int *in, int *ranks, int n) { rank_values<<<1, BLOCK>>>(in, ranks, n); }
