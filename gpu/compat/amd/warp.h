// CUDA's warp operations for hipcc. A wavefront's lanes run together, so nothing needs to wait
// for the lanes in a mask; it only says whose votes count. Macros, because some releases of HIP
// declare these names (for 64-bit masks only) and others do not.
#pragma once

namespace cuda_compat {

// A 32-bit mask stands for both halves of a 64-lane wavefront, as in the simulator.
template <class Mask> __device__ unsigned long long lanes(Mask mask) {
    if (sizeof mask == 8) return mask;
    return static_cast<unsigned>(mask) * 0x100000001ull;
}

template <class Mask> __device__ unsigned long long ballot(Mask mask, bool vote) {
    return __ballot(vote) & lanes(mask);
}

__device__ inline void sync_warp(unsigned long long = 0) {
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
    __builtin_amdgcn_wave_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

// Calls `visit` with each named lane's number and value.
template <class Mask, class T, class Visit>
__device__ void each_lane(Mask mask, T value, Visit visit) {
    for (unsigned long long rest = ballot(mask, true); rest; rest &= rest - 1) {
        int lane = __builtin_ctzll(rest);
        visit(lane, __shfl(value, lane));
    }
}

template <class Mask, class T> __device__ unsigned long long match_any(Mask mask, T value) {
    unsigned long long peers = 0;
    each_lane(mask, value,
              [&](int lane, T theirs) { peers |= (theirs == value ? 1ull : 0) << lane; });
    return peers;
}

#define CUDA_COMPAT_REDUCTION(name, start, combined)                                               \
    template <class Mask, class T> __device__ T name(Mask mask, T value) {                         \
        T result = start;                                                                          \
        each_lane(mask, value, [&](int, T theirs) { result = combined; });                         \
        return result;                                                                             \
    }
CUDA_COMPAT_REDUCTION(reduce_add, 0, result + theirs)
CUDA_COMPAT_REDUCTION(reduce_min, value, theirs < result ? theirs : result)
CUDA_COMPAT_REDUCTION(reduce_max, value, theirs > result ? theirs : result)

} // namespace cuda_compat

#define __shfl_sync(mask, ...) ((void)(mask), __shfl(__VA_ARGS__))
#define __shfl_up_sync(mask, ...) ((void)(mask), __shfl_up(__VA_ARGS__))
#define __shfl_down_sync(mask, ...) ((void)(mask), __shfl_down(__VA_ARGS__))
#define __shfl_xor_sync(mask, ...) ((void)(mask), __shfl_xor(__VA_ARGS__))
#define __ballot_sync cuda_compat::ballot
#define __any_sync(mask, ...) (cuda_compat::ballot(mask, __VA_ARGS__) != 0)
#define __all_sync(mask, ...) (cuda_compat::ballot(mask, !(__VA_ARGS__)) == 0)
#define __activemask() __ballot(1)
#define __syncwarp cuda_compat::sync_warp
#define __match_any_sync cuda_compat::match_any
#define __reduce_add_sync cuda_compat::reduce_add
#define __reduce_min_sync cuda_compat::reduce_min
#define __reduce_max_sync cuda_compat::reduce_max
