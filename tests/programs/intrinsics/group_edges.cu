// Cooperative groups at their edges, where an H100 gave these answers.
// output: valid 0, whole 0 of 1, split 1 of 2, sum 30, first 0
#include <cooperative_groups/reduce.h>

namespace cg = cooperative_groups;

__device__ int lowest = 9;

__global__ void edges(unsigned size) {
    auto warp = cg::tiled_partition<32>(cg::this_thread_block());
    auto whole = cg::binary_partition(warp, true);
    auto split = cg::labeled_partition(warp, threadIdx.x % 3 == 0);
    float term = threadIdx.x % 16 ? 1 : threadIdx.x ? -1e9f : 1e9f;
    float sum = cg::reduce(cg::coalesced_threads(), term, cg::plus<float>());
    cuda::atomic_ref<int, cuda::thread_scope_device> cell(lowest);
    int first = cg::exclusive_scan_update(warp, cell, 20, cg::less<int>());
    if (threadIdx.x == 0)
        printf("valid %d, whole %u of %u, split %u of %u, sum %g, first %d\n",
               cg::this_grid().is_valid(), whole.meta_group_rank(), whole.meta_group_size(),
               split.meta_group_rank(), split.meta_group_size(), sum, first);
    cg::tiled_partition(cg::this_thread_block(), size); // error: assert
}

int main() {
    edges<<<1, 32>>>(64);
    cudaDeviceSynchronize();
}
