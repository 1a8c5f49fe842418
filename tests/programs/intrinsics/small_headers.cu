#include <cstdio>
#include <cuComplex.h>
#include <cuda/std/array>
#include <cuda/std/atomic>
#include <cuda/std/limits>
#include <cuda_fp16.h>
#include <cuda_pipeline.h>

__global__ void use(const int *in) {
    cuComplex z =
        cuCdivf(cuCmulf(make_cuComplex(1, 2), make_cuComplex(3, 4)), make_cuComplex(0, 5));
    printf("%g %g %g\n", cuCrealf(z), cuCimagf(z), cuCabs(make_cuDoubleComplex(3, -4)));
    // output: 2 1 5
    float2 sum = __half22float2(__hcmadd(half2(1, 2), half2(3, 4), half2(1, 1)));
    printf("%g %g %d\n", sum.x, sum.y, __half2char_rz(300));
    // output: -4 11 127

    __shared__ __align__(16) int staged[4];
    __pipeline_memcpy_async(staged, in, 8, 4);
    __pipeline_commit();
    unsigned rest = __cvta_generic_to_shared(staged + 2);
    asm volatile("cp.async.ca.shared.global [%0], [%1+8], 8; cp.async.wait_all;" ::"r"(rest),
                 "l"(in)
                 : "memory");
    __pipeline_wait_prior(0);
    cuda::std::array<int, 2> pair{staged[0], staged[1]};
    printf("%d %d %d %d\n", pair[0], pair[1], __vimax3_s32(staged[2], staged[3], 0),
           cuda::std::numeric_limits<short>::max());
    // output: 5 0 8 32767
}

int main() {
    int *in;
    cudaMallocManaged(&in, 4 * sizeof(int));
    for (int i = 0; i < 4; i++) in[i] = 5 + i;
    use<<<1, 1>>>(in);
    return cudaDeviceSynchronize();
}
