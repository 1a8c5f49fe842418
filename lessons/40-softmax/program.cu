// Softmax and layer normalisation of three short rows, with a block of one small warp for each.
#include <cstdio>
#include <cuda_runtime.h>

constexpr int ROWS = 3, WIDTH = 4;
constexpr unsigned LANES = 0xf;

__device__ float row_sum(float value) {
    for (int offset = WIDTH / 2; offset > 0; offset /= 2) {
        value += __shfl_xor_sync(LANES, value, offset);
    }
    return value;
}

__device__ float row_max(float value) {
    for (int offset = WIDTH / 2; offset > 0; offset /= 2) {
        value = fmaxf(value, __shfl_xor_sync(LANES, value, offset));
    }
    return value;
}

__global__ void softmax(const float *in, float *out) {
    int i = blockIdx.x * WIDTH + threadIdx.x;
    float value = in[i];
    float largest = row_max(value);
    float weight = expf(value - largest);
    out[i] = weight / row_sum(weight);
}

__global__ void normalise(const float *in, float *out) {
    int i = blockIdx.x * WIDTH + threadIdx.x;
    float centred = in[i] - row_sum(in[i]) / WIDTH;
    float variance = row_sum(centred * centred) / WIDTH;
    out[i] = centred / sqrtf(variance + 1e-5f);
}

void print(const char *name, const float *rows) {
    cudaDeviceSynchronize();
    for (const float *row = rows; row < rows + ROWS * WIDTH; row += WIDTH)
        printf("%s: %.3f %.3f %.3f %.3f\n", name, row[0], row[1], row[2], row[3]);
}

int main() {
    float scores[ROWS * WIDTH] = {5, 5, 5, 5, 100, 101, 102, 103, 1, 1, 5, 5};
    float *in, *out;
    cudaMalloc(&in, sizeof scores);
    cudaMallocManaged(&out, sizeof scores);
    cudaMemcpy(in, scores, sizeof scores, cudaMemcpyHostToDevice);

    softmax<<<ROWS, WIDTH>>>(in, out);
    print("softmax", out);
    normalise<<<ROWS, WIDTH>>>(in, out);
    print("normalised", out);

    cudaFree(in);
    cudaFree(out);
    return 0;
}
