// Mistakes that only some blocks make, and that need no checker to be seen.
#include "common.h"

#include <cassert>

__global__ void stray(int *cells, const int *freed, int count, int last) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, own[4] = {1, 2, 3, 4};
    int value = cells[i % 1000 == 777 ? count + i : i];
    __shared__ int tile[64];
    tile[blockIdx.x == 20 ? threadIdx.x + 64 : threadIdx.x] = value;
    if (blockIdx.x == 30) value += own[threadIdx.x % 5] + freed[0];
    if (blockIdx.x == 40 && threadIdx.x > 50) return;
    __syncthreads();
    cells[i] = value + 1;
    if (i == 3333) printf("before the end\n");
    assert(i != last);
}

int main() {
    const int count = 4096;
    int *cells = make<int>(count), *freed = make<int>(1);
    cudaFree(freed);
    stray<<<count / 64, 64>>>(cells, freed, count, -1);
    print_hash("cells", cells, count);
    stray<<<count / 64, 64>>>(cells, freed, count, 3333);
    puts(cudaGetErrorName(cudaDeviceSynchronize()));
}
