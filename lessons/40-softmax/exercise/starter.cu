#include <cuda_runtime.h>

// TODO: a warp for each row, and no overflow.
__global__ void softmax(const float *in, float *out, int width) {
    int start = blockIdx.x * width;
    float sum = 0;
    for (int j = 0; j < width; j++) sum += expf(in[start + j]);
    for (int j = 0; j < width; j++) out[start + j] = expf(in[start + j]) / sum;
}

void solve(const float *in, float *out, int rows, int width) {
    // TODO: launch those warps.
    softmax<<<rows, 1>>>(in, out, width);
}
