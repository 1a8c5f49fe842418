// Settings, attributes and flags that are out of range. The codes are those that an H100 gave.
#include <stdio.h>
#include <stdlib.h>

#define EXPECT(wanted, ...) expect(__LINE__, wanted, (__VA_ARGS__))
static void expect(int line, long wanted, long got) {
    if (got != wanted) printf("line %d: %ld, not %ld\n", line, got, wanted);
    cudaGetLastError();
}

__constant__ float weights[25];
__global__ void weigh(float *out) { *out = weights[0]; }
__global__ void greet() { printf("hello\n"); } // output: hello
__global__ void stop() { __trap(); }           // error: assert

static void limits() {
    size_t bytes;
    EXPECT(cudaErrorInvalidValue, cudaDeviceSetLimit(cudaLimitStackSize, 512 << 10));
    cudaDeviceSetLimit(cudaLimitStackSize, 2050);
    cudaDeviceGetLimit(&bytes, cudaLimitStackSize);
    EXPECT(2064, bytes);
    EXPECT(cudaSuccess, cudaDeviceSetLimit(cudaLimitPrintfFifoSize, 1 << 20));
    greet<<<1, 1>>>();
    cudaDeviceSynchronize();
    EXPECT(cudaErrorInvalidValue, cudaDeviceSetLimit(cudaLimitPrintfFifoSize, 2 << 20));
    EXPECT(cudaErrorInvalidValue, cudaSetDeviceFlags(3));
    EXPECT(cudaErrorInvalidValue, cudaDeviceSetCacheConfig((cudaFuncCache)4));
    EXPECT(cudaErrorPeerAccessUnsupported, cudaDeviceEnablePeerAccess(0, 0));
}

static void attributes() {
    cudaFuncAttributes facts;
    cudaFuncGetAttributes(&facts, weigh);
    EXPECT(sizeof weights, facts.constSizeBytes);
    int blocks;
    cudaFuncSetAttribute(weigh, cudaFuncAttributePreferredSharedMemoryCarveout, 25);
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, weigh, 64, 16 << 10);
    EXPECT(3, blocks);
}

static void memory() {
    char *managed, *host = (char *)calloc(8192, 1);
    cudaMallocManaged(&managed, 256);
    cudaMemLocation gpu = {cudaMemLocationTypeDevice, 0};
    EXPECT(cudaErrorInvalidValue, cudaStreamAttachMemAsync(0, managed));
    EXPECT(cudaErrorInvalidValue, cudaStreamAttachMemAsync(0, managed + 8, 8, cudaMemAttachHost));
    EXPECT(cudaErrorInvalidValue, cudaMemPrefetchAsync(managed, 256, gpu, 2));
    EXPECT(cudaErrorInvalidValue, cudaMemAdvise(managed, 256, (cudaMemoryAdvise)0, gpu));
    EXPECT(cudaErrorNotSupported, cudaFreeAsync(managed, 0));
    cudaHostRegister(host, 4096, 0);
    EXPECT(cudaErrorInvalidValue, cudaHostUnregister(host + 1));
    EXPECT(cudaErrorInvalidValue, cudaMemcpy(managed, host + 4000, 256, cudaMemcpyDefault));
    EXPECT(cudaSuccess, cudaMemcpyToSymbol(weights, host, 0, 4096));
}

int main() {
    limits();
    attributes();
    memory();
    stop<<<1, 1>>>();
    cudaDeviceSynchronize();
    cudaFuncAttributes facts;
    size_t bytes;
    EXPECT(cudaErrorLaunchFailure, cudaFuncGetAttributes(&facts, weigh));
    EXPECT(cudaErrorLaunchFailure, cudaDeviceGetLimit(&bytes, cudaLimitStackSize));
}
