// With 64 lanes, a mask of a 32-bit type is copied into both halves, and a wider one is not.
// run: --warp-size 64
// schedules: all
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
namespace cg = cooperative_groups;

__global__ void masks(unsigned long long (*out)[64]) {
    int lane = threadIdx.x;
    out[0][lane] = __ballot_sync(0xffffffff, lane % 8 == 0);
    out[1][lane] = __ballot_sync(lane < 32 ? 0x00000000ffffffff : 0xffffffff00000000, 1);
    if (lane % 32 >= 8) out[2][lane] = __reduce_add_sync(~0xff, lane < 48);
    out[3][lane] = __shfl_xor_sync(-1, lane, 32);
    out[4][lane] = __shfl_sync(~0ull, lane, 33, 32);
    out[5][lane] = __match_any_sync(~0u, lane / 48);
    auto half = cg::tiled_partition<32>(cg::this_thread_block());
    out[6][lane] = half.ballot(lane % 32 < 4);
    out[7][lane] =
        cg::reduce(cg::tiled_partition<64>(cg::this_thread_block()), lane, cg::plus<int>());
    unsigned own_half;
    asm volatile("shfl.sync.idx.b32 %0, %1, 3, 31, -1;" : "=r"(own_half) : "r"(lane));
    out[8][lane] = own_half;
}

int main() {
    unsigned long long(*out)[64];
    cudaMallocManaged(&out, 9 * sizeof *out);
    masks<<<1, warpSize>>>(out);
    cudaDeviceSynchronize();
    for (int i = 0; i < 9; i++) printf("%llx %llx\n", out[i][9], out[i][63]);
}
// output: 101010101010101 101010101010101
// output: ffffffff ffffffff00000000
// output: 20 20
// output: 29 1f
// output: 1 21
// output: ffffffffffff ffff000000000000
// output: f f
// output: 7e0 7e0
// output: 3 23
