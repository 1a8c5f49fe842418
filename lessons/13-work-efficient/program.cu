// An exclusive scan in O(n) additions: sum up a tree, and then hand prefixes down it.
#include <cstdio>
#include <cuda_runtime.h>

constexpr int N = 8;

__global__ void scan(const float *in, float *out) {
    __shared__ float tile[N];
    int t = threadIdx.x;
    tile[t] = in[t];
    __syncthreads();

    for (int stride = 1; stride < N; stride *= 2) {
        int right = (t + 1) * 2 * stride - 1;
        if (right < N) tile[right] += tile[right - stride];
        __syncthreads();
    }

    if (t == 0) tile[N - 1] = 0;
    for (int stride = N / 2; stride > 0; stride /= 2) {
        int right = (t + 1) * 2 * stride - 1;
        if (right < N) {
            float left_sum = tile[right - stride];
            tile[right - stride] = tile[right];
            tile[right] += left_sum;
        }
        __syncthreads();
    }
    out[t] = tile[t];
}

int main() {
    float *in, *out;
    cudaMallocManaged(&in, N * sizeof(float));
    cudaMallocManaged(&out, N * sizeof(float));
    for (int i = 0; i < N; i++) in[i] = i + 1;

    scan<<<1, N>>>(in, out);
    cudaDeviceSynchronize();

    printf("scan:");
    for (int i = 0; i < N; i++) printf(" %g", out[i]);
    printf("\n");

    cudaFree(in);
    cudaFree(out);
    return 0;
}
