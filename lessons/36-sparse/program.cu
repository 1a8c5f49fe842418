// A sparse matrix times a vector: with a thread for each row, and with a warp for each.
#include <cstdio>
#include <cuda_runtime.h>

constexpr int ROWS = 4;

__global__ void by_thread(const int *starts, const int *columns, const int *values, const int *x,
                          int *y) {
    int row = threadIdx.x, sum = 0;
    for (int k = starts[row]; k < starts[row + 1]; k++) {
        sum += values[k] * x[columns[k]];
    }
    y[row] = sum;
}

__global__ void by_warp(const int *starts, const int *columns, const int *values, const int *x,
                        int *y) {
    int row = blockIdx.x, lane = threadIdx.x, sum = 0;
    for (int k = starts[row] + lane; k < starts[row + 1]; k += 32) {
        sum += values[k] * x[columns[k]];
    }
    for (int offset = 16; offset > 0; offset /= 2) {
        sum += __shfl_down_sync(0xffffffff, sum, offset);
    }
    if (lane == 0) y[row] = sum;
}

int *on_device(const int *host, size_t bytes) {
    int *copy;
    cudaMalloc(&copy, bytes);
    cudaMemcpy(copy, host, bytes, cudaMemcpyHostToDevice);
    return copy;
}

int main() {
    int row_starts[] = {0, 2, 2, 6, 7}, entry_columns[] = {0, 2, 0, 1, 2, 3, 3};
    int entries[] = {1, 2, 3, 4, 5, 6, 7}, vector[] = {1, 10, 100, 1000};
    int *starts = on_device(row_starts, sizeof row_starts);
    int *columns = on_device(entry_columns, sizeof entry_columns);
    int *values = on_device(entries, sizeof entries), *x = on_device(vector, sizeof vector);
    int *first, *second;
    cudaMallocManaged(&first, ROWS * sizeof(int));
    cudaMallocManaged(&second, ROWS * sizeof(int));

    by_thread<<<1, ROWS>>>(starts, columns, values, x, first);
    by_warp<<<ROWS, 32>>>(starts, columns, values, x, second);
    cudaDeviceSynchronize();

    for (int row = 0; row < ROWS; row++) printf("row %d: %d, %d\n", row, first[row], second[row]);
    cudaFree(starts);
    cudaFree(columns);
    cudaFree(values);
    cudaFree(x);
    cudaFree(first);
    cudaFree(second);
    return 0;
}
