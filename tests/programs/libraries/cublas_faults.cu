// A library's call is checked as one operation.
// output: ...
#include <cstdio>
#include <cublas_v2.h>

__global__ void fill(float *cells) { cells[threadIdx.x] = 1; } // error: race

int main() {
    cublasHandle_t handle, never = nullptr;
    cublasCreate(&handle);
    float *a, *b, *c, one = 1, zero = 0, host[16];
    cudaMalloc(&a, sizeof host);
    cudaMalloc(&b, sizeof host);
    cudaMalloc(&c, sizeof host); // warning: uninitialized // error: out-of-bounds
    cudaMemset(a, 0, sizeof host);
    const cublasOperation_t n = CUBLAS_OP_N;
    cublasSscal(never, 4, &one, a, 1); // error: api-error CUBLAS_STATUS_NOT_INITIALIZED
    cublasSgemv(handle, n, 4, 2, &one, a, 2, a, 1, &zero, c, 1); // error: api-error INVALID_VALUE

    cublasSgemm(handle, n, n, 4, 4, 4, &one, a, 4, a, 4, &one, c, 4); // warning: uninitialized
    cudaMemcpy(host, c, sizeof host, cudaMemcpyDeviceToHost);         // warning: uninitialized
    printf("%g\n", host[5]);                                          // warning: uninitialized

    cudaStream_t stream;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    fill<<<1, 16, 0, stream>>>(b);       // error: race
    cublasScopy(handle, 16, b, 1, a, 1); // error: race cublasScopy
    cudaDeviceSynchronize();
    cublasSgemm(handle, n, n, 4, 4, 4, &one, a, 4, b, 4, &zero, c, 5); // error: out-of-bounds 4 x 4
}
