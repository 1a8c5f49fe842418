#include <cuda_runtime.h>

constexpr int BLOCK = 128;

__global__ void scale_add(const float *x, const float *y, float *out, int n) {
    // TODO: an index over the whole grid, and a guard.
    int i = threadIdx.x;
    out[i] = 2 * x[i] + y[i];
}

void solve(const float *x, const float *y, float *out, int n) {
    // TODO: as many blocks as n needs.
    scale_add<<<1, BLOCK>>>(x, y, out, n);
}
