// The same four kinds of work, shared out by warp and by thread.
#include <cstdio>
#include <cuda_runtime.h>

constexpr int BLOCKS = 132, BLOCK = 128, ROUNDS = 1000;

// `group` neighbouring threads take the same branch.
__global__ void work(float *out, int group) {
    int i = blockIdx.x * BLOCK + threadIdx.x, kind = i / group % 4;
    float x = i;
    if (kind == 0)
        for (int round = 0; round < ROUNDS; round++) x = x * 0.5f * x + 1;
    else if (kind == 1)
        for (int round = 0; round < ROUNDS; round++) x = (x + 1) * 0.25f;
    else if (kind == 2)
        for (int round = 0; round < ROUNDS; round++) x = (x - 3) * x;
    else
        for (int round = 0; round < ROUNDS; round++) x = (x + x) * 0.3f + 2;
    out[i] = x;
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
    float *out;
    cudaMalloc(&out, BLOCKS * BLOCK * sizeof(float));
    report("by-warp", [&] { work<<<BLOCKS, BLOCK>>>(out, 32); });
    report("by-thread", [&] { work<<<BLOCKS, BLOCK>>>(out, 1); });
    cudaFree(out);
}
