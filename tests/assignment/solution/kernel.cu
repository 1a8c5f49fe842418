#include "smooth.h"

__global__ void mean_of_two(const float *in, float *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = (in[i] + in[min(i + 1, n - 1)]) / 2;
}

void smooth(const float *in, float *out, int n) { mean_of_two<<<(n + 3) / 4, 4>>>(in, out, n); }
