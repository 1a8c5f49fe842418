// Groups whose kind is known only at run time, a shared copy, and a barrier across the grid.
// schedules: all
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cstdio>
namespace cg = cooperative_groups;

__device__ int sum(cg::thread_group group, int *scratch, int value) {
    int rank = group.thread_rank();
    for (int half = group.size() / 2; half > 0; half /= 2) {
        scratch[rank] = value;
        group.sync();
        if (rank < half) value += scratch[rank + half];
        group.sync();
    }
    return value;
}

__global__ void total(int *data, int *out) {
    __shared__ int tile[64], scratch[64];
    cg::grid_group grid = cg::this_grid();
    cg::thread_block block = cg::this_thread_block();
    data[grid.thread_rank()] = grid.thread_rank();
    grid.sync();
    cg::memcpy_async(block, tile, data + (2 - grid.block_rank()) * 64, sizeof tile);
    cg::wait(block);

    int t = block.thread_rank(), whole = sum(block, scratch, tile[63 - t]);
    cg::invoke_one(block, [&] { out[grid.block_rank()] = whole; });
    cg::thread_group sixteen = cg::tiled_partition(block, 16);
    int part = sum(sixteen, scratch + t / 16 * 16, tile[t]);
    if (sixteen.thread_rank() == 0) atomicMax(out + 3, part);
    if (t % 3 == 0) {
        cg::coalesced_group active = cg::coalesced_threads();
        if (active.thread_rank() == 0) atomicAdd(out + 4, active.size());
    }
}

int main() {
    int *data, *out;
    cudaMalloc(&data, 192 * sizeof(int));
    cudaMallocManaged(&out, 5 * sizeof(int));
    out[3] = out[4] = 0;
    void *arguments[] = {&data, &out};
    cudaLaunchCooperativeKernel((void *)total, 3, dim3(16, 4), arguments);
    cudaDeviceSynchronize();
    printf("%d %d %d %d %d\n", out[0], out[1], out[2], out[3], out[4]);
    // output: 10208 6112 2016 2936 66
}
