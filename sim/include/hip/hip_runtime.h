// HIP is CUDA under other names, with a few additions.
#pragma once
#pragma GCC system_header

#ifndef __HIP_PLATFORM_AMD__
#define __HIP_PLATFORM_AMD__ 1
#endif
#define HIP_VERSION_MAJOR 7
#define HIP_VERSION_MINOR 0
#define HIP_VERSION_PATCH 0
#define HIP_VERSION (HIP_VERSION_MAJOR * 10000000 + HIP_VERSION_MINOR * 100000)

#include "../cuda_runtime.h"
#include "hip_runtime_api.h"

#ifdef __CUDA__
#include "hip_vector_types.h"

#define __AMDGCN_WAVEFRONT_SIZE WARPSTEP_WARP_SIZE
#define __AMDGCN_WAVEFRONT_SIZE__ WARPSTEP_WARP_SIZE
// A .cu file may include this header too.
#define __HIPCC__ 1
#ifdef __CUDA_ARCH__
#define __HIP_DEVICE_COMPILE__ 1
#endif

#define hipThreadIdx_x threadIdx.x
#define hipThreadIdx_y threadIdx.y
#define hipThreadIdx_z threadIdx.z
#define hipBlockIdx_x blockIdx.x
#define hipBlockIdx_y blockIdx.y
#define hipBlockIdx_z blockIdx.z
#define hipBlockDim_x blockDim.x
#define hipBlockDim_y blockDim.y
#define hipBlockDim_z blockDim.z
#define hipGridDim_x gridDim.x
#define hipGridDim_y gridDim.y
#define hipGridDim_z gridDim.z
#define HIP_DYNAMIC_SHARED(type, name) extern __shared__ type name[];

extern "C" {
static WARPSTEP_DEVICE void abort() { __warpstep_trap(); }
}
WARPSTEP_DEVICE long long wall_clock64() { return clock64(); }
WARPSTEP_DEVICE unsigned __smid() { return __warpstep_special(WARPSTEP_MULTIPROCESSOR); }
WARPSTEP_DEVICE unsigned __lane_id() { return __warpstep::lane(); }
WARPSTEP_DEVICE uint64_t __lanemask_eq() { return 1ull << __lane_id(); }
WARPSTEP_DEVICE uint64_t __lanemask_lt() { return __lanemask_eq() - 1; }
WARPSTEP_DEVICE uint64_t __lanemask_gt() { return (__warpstep::lanes)(~1ull << __lane_id()); }
WARPSTEP_DEVICE unsigned long long __ballot64(int predicate) { return __ballot(predicate); }
WARPSTEP_DEVICE long long __clock64() { return clock64(); }
WARPSTEP_DEVICE unsigned __bitextract_u32(unsigned bits, unsigned first, unsigned count) {
    return bits >> first % 32 & ((1u << count % 32) - 1);
}

// AMD's instructions, as programs call them by name.
WARPSTEP_DEVICE void __builtin_amdgcn_s_sleep(int) {}
WARPSTEP_DEVICE void __builtin_amdgcn_s_barrier() { __syncthreads(); }
WARPSTEP_DEVICE void __builtin_amdgcn_wave_barrier() { __syncwarp(__activemask()); }
WARPSTEP_DEVICE constexpr unsigned __builtin_amdgcn_wavefrontsize() { return warpSize; }
WARPSTEP_DEVICE int __builtin_amdgcn_readlane(int value, int lane) { return __shfl(value, lane); }
WARPSTEP_DEVICE int __builtin_amdgcn_readfirstlane(int value) {
    return __shfl(value, __ffsll(__ballot(1)) - 1);
}
WARPSTEP_DEVICE int __builtin_amdgcn_ds_bpermute(int byte_of_lane, int value) {
    return __shfl(value, byte_of_lane >> 2);
}
WARPSTEP_DEVICE unsigned __builtin_amdgcn_mbcnt_lo(unsigned mask, unsigned start) {
    return start + __popc(mask & (unsigned)__lanemask_lt());
}
WARPSTEP_DEVICE unsigned __builtin_amdgcn_mbcnt_hi(unsigned mask, unsigned start) {
    return start + __popc(mask & (unsigned)(__lanemask_lt() >> 32));
}

template <class T> WARPSTEP_DEVICE unsigned long long __match_any(T value) {
    return __warpstep_collective_active(WARPSTEP_MATCH_ANY, __warpstep::to_bits(value), 0, 0);
}
template <class T> WARPSTEP_DEVICE unsigned long long __match_all(T value, int *all) {
    auto matched =
        __warpstep_collective_active(WARPSTEP_MATCH_ALL, __warpstep::to_bits(value), 0, 0);
    *all = matched != 0;
    return matched;
}

