// Merges two sorted lists: each value finds its own place.
#include <cstdio>
#include <cuda_runtime.h>

constexpr int N = 4;

// How many of a sorted list's values are smaller than this one.
__device__ int count_below(const int *list, int value) {
    int low = 0, high = N;
    while (low < high) {
        int middle = (low + high) / 2;
        if (list[middle] < value)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

__global__ void merge(const int *a, const int *b, int *out) {
    int t = threadIdx.x;
    int a_place = t + count_below(b, a[t]);
    int b_place = t + count_below(a, b[t] + 1);
    out[a_place] = a[t];
    out[b_place] = b[t];
}

int main() {
    int first[N] = {1, 4, 7, 9}, second[N] = {2, 4, 5, 8}, merged[2 * N];
    int *a, *b, *out;
    cudaMalloc(&a, sizeof first);
    cudaMalloc(&b, sizeof second);
    cudaMalloc(&out, sizeof merged);
    cudaMemcpy(a, first, sizeof first, cudaMemcpyHostToDevice);
    cudaMemcpy(b, second, sizeof second, cudaMemcpyHostToDevice);

    merge<<<1, N>>>(a, b, out);

    cudaMemcpy(merged, out, sizeof merged, cudaMemcpyDeviceToHost);
    for (int i = 0; i < 2 * N; i++) printf("%d ", merged[i]);
    printf("\n");
    cudaFree(a);
    cudaFree(b);
    cudaFree(out);
    return 0;
}
