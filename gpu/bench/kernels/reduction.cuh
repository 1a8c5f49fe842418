// Sums. All but the last kernel leave one sum per tile, and are launched again on those.
#pragma once

#include "memory.cuh"
#include "warp.cuh"

// The lesson's kernel: a tree in shared memory, with a barrier at each level.
template <int THREADS>
__global__ void reduce_textbook(const unsigned *in, unsigned *tile_sums, int n) {
    __shared__ unsigned tile[THREADS];
    int t = threadIdx.x, i = blockIdx.x * THREADS + t;
    tile[t] = i < n ? in[i] : 0;
    __syncthreads();
    for (int stride = THREADS / 2; stride > 0; stride /= 2) {
        if (t < stride) tile[t] += tile[t + stride];
        __syncthreads();
    }
    if (t == 0) tile_sums[blockIdx.x] = tile[0];
}

template <int THREADS>
__global__ void reduce_shuffles(const unsigned *in, unsigned *tile_sums, int n) {
    int i = blockIdx.x * THREADS + threadIdx.x;
    unsigned sum = block_sums<THREADS>(i < n ? in[i] : 0).all_warps;
    if (threadIdx.x == 0) tile_sums[blockIdx.x] = sum;
}

// The sum of this thread's ROWS quads of a tile.
template <int THREADS, int ROWS>
__device__ inline unsigned sum_share(const unsigned *in, int tile, int n) {
    uint4 quads[ROWS];
    load_quads(quads, in, (tile * ROWS * THREADS + threadIdx.x) * QUAD, THREADS, n);
    unsigned sum = 0;
#pragma unroll
    for (int row = 0; row < ROWS; row++) sum += quad_sum(quads[row]);
    return sum;
}

template <int THREADS, int ROWS>
__global__ void reduce_quads(const unsigned *in, unsigned *tile_sums, int n) {
    unsigned sum = block_sums<THREADS>(sum_share<THREADS, ROWS>(in, blockIdx.x, n)).all_warps;
    if (threadIdx.x == 0) tile_sums[blockIdx.x] = sum;
}

// `tally` holds the sum so far above a count of finished blocks. One atomic adds to both, so the
// last block learns that it is last and what the total is, with no fence. It leaves a zero behind.
template <int THREADS, int ROWS>
__global__ void reduce_one_launch(const unsigned *in, unsigned *out, unsigned long long *tally,
                                  int n) {
    unsigned sum = 0;
    int tiles = divide_up(n, THREADS * ROWS * QUAD);
    for (int tile = blockIdx.x; tile < tiles; tile += gridDim.x)
        sum += sum_share<THREADS, ROWS>(in, tile, n);
    sum = block_sums<THREADS>(sum).all_warps;
    if (threadIdx.x != 0) return;
    unsigned long long before = atomicAdd(tally, static_cast<unsigned long long>(sum) << 32 | 1);
    if (static_cast<unsigned>(before) == gridDim.x - 1) {
        *out = static_cast<unsigned>(before >> 32) + sum;
        store_relaxed(*tally, 0);
    }
}
