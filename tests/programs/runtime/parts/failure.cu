// What calls return after a kernel has failed in the way that the argument names.
// failure.out is what an H100 printed, with CUDA 13.0, for null, misaligned, trap and assert.
#include <assert.h>
#include <stdio.h>
#include <string.h>

#define SHOW(...) printf("%s: %s\n", #__VA_ARGS__, cudaGetErrorName(__VA_ARGS__))

__global__ void fail(char how, char *memory, int *null) {
    printf("before\n");
    if (how == 'n') *null = 1;
    if (how == 'm') *(int *)(memory + 1) = 1;
    if (how == 't') __trap();
    assert(how != 'a');
}

__global__ void nothing() {}

int main(int, char **arguments) {
    char *memory, *more, byte;
    int count;
    cudaStream_t stream;
    cudaMalloc(&memory, 64);
    fail<<<1, 1>>>(arguments[1][0], memory, 0);
    SHOW(cudaDeviceSynchronize());
    if (strcmp(arguments[1], "null")) return 0;
    SHOW(cudaPeekAtLastError());
    SHOW(cudaGetLastError());
    SHOW(cudaGetLastError());
    SHOW(cudaMalloc(&more, 64));
    SHOW(cudaGetLastError());
    SHOW(cudaMemcpy(&byte, memory, 1, cudaMemcpyDeviceToHost));
    SHOW(cudaStreamCreate(&stream));
    SHOW(cudaGetLastError());
    nothing<<<1, 1>>>();
    SHOW(cudaGetLastError());
    SHOW(cudaGetDeviceCount(&count));
    SHOW(cudaSetDevice(0));
    SHOW(cudaFree(memory));
    SHOW(cudaFree(0));
    SHOW(cudaDeviceReset());
    SHOW(cudaGetLastError());
    SHOW(cudaMalloc(&more, 64));
}
