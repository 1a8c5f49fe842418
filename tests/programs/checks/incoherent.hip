// A flag works between the host and a running kernel only in coherent memory.
#include <hip/hip_runtime.h>

__global__ void answer(int *flag) {
    __hip_atomic_store(flag, 1, __ATOMIC_RELEASE, __HIP_MEMORY_SCOPE_SYSTEM);
}

int main() {
    int *coherent, *incoherent;
    hipHostMalloc(&coherent, sizeof(int), hipHostMallocCoherent);
    hipHostMalloc(&incoherent, sizeof(int), hipHostMallocNonCoherent);
    *coherent = *incoherent = 0;
    answer<<<1, 1>>>(coherent);
    while (!__atomic_load_n(coherent, __ATOMIC_ACQUIRE)) {}
    answer<<<1, 1>>>(incoherent);
    while (!__atomic_load_n(incoherent, __ATOMIC_ACQUIRE)) {} // error: race flag[0]
    return hipDeviceSynchronize(); // stderr: not coherent while a kernel runs
}
