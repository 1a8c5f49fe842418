// Each block leaves a part, and the last one to arrive adds the parts up.
#include <cstdio>
#include <cuda_runtime.h>

constexpr unsigned BLOCKS = 4;

// Returns how many blocks came before. The last one leaves the counter at 0 for the next launch.
__device__ unsigned arrive(unsigned *counter) {
    unsigned old;
#ifdef __CUDA_ARCH__
    asm volatile("atom.acq_rel.gpu.inc.u32 %0, [%1], %2;"
                 : "=r"(old)
                 : "l"(counter), "r"(BLOCKS - 1)
                 : "memory");
#else
    __threadfence();
    old = atomicInc(counter, BLOCKS - 1);
    __threadfence();
#endif
    return old;
}

__global__ void add_parts(int *parts, unsigned *counter, int *total, int scale) {
    parts[blockIdx.x] = scale * (blockIdx.x + 1);
    if (arrive(counter) == BLOCKS - 1) *total = parts[0] + parts[1] + parts[2] + parts[3];
}

int main() {
    int *parts, *total;
    unsigned *counter;
    cudaMallocManaged(&parts, BLOCKS * sizeof(int));
    cudaMallocManaged(&total, sizeof(int));
    cudaMallocManaged(&counter, sizeof(unsigned));
    *counter = 0;
    for (int i = 0; i < BLOCKS; i++) parts[i] = 0;

    add_parts<<<BLOCKS, 1>>>(parts, counter, total, 1);
    add_parts<<<BLOCKS, 1>>>(parts, counter, total, 100);
    cudaDeviceSynchronize();
    printf("total: %d\n", *total);

    cudaFree(parts);
    cudaFree(total);
    cudaFree(counter);
    return 0;
}
