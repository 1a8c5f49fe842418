// Sums and scans across one warp, at whichever width the target has.
#pragma once

#include <cuda_runtime.h>

// The loops below unroll only if the width is known while compiling, and warpSize is not.
#if defined(__AMDGCN_WAVEFRONT_SIZE)
#define WARP_LANES __AMDGCN_WAVEFRONT_SIZE
#elif defined(__NVCC__) && !defined(WARPSTEP_WARP_SIZE)
#define WARP_LANES 32
#else
#define WARP_LANES warpSize
#endif

#if defined(__NVCC__) && !defined(WARPSTEP_WARP_SIZE)
using LaneMask = unsigned;
#else
using LaneMask = unsigned long long;
#endif

#define ALL_LANES (~LaneMask(0) >> (8 * sizeof(LaneMask) - WARP_LANES))

__device__ inline int lane_index() { return threadIdx.x % WARP_LANES; }
__device__ inline int warp_index() { return threadIdx.x / WARP_LANES; }

// Every lane gets the sum of all lanes' values.
__device__ inline unsigned warp_sum(unsigned value) {
#if defined(__NVCC__) && __CUDA_ARCH__ >= 800
    return __reduce_add_sync(ALL_LANES, value);
#else
    for (int offset = WARP_LANES / 2; offset > 0; offset /= 2)
        value += __shfl_xor_sync(ALL_LANES, value, offset);
    return value;
#endif
}

// Every lane gets the sum of the values up to and including its own.
__device__ inline unsigned warp_scan(unsigned value) {
#pragma unroll
    for (int offset = 1; offset < WARP_LANES; offset *= 2) {
        unsigned left = __shfl_up_sync(ALL_LANES, value, offset);
        if (lane_index() >= offset) value += left;
    }
    return value;
}

struct BlockSums {
    unsigned earlier_warps;
    unsigned all_warps;
};

// Adds up one value per thread. It has one barrier, so a kernel may call it only once.
template <int THREADS> __device__ inline BlockSums block_sums(unsigned value) {
    constexpr int WARPS = THREADS / WARP_LANES;
    __shared__ unsigned warp_sums[WARPS];
    unsigned own = warp_sum(value);
    if (lane_index() == 0) warp_sums[warp_index()] = own;
    __syncthreads();
    unsigned other = lane_index() < WARPS ? warp_sums[lane_index()] : 0;
    return {warp_sum(lane_index() < warp_index() ? other : 0), warp_sum(other)};
}
