// Should reverse ten values, and has a bug that breaks a rule.
#include <cstdio>
#include <cuda_runtime.h>

__global__ void reverse(const int *in, int *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int from = n - i;
    if (i < n) out[i] = in[from];
}

int main() {
    constexpr int n = 10;
    int *in, *out;
    cudaMallocManaged(&in, n * sizeof(int));
    cudaMallocManaged(&out, n * sizeof(int));
    for (int i = 0; i < n; i++) in[i] = 10 + i;

    reverse<<<3, 4>>>(in, out, n);
    cudaDeviceSynchronize();

    printf("reversed:");
    for (int i = 0; i < n; i++) printf(" %d", out[i]);
    printf("\n");
    cudaFree(in);
    cudaFree(out);
    return 0;
}
