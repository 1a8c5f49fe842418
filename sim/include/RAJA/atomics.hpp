// RAJA subset: atomics, on the types for which CUDA has them. Host code here has one thread.
#pragma once
#include "forall.hpp"

namespace RAJA {

struct auto_atomic {};
using builtin_atomic = auto_atomic;
using seq_atomic = auto_atomic;
using loop_atomic = auto_atomic;
using omp_atomic = auto_atomic;
using cuda_atomic = auto_atomic;
using hip_atomic = auto_atomic;

#ifdef RAJA_DEVICE_CODE
#define RAJA_DETAIL_UPDATE(name, result) return ::name(address, value)
#else
#define RAJA_DETAIL_UPDATE(name, result)                                                           \
    T old = *address;                                                                              \
    *address = result;                                                                             \
    return old
#endif

#define RAJA_DETAIL_ATOMIC(name, cuda_name, result)                                                \
    template <class Policy, class T>                                                               \
    RAJA_HOST_DEVICE T name(T *address, std::enable_if_t<true, T> value) {                         \
        RAJA_DETAIL_UPDATE(cuda_name, result);                                                     \
    }
RAJA_DETAIL_ATOMIC(atomicAdd, atomicAdd, old + value)
RAJA_DETAIL_ATOMIC(atomicMin, atomicMin, value < old ? value : old)
RAJA_DETAIL_ATOMIC(atomicMax, atomicMax, value > old ? value : old)
RAJA_DETAIL_ATOMIC(atomicAnd, atomicAnd, old &value)
RAJA_DETAIL_ATOMIC(atomicOr, atomicOr, old | value)
RAJA_DETAIL_ATOMIC(atomicXor, atomicXor, old ^ value)
RAJA_DETAIL_ATOMIC(atomicExchange, atomicExch, value)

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
