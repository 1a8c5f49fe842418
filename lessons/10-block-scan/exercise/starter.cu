#include <cuda_runtime.h>

constexpr int BLOCK = 256;

__global__ void exclusive_scan(const int *in, int *out, int n) {
    __shared__ int tile[BLOCK];
    int t = threadIdx.x;
    tile[t] = t < n ? in[t] : 0;
    __syncthreads();

    // TODO: scan the tile, and store the sum of the values before this thread's.
    if (t < n) out[t] = tile[t];
}

void solve(const int *in, int *out, int n) { exclusive_scan<<<1, BLOCK>>>(in, out, n); }
