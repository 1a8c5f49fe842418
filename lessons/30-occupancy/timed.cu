// One grid-stride loop over the same values, with more and more warps to share it.
#include <cstdio>
#include <cuda_runtime.h>

constexpr int N = 1 << 20;

__global__ void add_one(int *values) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < N; i += gridDim.x * blockDim.x)
        values[i] += 1;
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
    int *values;
    cudaMalloc(&values, N * sizeof(int));
    cudaMemset(values, 0, N * sizeof(int));
    report("one-warp", [&] { add_one<<<132, 32>>>(values); });
    report("four-warps", [&] { add_one<<<132, 128>>>(values); });
    report("full", [&] { add_one<<<264, 1024>>>(values); });
    cudaFree(values);
}
