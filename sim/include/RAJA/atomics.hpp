// RAJA subset: atomics, on the types for which CUDA has them. Host code here has one thread.
#pragma once
#include "forall.hpp"

namespace RAJA {

struct auto_atomic {};
using builtin_atomic = auto_atomic;
using cuda_atomic = auto_atomic;
using hip_atomic = auto_atomic;

// These are for the host's loops. In a kernel they are a plain read and a plain write.
struct seq_atomic {};
using loop_atomic = seq_atomic;
using omp_atomic = seq_atomic;

#ifdef RAJA_DEVICE_CODE
#define RAJA_DETAIL_IN_KERNEL(name)                                                                \
    if constexpr (!std::is_same_v<Policy, seq_atomic>) return name(address, value)
#else
#define RAJA_DETAIL_IN_KERNEL(name)
#endif

namespace detail {

// CUDA has no atomic minimum or maximum of reals.
template <bool wants_least, class T> __device__ T keep_extreme(T *address, T value) {
    if constexpr (std::is_integral_v<T>) {
        return wants_least ? ::atomicMin(address, value) : ::atomicMax(address, value);
    } else {
        using Bits = std::conditional_t<sizeof(T) == 4, unsigned, unsigned long long>;
        Bits wanted, seen = ::atomicOr((Bits *)address, Bits(0));
        memcpy(&wanted, &value, sizeof value);
        for (;;) {
            T old;
            memcpy(&old, &seen, sizeof old);
            if (!(wants_least ? value < old : value > old)) return old;
            Bits expected = seen;
            seen = ::atomicCAS((Bits *)address, expected, wanted);
            if (seen == expected) return old;
        }
    }
}

} // namespace detail

#define RAJA_DETAIL_ATOMIC(name, cuda_name, result)                                                \
    template <class Policy, class T>                                                               \
    RAJA_HOST_DEVICE T name(T *address, std::enable_if_t<true, T> value) {                         \
        RAJA_DETAIL_IN_KERNEL(cuda_name);                                                          \
        T old = *address;                                                                          \
        *address = result;                                                                         \
        return old;                                                                                \
    }
RAJA_DETAIL_ATOMIC(atomicAdd, ::atomicAdd, old + value)
RAJA_DETAIL_ATOMIC(atomicMin, detail::keep_extreme<true>, value < old ? value : old)
RAJA_DETAIL_ATOMIC(atomicMax, detail::keep_extreme<false>, value > old ? value : old)
RAJA_DETAIL_ATOMIC(atomicAnd, ::atomicAnd, old &value)
RAJA_DETAIL_ATOMIC(atomicOr, ::atomicOr, old | value)
RAJA_DETAIL_ATOMIC(atomicXor, ::atomicXor, old ^ value)
RAJA_DETAIL_ATOMIC(atomicExchange, ::atomicExch, value)

template <class Policy, class T>
RAJA_HOST_DEVICE T atomicSub(T *address, std::enable_if_t<true, T> value) {
    return atomicAdd<Policy>(address, -value);
}
template <class Policy, class T> RAJA_HOST_DEVICE T atomicInc(T *address) {
    return atomicAdd<Policy>(address, 1);
}
template <class Policy, class T> RAJA_HOST_DEVICE T atomicDec(T *address) {
    return atomicSub<Policy>(address, 1);
}

} // namespace RAJA
