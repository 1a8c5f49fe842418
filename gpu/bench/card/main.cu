// make bench-card: the microbenchmarks behind every constant of the estimate (docs/estimate.md).
#include "arithmetic.cuh"
#include "host.cuh"
#include "memory.cuh"
#include "multiprocessor.cuh"

int main() {
    cudaDeviceProp device;
    must(cudaGetDeviceProperties(&device, 0));
    card.multiprocessors = device.multiProcessorCount;
    must(cudaMalloc(&card.memory, 2048 * MIB));
    must(cudaMemset(card.memory, 0, 2048 * MIB));
    constexpr long long CYCLES = 20000000;
    card.gigahertz = CYCLES / nanoseconds([] { wait_cycles<<<1, 1>>>(CYCLES); });
    printf("%s, %d multiprocessors at %.3f GHz\n", device.name, card.multiprocessors,
           card.gigahertz);
    measure_launches();
    measure_copies();
    measure_memory();
    measure_multiprocessor();
    measure_arithmetic();
}
