#include <climits>
#include <cuda_runtime.h>

constexpr int BLOCK = 64;

__global__ void start(int *largest, int *index) {
    *largest = INT_MIN;
    *index = 0; // TODO: is this the right start?
}

__global__ void find_largest(const int *in, int *largest, int n) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (i < n) atomicMax(largest, in[i]);
}

__global__ void find_index(const int *in, const int *largest, int *index, int n) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    // TODO: the result must not depend on who comes last.
    if (i < n && in[i] == *largest) atomicExch(index, i);
}

void solve(const int *in, int *index, int n) {
    int blocks = (n + BLOCK - 1) / BLOCK;
    int *largest;
    cudaMalloc(&largest, sizeof(int));
    start<<<1, 1>>>(largest, index);
    find_largest<<<blocks, BLOCK>>>(in, largest, n);
    find_index<<<blocks, BLOCK>>>(in, largest, index, n);
    cudaFree(largest);
}
