// Two rows of 32 values, a warp to a row: find each row's first value, and count its large ones.
#include <cstdio>
#include <cuda_runtime.h>

__global__ void rows(const int *in, int *first, int *large) {
    int t = threadIdx.x;
    unsigned mask = 0xffffffff;
    int head = __shfl_sync(mask, in[t], 0);
    int count = __popc(__ballot_sync(mask, in[t] >= 27));
    if (t % 32 == 31) {
        first[t / 32] = head;
        large[t / 32] = count;
    }
}

int main() {
    int *in, *first, *large;
    cudaMallocManaged(&in, 64 * sizeof(int));
    cudaMallocManaged(&first, 2 * sizeof(int));
    cudaMallocManaged(&large, 2 * sizeof(int));
    for (int i = 0; i < 64; i++) in[i] = i;

    rows<<<1, 64>>>(in, first, large);
    cudaDeviceSynchronize();
    printf("first: %d %d, large: %d %d\n", first[0], first[1], large[0], large[1]);

    cudaFree(in);
    cudaFree(first);
    cudaFree(large);
    return 0;
}
