// Kokkos::abort and CCCL's assertions declare the GPU's own function and call it.
extern "C" __device__ void __assertfail(const void *message, const void *file, unsigned line,
                                        const void *function, size_t character_size);

__global__ void give_up() { __assertfail("too small", "", 0, "", 1); } // error: assert too small

int main() {
    give_up<<<1, 1>>>();
    cudaDeviceSynchronize();
}
