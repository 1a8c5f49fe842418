// One product on the tensor core.
#include <mma.h>
using namespace nvcuda;

__global__ void multiply(const half *in, float *out) {
    wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> a;
    wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::col_major> b;
    wmma::fragment<wmma::accumulator, 16, 16, 16, float> sum;
    wmma::load_matrix_sync(a, in, 16);
    wmma::fill_fragment(b, 1);
    wmma::fill_fragment(sum, 0);
    wmma::mma_sync(sum, a, b, sum);
    wmma::store_matrix_sync(out, sum, 16, wmma::mem_row_major);
}

int main() {
    half *in;
    float *out;
    cudaMallocManaged(&in, 256 * sizeof *in);
    cudaMallocManaged(&out, 256 * sizeof *out);
    for (int i = 0; i < 256; i++) in[i] = i / 16;
    multiply<<<1, 32>>>(in, out);
    cudaDeviceSynchronize();
}
