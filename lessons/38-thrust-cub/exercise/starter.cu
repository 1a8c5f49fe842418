#include <cub/block/block_scan.cuh>
#include <cuda_runtime.h>

constexpr int BLOCK = 128;

__global__ void squeeze(const int *in, int *out, int *count, int n) {
    using Scan = cub::BlockScan<int, BLOCK>;
    int t = threadIdx.x;
    // TODO: mark the values to keep, scan the marks, and store.
    if (t < n) out[t] = in[t];
    if (t == 0) *count = n;
}

void solve(const int *in, int *out, int *count, int n) { squeeze<<<1, BLOCK>>>(in, out, count, n); }
