// Fills a matrix with each warp along a row, and then with each warp down a column.
#include <cstdio>
#include <cuda_runtime.h>

constexpr int SIDE = 2048;

__global__ void along_rows(int *matrix) {
    int row = blockIdx.y, column = blockIdx.x * blockDim.x + threadIdx.x;
    matrix[row * SIDE + column] = row;
}

__global__ void down_columns(int *matrix) {
    int row = blockIdx.x * blockDim.x + threadIdx.x, column = blockIdx.y;
    matrix[row * SIDE + column] = row;
}

// Runs `work` once to warm up, and prints how many microseconds a second run takes.
template <typename Work> void report(const char *name, Work work) {
    cudaEvent_t start, stop;
    cudaEventCreate(&start);
    cudaEventCreate(&stop);
    work();
    cudaEventRecord(start);
    work();
    cudaEventRecord(stop);
    cudaEventSynchronize(stop);
    float milliseconds;
    cudaEventElapsedTime(&milliseconds, start, stop);
    printf("%s: %.1f us\n", name, 1000 * milliseconds);
}

int main() {
    int *matrix;
    cudaMalloc(&matrix, SIDE * SIDE * sizeof(int));
    dim3 grid(SIDE / 512, SIDE);
    report("rows", [&] { along_rows<<<grid, 512>>>(matrix); });
    report("columns", [&] { down_columns<<<grid, 512>>>(matrix); });
    cudaFree(matrix);
}
