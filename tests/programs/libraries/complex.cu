// Debian's libcu++ needs our help with this header.
#include <cstdio>
#include <cuda/std/complex>

__global__ void divide() {
    cuda::std::complex<float> z(1, 2), w = z * z / cuda::std::complex<float>(0, 1);
    printf("%g %g %g\n", w.real(), w.imag(), norm(w)); // output: 4 3 25
}

int main() {
    divide<<<1, 1>>>();
    cudaDeviceSynchronize();
}
