#include <cub/block/block_scan.cuh>
#include <cuda_runtime.h>

constexpr int BLOCK = 128;

__global__ void squeeze(const int *in, int *out, int *count, int n) {
    using Scan = cub::BlockScan<int, BLOCK>;
    __shared__ Scan::TempStorage room;
    int t = threadIdx.x;
    int keeps = t < n && (t == 0 || in[t] != in[t - 1]), place, total;
    Scan(room).ExclusiveSum(keeps, place, total);
    if (keeps) out[place] = in[t];
    if (t == 0) *count = total;
}

void solve(const int *in, int *out, int *count, int n) { squeeze<<<1, BLOCK>>>(in, out, count, n); }
