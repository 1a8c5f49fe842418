// Times a kernel between two events.
#include <cstdio>
#include <cuda_runtime.h>

constexpr int N = 256, BLOCK = 128;

__global__ void scale(const float *in, float *out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = 2 * in[i];
}

int main() {
    float *in, *out;
    cudaMallocManaged(&in, N * sizeof(float));
    cudaMallocManaged(&out, N * sizeof(float));
    for (int i = 0; i < N; i++) in[i] = i;

    cudaEvent_t start, stop;
    cudaEventCreate(&start);
    cudaEventCreate(&stop);
    float milliseconds;

    cudaEventRecord(start);
    scale<<<N / BLOCK, BLOCK>>>(in, out);
    cudaEventRecord(stop);
    cudaEventSynchronize(stop);
    cudaEventElapsedTime(&milliseconds, start, stop);

    double bytes = 2.0 * N * sizeof(float);
    printf("%.1f us, %.2f GB/s\n", 1000 * milliseconds, bytes / milliseconds / 1e6);

    cudaEventDestroy(start);
    cudaEventDestroy(stop);
    cudaFree(in);
    cudaFree(out);
    return 0;
}