// The atomics that HIP has and CUDA lacks. As templates, they yield to a program's own.
#define WARPSTEP_HIP_UPDATE(name, ordering, T, fetch)                                              \
    template <int = 0> WARPSTEP_DEVICE T name(T *address, T value) {                               \
        return __warpstep::fetch(address, value, WARPSTEP_CLASSIC, WARPSTEP_SCOPE_OF(ordering));   \
    }
#define WARPSTEP_HIP_SWAP(name, ordering, T) template <int = 0> WARPSTEP_SWAP(name, ordering, T)
#define WARPSTEP_HIP_ATOMIC(name, T, fetch)                                                        \
    WARPSTEP_IN_EVERY_SCOPE(WARPSTEP_HIP_UPDATE, name, T, fetch)
#define WARPSTEP_HIP_ATOMICS(T)                                                                    \
    WARPSTEP_HIP_ATOMIC(atomicSub, T, fetch_sub)                                                   \
    WARPSTEP_HIP_ATOMIC(atomicMin, T, fetch_min)                                                   \
    WARPSTEP_HIP_ATOMIC(atomicMax, T, fetch_max)                                                   \
    WARPSTEP_IN_EVERY_SCOPE(WARPSTEP_HIP_SWAP, atomicCAS, T)
WARPSTEP_HIP_ATOMICS(float)
WARPSTEP_HIP_ATOMICS(double)
WARPSTEP_HIP_ATOMICS(unsigned long)
WARPSTEP_HIP_ATOMIC(atomicSub, unsigned long long, fetch_sub)
WARPSTEP_HIP_ATOMIC(atomicExch, double, exchange)
WARPSTEP_HIP_ATOMIC(atomicExch, unsigned long, exchange)
WARPSTEP_HIP_ATOMIC(atomicAdd, unsigned long, fetch_add)
WARPSTEP_HIP_ATOMIC(atomicAnd, unsigned long, fetch_and)
WARPSTEP_HIP_ATOMIC(atomicOr, unsigned long, fetch_or)
WARPSTEP_HIP_ATOMIC(atomicXor, unsigned long, fetch_xor)
#define safeAtomicAdd atomicAdd
#define unsafeAtomicAdd atomicAdd
#define atomicAddNoRet (void)atomicAdd

#define __HIP_MEMORY_SCOPE_SINGLETHREAD 1
#define __HIP_MEMORY_SCOPE_WAVEFRONT 2
#define __HIP_MEMORY_SCOPE_WORKGROUP 3
#define __HIP_MEMORY_SCOPE_AGENT 4
#define __HIP_MEMORY_SCOPE_SYSTEM 5
// The machine has no scope for a wavefront, and uses the workgroup's.
#define WARPSTEP_HIP_SCOPE(scope) ((scope) - 1 - ((scope) >= __HIP_MEMORY_SCOPE_WORKGROUP))
WARPSTEP_VENDOR_ATOMICS(__warpstep_hip, WARPSTEP_HIP_SCOPE)

// clang has built-ins of these names, but they lose their scope on the way to us.
#define __hip_atomic_load __warpstep_hip_load
#define __hip_atomic_store __warpstep_hip_store
#define __hip_atomic_exchange __warpstep_hip_exchange
#define __hip_atomic_compare_exchange_strong __warpstep_hip_compare_exchange_strong
#define __hip_atomic_compare_exchange_weak __warpstep_hip_compare_exchange_weak
#define __hip_atomic_fetch_add __warpstep_hip_fetch_add
#define __hip_atomic_fetch_sub __warpstep_hip_fetch_sub
#define __hip_atomic_fetch_min __warpstep_hip_fetch_min
#define __hip_atomic_fetch_max __warpstep_hip_fetch_max
#define __hip_atomic_fetch_and __warpstep_hip_fetch_and
#define __hip_atomic_fetch_or __warpstep_hip_fetch_or
#define __hip_atomic_fetch_xor __warpstep_hip_fetch_xor

// The scope is "wavefront", "workgroup", "agent", or "" for the system.
#define __builtin_amdgcn_fence(order, scope)                                                       \
    __warpstep::fence(order, (scope)[0] == 'w'   ? WARPSTEP_SCOPE_BLOCK                            \
                             : (scope)[0] == 'a' ? WARPSTEP_SCOPE_DEVICE                           \
                                                 : WARPSTEP_SCOPE_SYSTEM)
#endif
