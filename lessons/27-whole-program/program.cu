// Celsius to Fahrenheit: allocate, copy in, launch, copy out and free, with every call checked.
#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>

constexpr int N = 4;

#define CHECK(call) check(call, __LINE__)
void check(cudaError_t error, int line) {
    if (error == cudaSuccess) return;
    printf("line %d: %s\n", line, cudaGetErrorString(error));
    exit(1);
}

__global__ void convert(const float *celsius, float *fahrenheit) {
    int i = threadIdx.x;
    fahrenheit[i] = celsius[i] * 9 / 5 + 32;
}

int main() {
    float readings[N] = {10, 20, 30, 40}, results[N];
    size_t bytes = N * sizeof(float);
    float *celsius, *fahrenheit;
    CHECK(cudaMalloc(&celsius, bytes));
    CHECK(cudaMalloc(&fahrenheit, bytes));
    CHECK(cudaMemcpy(celsius, readings, bytes, cudaMemcpyHostToDevice));

    convert<<<1, N>>>(celsius, fahrenheit);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpy(results, fahrenheit, bytes, cudaMemcpyDeviceToHost));

    for (int i = 0; i < N; i++) printf("%g C is %g F\n", readings[i], results[i]);
    CHECK(cudaFree(celsius));
    CHECK(cudaFree(fahrenheit));
    return 0;
}
