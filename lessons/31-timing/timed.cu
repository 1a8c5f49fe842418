// Times one kernel at three sizes, and the copy that brings its input to the device.
#include <cstdio>
#include <cuda_runtime.h>

constexpr int N = 1 << 22;

__global__ void scale(const float *in, float *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = 2 * in[i];
}

// Runs `work` once to warm up, and prints how many microseconds a second run takes.
template <typename Work> void report(const char *name, Work work) {
    cudaEvent_t start, stop;
    cudaEventCreate(&start);
    cudaEventCreate(&stop);
    work();
    cudaEventRecord(start);
    work();
    cudaEventRecord(stop);
    cudaEventSynchronize(stop);
    float milliseconds;
    cudaEventElapsedTime(&milliseconds, start, stop);
    printf("%s: %.1f us\n", name, 1000 * milliseconds);
}

int main() {
    float *host = (float *)calloc(N, sizeof(float)), *in, *out;
    cudaMalloc(&in, N * sizeof(float));
    cudaMalloc(&out, N * sizeof(float));
    report("copy", [&] { cudaMemcpy(in, host, N * sizeof(float), cudaMemcpyHostToDevice); });
    report("tiny", [&] { scale<<<1, 256>>>(in, out, 256); });
    report("small", [&] { scale<<<100, 256>>>(in, out, 25600); });
    report("large", [&] { scale<<<N / 256, 256>>>(in, out, N); });
    cudaFree(in);
    cudaFree(out);
    free(host);
}
