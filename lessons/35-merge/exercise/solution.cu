#include <cuda_runtime.h>

constexpr int BLOCK = 128;

__device__ int count_below(const int *list, int length, int value) {
    int low = 0, high = length;
    while (low < high) {
        int middle = (low + high) / 2;
        if (list[middle] < value)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

__global__ void merge(const int *a, const int *b, int *out, int m, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, j = i - m;
    if (i < m)
        out[i + count_below(b, n, a[i])] = a[i];
    else if (j < n)
        out[j + count_below(a, m, b[j] + 1)] = b[j];
}

void solve(const int *a, const int *b, int *out, int m, int n) {
    merge<<<(m + n + BLOCK - 1) / BLOCK, BLOCK>>>(a, b, out, m, n);
}
