// Doubles eight values with a loop in one thread, and then with a thread for each.
#include <cstdio>
#include <cuda_runtime.h>

__global__ void one_thread(int *values) {
    for (int i = 0; i < 8; i++) values[i] *= 2;
}

__global__ void many_threads(int *values) {
    int i = threadIdx.x;
    values[i] *= 2;
}

// The next two lessons explain the rest of this file.
int main() {
    int numbers[8] = {1, 2, 3, 4, 5, 6, 7, 8};
    int *values;
    cudaMalloc(&values, sizeof numbers);

    cudaMemcpy(values, numbers, sizeof numbers, cudaMemcpyHostToDevice);
    one_thread<<<1, 1>>>(values);

    cudaMemcpy(values, numbers, sizeof numbers, cudaMemcpyHostToDevice);
    many_threads<<<1, 8>>>(values);

    cudaMemcpy(numbers, values, sizeof numbers, cudaMemcpyDeviceToHost);
    for (int i = 0; i < 8; i++) printf("%d ", numbers[i]);
    printf("\n");
    cudaFree(values);
    return 0;
}
