#include <cuda_runtime.h>

__global__ void add_index(const int *in, int *out) {
    int i = threadIdx.x;
    out[i] = in[i] + i;
}

void solve(const int *in, int *out, int n) { add_index<<<1, n>>>(in, out); }
