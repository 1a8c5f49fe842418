// Inclusive scans in three steps: scan each tile, scan the tiles' sums, add those back.
// Every value crosses the memory bus four times. look_back.cuh brings that down to two.
#pragma once

#include "memory.cuh"
#include "warp.cuh"

// The lesson's kernel: two barriers for each doubling of the offset.
template <int THREADS>
__global__ void scan_textbook(const unsigned *in, unsigned *out, unsigned *tile_sums, int n) {
    __shared__ unsigned tile[THREADS];
    int t = threadIdx.x, i = blockIdx.x * THREADS + t;
    tile[t] = i < n ? in[i] : 0;
    __syncthreads();
    for (int offset = 1; offset < THREADS; offset *= 2) {
        unsigned left = t >= offset ? tile[t - offset] : 0;
        __syncthreads();
        tile[t] += left;
        __syncthreads();
    }
    if (i < n) out[i] = tile[t];
    if (t == THREADS - 1) tile_sums[blockIdx.x] = tile[t];
}

template <int THREADS>
__global__ void scan_shuffles(const unsigned *in, unsigned *out, unsigned *tile_sums, int n) {
    int i = blockIdx.x * THREADS + threadIdx.x;
    unsigned value = i < n ? in[i] : 0;
    BlockSums sums = block_sums<THREADS>(value);
    value = warp_scan(value) + sums.earlier_warps;
    if (i < n) out[i] = value;
    if (threadIdx.x == 0) tile_sums[blockIdx.x] = sums.all_warps;
}

// Launched without a block for tile 0, which is already right.
__global__ void add_tile_sums(unsigned *out, const unsigned *scanned_sums, int n) {
    int i = (blockIdx.x + 1) * blockDim.x + threadIdx.x;
    if (i < n) out[i] += scanned_sums[blockIdx.x];
}

// One thread's share of a tile, held in registers. A warp owns ROWS consecutive rows of one quad
// per lane, so every access is coalesced and nothing passes through shared memory.
template <int THREADS, int ROWS> struct TileShare {
    static constexpr int TILE_VALUES = THREADS * ROWS * QUAD;
    uint4 quads[ROWS];
    int first;

    __device__ TileShare(const unsigned *in, int tile, int n)
        : first(tile * TILE_VALUES + (warp_index() * ROWS * WARP_LANES + lane_index()) * QUAD) {
        load_quads(quads, in, first, WARP_LANES, n);
    }

    __device__ unsigned sum() const {
        unsigned total = 0;
#pragma unroll
        for (int row = 0; row < ROWS; row++) total += quad_sum(quads[row]);
        return total;
    }

    // Scans the warp's rows as one sequence.
    __device__ void scan() {
        unsigned earlier_rows = 0;
#pragma unroll
        for (int row = 0; row < ROWS; row++) {
            uint4 quad = quads[row];
            quad.y += quad.x;
            quad.z += quad.y;
            quad.w += quad.z;
            unsigned through_lane = warp_scan(quad.w);
            quads[row] = quad_plus(quad, earlier_rows + through_lane - quad.w);
            earlier_rows += __shfl_sync(ALL_LANES, through_lane, WARP_LANES - 1);
        }
    }

    __device__ void store_plus(unsigned addend, unsigned *out, int n) const {
        store_quads_plus(quads, addend, out, first, WARP_LANES, n);
    }
};

template <int THREADS, int ROWS>
__global__ void scan_quads(const unsigned *in, unsigned *out, unsigned *tile_sums, int n) {
    TileShare<THREADS, ROWS> share(in, blockIdx.x, n);
    BlockSums sums = block_sums<THREADS>(share.sum());
    share.scan();
    share.store_plus(sums.earlier_warps, out, n);
    if (threadIdx.x == 0) tile_sums[blockIdx.x] = sums.all_warps;
}

template <int THREADS, int ROWS>
__global__ void add_tile_sums_quads(unsigned *out, const unsigned *scanned_sums, int n) {
    int first = ((blockIdx.x + 1) * THREADS * ROWS + threadIdx.x) * QUAD;
    uint4 quads[ROWS];
    load_quads(quads, out, first, THREADS, n);
    store_quads_plus(quads, scanned_sums[blockIdx.x], out, first, THREADS, n);
}
