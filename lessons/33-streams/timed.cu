// Copies values in, doubles them and copies them out: all at once, and as eight chunks in streams.
#include <cstdio>
#include <cuda_runtime.h>

constexpr int N = 1 << 21, CHUNKS = 8;

__global__ void twice(float *values) { values[blockIdx.x * 256 + threadIdx.x] *= 2; }

void send(float *host, float *device, int n, cudaStream_t stream) {
    cudaMemcpyAsync(device, host, n * sizeof(float), cudaMemcpyHostToDevice, stream);
    twice<<<n / 256, 256, 0, stream>>>(device);
    cudaMemcpyAsync(host, device, n * sizeof(float), cudaMemcpyDeviceToHost, stream);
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
    float *host, *device;
    cudaMallocHost(&host, N * sizeof(float));
    cudaMalloc(&device, N * sizeof(float));
    memset(host, 0, N * sizeof(float));
    cudaStream_t streams[CHUNKS];
    for (int k = 0; k < CHUNKS; k++) cudaStreamCreate(&streams[k]);

    // The events are in the default stream, which waits for these streams, as they do for it.
    report("whole", [&] { send(host, device, N, streams[0]); });
    report("chunks", [&] {
        constexpr int n = N / CHUNKS;
        for (int k = 0; k < CHUNKS; k++) send(host + k * n, device + k * n, n, streams[k]);
    });
    cudaFreeHost(host);
    cudaFree(device);
}
