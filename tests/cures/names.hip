// A port that has missed a call. It has one case, and a file with headers of its own might define
// CUDA's names on purpose.
#include <hip/hip_runtime.h>

#define CASE(name, words_of_its_help) int main()

__global__ void nothing() {}

CASE(cuda_name, "write hip in place of cuda") {
    void *cell;
#if CURED
    hipMalloc(&cell, 4);
#else
    cudaMalloc(&cell, 4);
#endif
    nothing<<<1, 1>>>();
    return hipDeviceSynchronize();
}
