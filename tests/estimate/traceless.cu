// Each kernel would show it if a rehearsal left anything behind: all of them change what they read.
#include <cstdio>

__device__ int tickets;

__global__ void change(int *cells, int *unwritten, char *bytes) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int local[40];
    for (int j = 0; j < 40; j++) local[j] = cells[i] + j;
    cells[i] = local[i % 40];
    bytes[i] += 1;
    atomicAdd(&tickets, 1);
    if (i == 0) printf("thread 0 ran\n");
    if (i == 70 && atomicExch(unwritten, 1) > 0) cells[i]++;
}

int main() {
    int *cells, *unwritten, sum = 0, taken;
    char *bytes;
    cudaMallocManaged(&cells, 512 * sizeof(int));
    cudaMallocManaged(&bytes, 512);
    cudaMalloc(&unwritten, sizeof(int));
    for (int i = 0; i < 512; i++) cells[i] = bytes[i] = 1;
    for (int i = 0; i < 3; i++) change<<<8, 64>>>(cells, unwritten, bytes);
    cudaMemcpyFromSymbol(&taken, tickets, sizeof taken);
    for (int i = 0; i < 512; i++) sum += cells[i] + bytes[i];
    printf("%d %d\n", sum, taken);
}
