#include <cuda_runtime.h>

constexpr int BLOCK = 128;

__global__ void rank_values(const int *in, int *ranks, int n) {
    int t = threadIdx.x;
    // TODO: read from a shared tile.
    if (t >= n) return;
    int smaller = 0;
    for (int j = 0; j < n; j++) smaller += in[j] < in[t];
    ranks[t] = smaller;
}

void solve(const int *in, int *ranks, int n) { rank_values<<<1, BLOCK>>>(in, ranks, n); }
