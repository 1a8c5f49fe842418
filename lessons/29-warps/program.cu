// Three kernels whose threads do not all do the same thing.
#include <cstdio>
#include <cuda_runtime.h>

__global__ void by_thread(int *out) {
    int t = threadIdx.x;
    if (t % 2 == 0)
        out[t] = 100;
    else
        out[t] = 200;
}

__global__ void by_warp(int *out) {
    int t = threadIdx.x;
    if (t < 32)
        out[t] = 100;
    else
        out[t] = 200;
}

__global__ void uneven(int *out) {
    int t = threadIdx.x;
    out[t] = 0;
    int rounds = t == 5 ? 20 : 1;
    for (int round = 0; round < rounds; round++) out[t] += 1;
}

int main() {
    int *out;
    cudaMallocManaged(&out, 64 * sizeof(int));
    by_thread<<<1, 64>>>(out);
    by_warp<<<1, 64>>>(out);
    uneven<<<1, 32>>>(out);
    cudaDeviceSynchronize();
    printf("thread 4 went round %d time, and thread 5 %d times\n", out[4], out[5]);
    cudaFree(out);
    return 0;
}
