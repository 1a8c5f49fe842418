#include <cuda_fp16.h>
#include <cuda_runtime.h>
#include <mma.h>

using namespace nvcuda;

// TODO: a warp for each tile of c.
__global__ void multiply(const half *a, const half *b, float *c, int n, int k) {
    wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> from_a;
    wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major> from_b;
    wmma::fragment<wmma::accumulator, 16, 16, 16, float> sums;
    wmma::fill_fragment(sums, 0.0f);
    for (int start = 0; start < k; start += 16) {
        wmma::load_matrix_sync(from_a, &a[start], k);
        wmma::load_matrix_sync(from_b, &b[start * 16], 16);
        wmma::mma_sync(sums, from_a, from_b, sums);
    }
    wmma::store_matrix_sync(c, sums, 16, wmma::mem_row_major);
}

void product(const half *a, const half *b, float *c, int m, int n, int k) {
    // TODO: launch those warps.
    multiply<<<1, 32>>>(a, b, c, n, k);
}
