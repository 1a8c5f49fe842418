// Debian's libcu++ needs our help with this header.
#include <cstdio>
#include <cuda/std/complex>
#include <cuda_fp16.h>

__global__ void divide() {
    cuda::std::complex<float> z(1, 2), w = z * z / cuda::std::complex<float>(0, 1);
    printf("%g %g %g\n", w.real(), w.imag(), norm(w)); // output: 4 3 25
    // That of CCCL 3 copies a volatile half.
    volatile __half stored = __half(1.5f);
    __half copy = stored;
    printf("%g\n", (float)copy); // output: 1.5
}

int main() {
    divide<<<1, 1>>>();
    cudaDeviceSynchronize();
}
