#include <cuda_runtime.h>

constexpr int BLOCK = 256;

__global__ void exclusive_scan(const int *in, int *out, int n) {
    __shared__ int tile[BLOCK];
    int t = threadIdx.x;
    tile[t] = t < n ? in[t] : 0;
    __syncthreads();

    for (int offset = 1; offset < n; offset *= 2) {
        int left = t >= offset ? tile[t - offset] : 0;
        __syncthreads();
        tile[t] += left;
        __syncthreads();
    }
    if (t < n) out[t] = t > 0 ? tile[t - 1] : 0;
}

void solve(const int *in, int *out, int n) { exclusive_scan<<<1, BLOCK>>>(in, out, n); }
