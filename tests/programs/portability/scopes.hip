// Each way of naming a scope reaches the race check: the block's does not cover another block.
#include <cuda/atomic>
#include <hip/hip_runtime.h>

__global__ void narrow(int *c) {
    atomicAdd_block(c, 1);                                                            // error: race
    __hip_atomic_fetch_add(c + 1, 1, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_WORKGROUP); // error: race
    __maca_atomic_fetch_add(c + 2, 1, __ATOMIC_RELAXED, memory_scope_block);          // error: race
    cuda::atomic_ref<int, cuda::thread_scope_block>(c[3]).fetch_add(1);               // error: race
    asm volatile("red.cta.add.u32 [%0+16], 1;" ::"l"(c));                             // error: race
}

__global__ void wide(int *c) {
    atomicAdd(c, 1);
    __hip_atomic_fetch_add(c + 1, 1, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
    __maca_atomic_fetch_add(c + 2, 1, __ATOMIC_RELAXED, memory_scope_device);
    cuda::atomic_ref<int, cuda::thread_scope_device>(c[3]).fetch_add(1);
    asm volatile("red.add.u32 [%0+16], 1;" ::"l"(c)); // warning: portability PTX
}

int main() {
    int *counters;
    hipMalloc(&counters, 5 * sizeof(int));
    hipMemset(counters, 0, 5 * sizeof(int));
    wide<<<2, 1>>>(counters);
    narrow<<<2, 1>>>(counters);
    return hipDeviceSynchronize();
}
