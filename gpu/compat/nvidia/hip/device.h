// HIP's device functions that CUDA lacks.
#pragma once

// HIP's warp operations take no mask: they act on the lanes that are active.
#define __shfl(...) __shfl_sync(__activemask(), __VA_ARGS__)
#define __shfl_up(...) __shfl_up_sync(__activemask(), __VA_ARGS__)
#define __shfl_down(...) __shfl_down_sync(__activemask(), __VA_ARGS__)
#define __shfl_xor(...) __shfl_xor_sync(__activemask(), __VA_ARGS__)
#define __any(...) __any_sync(__activemask(), __VA_ARGS__)
#define __all(...) __all_sync(__activemask(), __VA_ARGS__)
#define __ballot(...) static_cast<unsigned long long>(__ballot_sync(__activemask(), __VA_ARGS__))
#define __builtin_amdgcn_s_sleep(cycles) __nanosleep(64 * (cycles))

__device__ inline unsigned __lane_id() {
    return (threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z)) % warpSize;
}

#define __HIP_MEMORY_SCOPE_SINGLETHREAD 1
#define __HIP_MEMORY_SCOPE_WAVEFRONT 2
#define __HIP_MEMORY_SCOPE_WORKGROUP 3
#define __HIP_MEMORY_SCOPE_AGENT 4
#define __HIP_MEMORY_SCOPE_SYSTEM 5

namespace hip_compat {

template <class T> struct Same {
    using Type = T;
};

// Fences on both sides of an access give it every order that it can ask for.
struct Fenced {
    int order, scope;
    __device__ Fenced(int order, int scope) : order(order), scope(scope) { fence(); }
    __device__ ~Fenced() { fence(); }
    __device__ void fence() const {
        if (order == __ATOMIC_RELAXED) return;
        if (scope == __HIP_MEMORY_SCOPE_SYSTEM)
            __threadfence_system();
        else
            __threadfence();
    }
};

} // namespace hip_compat

template <class T> __device__ T __hip_atomic_load(const volatile T *address, int order, int scope) {
    hip_compat::Fenced fenced(order, scope);
    return *address;
}

template <class T>
__device__ void __hip_atomic_store(volatile T *address, typename hip_compat::Same<T>::Type value,
                                   int order, int scope) {
    hip_compat::Fenced fenced(order, scope);
    *address = value;
}

#define HIP_COMPAT_ATOMIC(name, operation)                                                         \
    template <class T>                                                                             \
    __device__ T name(volatile T *address, typename hip_compat::Same<T>::Type value, int order,    \
                      int scope) {                                                                 \
        hip_compat::Fenced fenced(order, scope);                                                   \
        return operation(const_cast<T *>(address), value);                                         \
    }
HIP_COMPAT_ATOMIC(__hip_atomic_exchange, atomicExch_system)
HIP_COMPAT_ATOMIC(__hip_atomic_fetch_add, atomicAdd_system)
HIP_COMPAT_ATOMIC(__hip_atomic_fetch_min, atomicMin_system)
HIP_COMPAT_ATOMIC(__hip_atomic_fetch_max, atomicMax_system)
HIP_COMPAT_ATOMIC(__hip_atomic_fetch_and, atomicAnd_system)
HIP_COMPAT_ATOMIC(__hip_atomic_fetch_or, atomicOr_system)
HIP_COMPAT_ATOMIC(__hip_atomic_fetch_xor, atomicXor_system)

template <class T>
__device__ bool __hip_atomic_compare_exchange_strong(volatile T *address, T *expected,
                                                     typename hip_compat::Same<T>::Type desired,
                                                     int order, int, int scope) {
    hip_compat::Fenced fenced(order, scope);
    T wanted = *expected;
    *expected = atomicCAS_system(const_cast<T *>(address), wanted, desired);
    return *expected == wanted;
}
#define __hip_atomic_compare_exchange_weak __hip_atomic_compare_exchange_strong
