#include <cuda_runtime.h>

constexpr int BLOCK = 64;
constexpr unsigned ALL_LANES = 0xffffffff;

__global__ void tally(const int *in, int *sum, int *negatives, int n) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    int value = i < n ? in[i] : 0;
    int count = __popcll(__ballot_sync(ALL_LANES, value < 0));
    for (int offset = warpSize / 2; offset > 0; offset /= 2)
        value += __shfl_down_sync(ALL_LANES, value, offset);
    if (threadIdx.x % warpSize == 0) {
        atomicAdd(sum, value);
        atomicAdd(negatives, count);
    }
}

void solve(const int *in, int *sum, int *negatives, int n) {
    tally<<<(n + BLOCK - 1) / BLOCK, BLOCK>>>(in, sum, negatives, n);
}
