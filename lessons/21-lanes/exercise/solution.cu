#include <cuda_runtime.h>

constexpr int ROW = 32;
constexpr unsigned ALL_LANES = 0xffffffff;

__global__ void by_row(const int *in, int *offsets, int *ranks) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int column = threadIdx.x % ROW;
    int value = in[i];
    offsets[i] = value - __shfl_sync(ALL_LANES, value, 0, ROW);

    int first_lane = threadIdx.x % warpSize - column;
    unsigned long long votes = __ballot_sync(ALL_LANES, value > 0);
    ranks[i] = __popc((votes >> first_lane) & ((1u << column) - 1));
}

void solve(const int *in, int *offsets, int *ranks, int rows) {
    by_row<<<rows / 2, 2 * ROW>>>(in, offsets, ranks);
}
