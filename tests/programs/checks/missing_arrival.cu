// A barrier that expects more arrivals than it gets, under either way of waiting.
// run: -DNAMED=0
// run: -DNAMED=1
#include <cuda_awbarrier_primitives.h>

__global__ void short_of_one() {
    __shared__ __mbarrier_t barrier;
    if (threadIdx.x == 0) __mbarrier_init(&barrier, blockDim.x + 1);
    __syncthreads();
    __mbarrier_token_t token = __mbarrier_arrive(&barrier);
    // clang-format off
    if (NAMED) asm volatile("bar.sync 1, 96;"); else while (!__mbarrier_test_wait(&barrier, token)) {} // error: deadlock
    // clang-format on
}

int main() {
    short_of_one<<<2, 64>>>();
    return cudaDeviceSynchronize() == cudaSuccess;
}
