// nvcc's built-in atomics, which take an order and a scope: __nv_atomic_fetch_add and its family.
#pragma once
#include "scoped_atomics.h"

enum {
    __NV_ATOMIC_RELAXED = __ATOMIC_RELAXED,
    __NV_ATOMIC_CONSUME = __ATOMIC_CONSUME,
    __NV_ATOMIC_ACQUIRE = __ATOMIC_ACQUIRE,
    __NV_ATOMIC_RELEASE = __ATOMIC_RELEASE,
    __NV_ATOMIC_ACQ_REL = __ATOMIC_ACQ_REL,
    __NV_ATOMIC_SEQ_CST = __ATOMIC_SEQ_CST,
};

// Without clusters, each block is a cluster of its own.
enum {
    __NV_THREAD_SCOPE_THREAD = WARPSTEP_SCOPE_THREAD,
    __NV_THREAD_SCOPE_BLOCK = WARPSTEP_SCOPE_BLOCK,
    __NV_THREAD_SCOPE_CLUSTER = WARPSTEP_SCOPE_BLOCK,
    __NV_THREAD_SCOPE_DEVICE = WARPSTEP_SCOPE_DEVICE,
    __NV_THREAD_SCOPE_SYSTEM = WARPSTEP_SCOPE_SYSTEM,
};

#define WARPSTEP_NV_ORDERING int order, int scope = __NV_THREAD_SCOPE_SYSTEM

#define WARPSTEP_NV_UPDATE(result, name, operation)                                                \
    template <class T>                                                                             \
    WARPSTEP_DEVICE result __nv_atomic_##name(volatile T *address, __warpstep::same<T> value,      \
                                              WARPSTEP_NV_ORDERING) {                              \
        return (result)__warpstep::operation(address, value, order, scope);                        \
    }
#define WARPSTEP_NV_ARITHMETIC(name)                                                               \
    WARPSTEP_NV_UPDATE(T, fetch_##name, fetch_##name) WARPSTEP_NV_UPDATE(void, name, fetch_##name)
WARPSTEP_NV_ARITHMETIC(add)
WARPSTEP_NV_ARITHMETIC(sub)
WARPSTEP_NV_ARITHMETIC(min)
WARPSTEP_NV_ARITHMETIC(max)
WARPSTEP_NV_ARITHMETIC(and)
WARPSTEP_NV_ARITHMETIC(or)
WARPSTEP_NV_ARITHMETIC(xor)
WARPSTEP_NV_UPDATE(void, store_n, store)
WARPSTEP_NV_UPDATE(T, exchange_n, exchange)

template <class T>
WARPSTEP_DEVICE T __nv_atomic_load_n(const volatile T *address, WARPSTEP_NV_ORDERING) {
    return __warpstep::load(address, order, scope);
}
template <class T>
WARPSTEP_DEVICE bool __nv_atomic_compare_exchange_n(volatile T *address, T *expected,
                                                    __warpstep::same<T> value, bool /* weak */,
                                                    int success, WARPSTEP_NV_ORDERING) {
    return __warpstep::compare_exchange(address, expected, value, success, order, scope);
}
WARPSTEP_DEVICE void __nv_atomic_thread_fence(WARPSTEP_NV_ORDERING) {
    __warpstep::fence(order, scope);
}

// The forms without _n pass every value by its address.
template <class T>
WARPSTEP_DEVICE void __nv_atomic_load(const volatile T *address, T *found, WARPSTEP_NV_ORDERING) {
    *found = __nv_atomic_load_n(address, order, scope);
}
template <class T>
WARPSTEP_DEVICE void __nv_atomic_store(volatile T *address, const T *value, WARPSTEP_NV_ORDERING) {
    __nv_atomic_store_n(address, *value, order, scope);
}
template <class T>
WARPSTEP_DEVICE void __nv_atomic_exchange(volatile T *address, const T *value, T *found,
                                          WARPSTEP_NV_ORDERING) {
    *found = __nv_atomic_exchange_n(address, *value, order, scope);
}
template <class T>
WARPSTEP_DEVICE bool __nv_atomic_compare_exchange(volatile T *address, T *expected, const T *value,
                                                  bool weak, int success, WARPSTEP_NV_ORDERING) {
    return __nv_atomic_compare_exchange_n(address, expected, *value, weak, success, order, scope);
}
