// Doubles 65,536 values with one thread, and then with a thread for each.
#include <cstdio>
#include <cuda_runtime.h>

constexpr int N = 65536;

__global__ void one_thread(float *values) {
    for (int i = 0; i < N; i++) values[i] *= 2;
}

__global__ void many_threads(float *values) { values[blockIdx.x * 256 + threadIdx.x] *= 2; }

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
    float *values;
    cudaMalloc(&values, N * sizeof(float));
    cudaMemset(values, 0, N * sizeof(float));
    report("one", [&] { one_thread<<<1, 1>>>(values); });
    report("many", [&] { many_threads<<<N / 256, 256>>>(values); });
    cudaFree(values);
}
