#include "shared.cuh"

__device__ int counter = 10;
static __device__ int hidden = 100;

__device__ int twice(int value) { return 2 * value; }
__global__ void exported() { printf("exported %d\n", counter); }
static __global__ void same_name() { printf("second %d %d\n", hidden, counter++); }

void launch_other() {
    int value = 200;
    cudaMemcpyToSymbol(hidden, &value, sizeof value);
    same_name<<<1, 1>>>();
    in_both<4><<<1, 1>>>();
}
