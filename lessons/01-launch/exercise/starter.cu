#include <cuda_runtime.h>

__global__ void add_index(const int *in, int *out) {
    // TODO: each thread does one cell.
    out[0] = in[0];
}

void solve(const int *in, int *out, int n) {
    // TODO: launch enough threads.
    add_index<<<1, 1>>>(in, out);
}
