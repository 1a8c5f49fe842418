// Three kinds of cell: fixed by the program, decided by timing, and never written.
#include <cstdio>
#include <cuda_runtime.h>

constexpr int BLOCK = 4;
constexpr int BLOCKS = 8;

__global__ void tree_sum(const float *in, float *sum) {
    __shared__ float tile[BLOCK + 1];
    int t = threadIdx.x;
    tile[t] = in[t];
    for (int stride = BLOCK / 2; stride > 0; stride /= 2) {
        __syncthreads();
        if (t < stride) tile[t] += tile[t + stride];
    }
    if (t == 0) *sum = tile[0];
}

__global__ void line_up(int *count, int *places) {
    int place = atomicAdd(count, 1);
    places[blockIdx.x] = place;
}

int main() {
    float *in, *sum;
    int *count, *places;
    cudaMallocManaged(&in, BLOCK * sizeof(float));
    cudaMallocManaged(&sum, sizeof(float));
    cudaMallocManaged(&count, sizeof(int));
    cudaMallocManaged(&places, BLOCKS * sizeof(int));
    in[0] = 1e8f, in[1] = 1, in[2] = -1e8f, in[3] = 1;
    *count = 0;

    tree_sum<<<1, BLOCK>>>(in, sum);
    line_up<<<BLOCKS, 1>>>(count, places);
    cudaDeviceSynchronize();

    float loop_sum = 0;
    for (int i = 0; i < BLOCK; i++) loop_sum += in[i];
    printf("tree: %g, loop: %g\n", *sum, loop_sum);

    // The order is not ours to know, but every place must be taken.
    unsigned taken = 0;
    for (int i = 0; i < BLOCKS; i++) taken |= 1u << places[i];
    printf("count: %d, places taken: %#x\n", *count, taken);

    cudaFree(in);
    cudaFree(sum);
    cudaFree(count);
    cudaFree(places);
    return 0;
}
