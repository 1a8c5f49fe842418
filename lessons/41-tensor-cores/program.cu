// One warp multiplies a 16 by 32 matrix by a 32 by 16 one, on a tensor core.
#include <cstdio>
#include <cuda_fp16.h>
#include <cuda_runtime.h>
#include <mma.h>

using namespace nvcuda;

constexpr int K = 32;

__global__ void multiply(const half *a, const half *b, float *c) {
    wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> from_a;
    wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major> from_b;
    wmma::fragment<wmma::accumulator, 16, 16, 16, float> sums;
    wmma::fill_fragment(sums, 0.0f);
    for (int k = 0; k < K; k += 16) {
        wmma::load_matrix_sync(from_a, &a[k], K);
        wmma::load_matrix_sync(from_b, &b[k * 16], 16);
        wmma::mma_sync(sums, from_a, from_b, sums);
    }
    wmma::store_matrix_sync(c, sums, 16, wmma::mem_row_major);
}

int main() {
    half count = __float2half(0);
    for (int i = 0; i < 3000; i++) count = __float2half(__half2float(count) + 1);
    printf("3000 ones in a half: %g\n", __half2float(count));

    half *a, *b;
    float *c;
    cudaMallocManaged(&a, 16 * K * sizeof(half));
    cudaMallocManaged(&b, K * 16 * sizeof(half));
    cudaMallocManaged(&c, 16 * 16 * sizeof(float));
    for (int i = 0; i < 16 * K; i++) {
        int row = i / K;
        a[i] = __float2half(row);
        b[i] = __float2half(1);
    }

    multiply<<<1, 32>>>(a, b, c);
    cudaDeviceSynchronize();

    printf("column 0:");
    for (int row = 0; row < 16; row++) printf(" %g", c[row * 16]);
    printf("\n");
    cudaFree(a);
    cudaFree(b);
    cudaFree(c);
    return 0;
}
