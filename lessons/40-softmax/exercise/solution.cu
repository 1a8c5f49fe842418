#include <cuda_runtime.h>

__global__ void softmax(const float *in, float *out, int width) {
    int start = blockIdx.x * width, lane = threadIdx.x;
    float largest = -INFINITY;
    for (int j = lane; j < width; j += 32) largest = fmaxf(largest, in[start + j]);
    for (int offset = 16; offset > 0; offset /= 2)
        largest = fmaxf(largest, __shfl_xor_sync(0xffffffff, largest, offset));

    float sum = 0;
    for (int j = lane; j < width; j += 32) sum += expf(in[start + j] - largest);
    for (int offset = 16; offset > 0; offset /= 2) sum += __shfl_xor_sync(0xffffffff, sum, offset);

    for (int j = lane; j < width; j += 32) out[start + j] = expf(in[start + j] - largest) / sum;
}

void solve(const float *in, float *out, int rows, int width) {
    softmax<<<rows, 32>>>(in, out, width);
}
