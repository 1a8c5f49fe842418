// Groups that update an atomic once for all their members, and a grid barrier that cannot work.
// output: 64 64 7
// stderr: cudaLaunchCooperativeKernel
#include <cooperative_groups/reduce.h>

namespace cg = cooperative_groups;
using Counter = cuda::atomic_ref<int, cuda::thread_scope_device>;

__global__ void claim(int *out, int *slots) {
    auto tile = cg::tiled_partition<16>(cg::this_thread_block());
    slots[cg::exclusive_scan_update(tile, Counter(out[0]), 1)] = 1;
    cg::reduce_update_async(tile, Counter(out[1]), 1, cg::plus<int>());
    int seven = cg::invoke_one_broadcast(tile, [] { return 7; });
    if (threadIdx.x < 16) cg::reduce_store_async(tile, out + 2, seven, cg::less<int>());
}

__global__ void meet() { cg::this_grid().sync(); } // error: assert

int main() {
    int *out, *slots;
    cudaMallocManaged(&out, 3 * sizeof *out);
    cudaMalloc(&slots, 64 * sizeof *slots);
    std::memset(out, 0, 3 * sizeof *out);
    cudaLaunchConfig_t config = {1, 64};
    cudaLaunchKernelEx(&config, claim, out, slots);
    cudaDeviceSynchronize();
    printf("%d %d %d\n", out[0], out[1], out[2]);
    meet<<<2, 1>>>();
}
