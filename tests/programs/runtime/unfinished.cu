// Work that a GPU has not finished when the call returns, and calls that do not wait for it.
// output: cudaErrorNotReady cudaSuccess
// output: cudaErrorMissingConfiguration
// stderr: call cudaEventSynchronize on the second event
#include <stdio.h>
#include <stdlib.h>

constexpr int LONG = 1 << 16, SHORT = 1 << 10;

__global__ void mark(int *cell) { *cell = 1; }
__global__ void set(int *cell) { *cell = 2; } // error: unsynchronized-host-access
__global__ void peek(const char *bytes, int *out) { *out = bytes[0]; } // error: race

static void timing(int *cell) {
    cudaEvent_t start, stop;
    float time;
    cudaEventCreate(&start);
    cudaEventCreate(&stop);
    cudaEventRecord(start);
    mark<<<1, 1>>>(cell);
    cudaEventRecord(stop);
    cudaError_t first = cudaStreamQuery(0);
    cudaEventElapsedTime(&time, start, stop); // error: api-error cudaErrorNotReady
    cudaEventSynchronize(stop);
    printf("%s %s\n", cudaGetErrorName(first),
           cudaGetErrorName(cudaEventElapsedTime(&time, start, stop)));
}

static void overtaking(int *cell) {
    char *bytes, *host = (char *)calloc(LONG, 1);
    cudaStream_t apart;
    cudaStreamCreateWithFlags(&apart, cudaStreamNonBlocking);
    cudaMalloc(&bytes, LONG);
    cudaMemset(bytes, 0, SHORT);
    cudaMemcpy(bytes, host, SHORT, cudaMemcpyHostToDevice);
    peek<<<1, 1, 0, apart>>>(bytes, cell);
    cudaDeviceSynchronize();
    cudaMemcpy(bytes, host, LONG, cudaMemcpyHostToDevice); // error: race
    peek<<<1, 1, 0, apart>>>(bytes, cell);
    cudaDeviceSynchronize();
    cudaMemset(bytes, 0, LONG); // error: race
    peek<<<1, 1, 0, apart>>>(bytes, cell);
    cudaDeviceSynchronize();
}

int main() {
    int *cell;
    cudaMallocManaged(&cell, sizeof *cell);
    void (*kernel)(int *) = mark;
    kernel(cell); // error: api-error called like a function
    cudaError_t missing = cudaGetLastError();
    timing(cell);
    printf("%s\n", cudaGetErrorName(missing));
    overtaking(cell);

    cudaStream_t other;
    cudaStreamCreate(&other);
    set<<<1, 1>>>(cell);
    cudaStreamSynchronize(other);
    return *cell != 2;
}
