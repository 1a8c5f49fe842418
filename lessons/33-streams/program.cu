// Doubles eight values as two chunks, each in a stream of its own.
#include <cstdio>
#include <cuda_runtime.h>

constexpr int CHUNKS = 2, CHUNK = 4, N = CHUNKS * CHUNK;
constexpr size_t BYTES = CHUNK * sizeof(int);

__global__ void twice(int *values) { values[threadIdx.x] *= 2; }

int main() {
    int *host, *chunks[CHUNKS];
    cudaStream_t streams[CHUNKS];
    cudaMallocHost(&host, N * sizeof(int));
    for (int i = 0; i < N; i++) host[i] = i + 1;
    for (int k = 0; k < CHUNKS; k++) {
        cudaMalloc(&chunks[k], BYTES);
        cudaStreamCreate(&streams[k]);
    }

    for (int k = 0; k < CHUNKS; k++) {
        int *part = host + k * CHUNK, *chunk = chunks[k];
        cudaMemcpyAsync(chunk, part, BYTES, cudaMemcpyHostToDevice, streams[k]);
        twice<<<1, CHUNK, 0, streams[k]>>>(chunk);
        cudaMemcpyAsync(part, chunk, BYTES, cudaMemcpyDeviceToHost, streams[k]);
    }
    for (int k = 0; k < CHUNKS; k++) cudaStreamSynchronize(streams[k]);

    for (int i = 0; i < N; i++) printf("%d ", host[i]);
    printf("\n");
    for (int k = 0; k < CHUNKS; k++) {
        cudaStreamDestroy(streams[k]);
        cudaFree(chunks[k]);
    }
    cudaFreeHost(host);
    return 0;
}
