// The single-pass scan with decoupled look-back (Merrill and Garland, 2016). A tile publishes its
// own sum at once, then adds up the sums before it until it meets a tile that knows its prefix.
#pragma once

#include "scan.cuh"

// A tile's state is one 64-bit word, a tag above a value, so a reader that sees the tag has the
// value too and no fence is needed. Tags rise from launch to launch: whatever an earlier launch
// left behind reads as "not yet", and nothing is cleared between launches.
struct TileStates {
    unsigned long long *words;
    unsigned *next_tile;
    unsigned launch; // counts from 1
    int spacing;     // words from one tile's state to the next

    __device__ unsigned sum_tag() const { return 2 * launch; }
    __device__ unsigned prefix_tag() const { return 2 * launch + 1; }

    __device__ void publish(int tile, unsigned tag, unsigned value) const {
        store_relaxed(words[tile * spacing], static_cast<unsigned long long>(tag) << 32 | value);
    }

    // Before tile 0 lies a prefix of zero.
    __device__ unsigned long long read(int tile) const {
        if (tile < 0) return static_cast<unsigned long long>(prefix_tag()) << 32;
        return load_relaxed(words[tile * spacing]);
    }
};

constexpr int WORDS_PER_CACHE_LINE = 16;

// Returns the sum of all tiles before `tile`. One warp calls it; lane 0 reads the nearest tile.
__device__ inline unsigned look_back(TileStates states, int tile) {
    unsigned sum = 0;
    for (int other = tile - 1 - lane_index();; other -= WARP_LANES) {
        unsigned long long state = states.read(other);
        LaneMask with_prefix, needed;
        for (;;) {
            unsigned tag = state >> 32;
            with_prefix = __ballot_sync(ALL_LANES, tag == states.prefix_tag());
            // The lanes up to the nearest prefix, or all of them if there is none.
            needed = with_prefix ^ (with_prefix - 1);
            if (!(__ballot_sync(ALL_LANES, tag < states.sum_tag()) & needed)) break;
            if (tag != states.prefix_tag()) state = states.read(other);
        }
        if (needed >> lane_index() & 1) sum += static_cast<unsigned>(state);
        if (with_prefix) return warp_sum(sum);
    }
}

// Asks Hopper's copy engine to bring a whole tile into L2. Elsewhere it does nothing.
template <int TILE_VALUES>
__device__ inline void prefetch_tile(const unsigned *in, int tile, int n) {
#if defined(__NVCC__) && __CUDA_ARCH__ >= 900
    if (tile < n / TILE_VALUES)
        asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(in + tile * TILE_VALUES),
                     "n"(TILE_VALUES * 4));
#endif
}

// With PREFETCH_TILES > 0, each block asks for the tile that many places ahead: memory then keeps
// streaming while blocks wait for their prefix.
template <int THREADS, int ROWS, int BLOCKS_PER_MULTIPROCESSOR, int PREFETCH_TILES>
__global__ void __launch_bounds__(THREADS, BLOCKS_PER_MULTIPROCESSOR)
    scan_look_back(const unsigned *in, unsigned *out, TileStates states, int n) {
    using Share = TileShare<THREADS, ROWS>;
    __shared__ int ticket;
    __shared__ unsigned earlier_tiles;
    if (threadIdx.x == 0) {
        if constexpr (PREFETCH_TILES > 0)
            prefetch_tile<Share::TILE_VALUES>(in, blockIdx.x + PREFETCH_TILES, n);
        // Blocks may start in any order, so tiles go by ticket: a block then waits only for blocks
        // that are running. The last ticket wraps the counter to zero for the next launch.
        ticket = atomicInc(states.next_tile, gridDim.x - 1);
    }
    __syncthreads();
    int tile = ticket;

    Share share(in, tile, n);
    BlockSums sums = block_sums<THREADS>(share.sum());
    if (warp_index() == 0) {
        if (lane_index() == 0) states.publish(tile, states.sum_tag(), sums.all_warps);
        unsigned prefix = look_back(states, tile);
        if (lane_index() == 0) {
            states.publish(tile, states.prefix_tag(), prefix + sums.all_warps);
            earlier_tiles = prefix;
        }
    }
    __syncthreads();
    share.scan();
    share.store_plus(earlier_tiles + sums.earlier_warps, out, n);
}
