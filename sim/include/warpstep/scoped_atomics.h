// Atomics that take an order and a scope, as HIP's and MXMACA's built-ins do. cuda::atomic is made
// of the same functions. Host code gets the processor's own atomics, which the simulator watches.
#pragma once
#include "atomics.h"

namespace __warpstep {

template <class T> WARPSTEP_BOTH auto bits_at(const volatile T *address) {
    return (typename unsigned_of<sizeof(T)>::type *)address;
}

template <class T> WARPSTEP_BOTH T load(const volatile T *address, int order, int scope) {
    return from_bits<T>(WARPSTEP_BY_SIDE(
        atomic<WARPSTEP_ATOMIC_LOAD>(bits_at(address), 0, WARPSTEP_ORDERING(order, scope)),
        __atomic_load_n(bits_at(address), order)));
}

template <class T>
WARPSTEP_BOTH void store(volatile T *address, same<T> value, int order, int scope) {
    WARPSTEP_BY_SIDE(atomic<WARPSTEP_ATOMIC_STORE>(address, value, WARPSTEP_ORDERING(order, scope)),
                     __atomic_store_n(bits_at(address), to_bits(value), order));
}

template <class T>
WARPSTEP_BOTH T exchange(volatile T *address, same<T> value, int order, int scope) {
    return WARPSTEP_BY_SIDE(
        atomic<WARPSTEP_ATOMIC_EXCHANGE>(address, value, WARPSTEP_ORDERING(order, scope)),
        from_bits<T>(__atomic_exchange_n(bits_at(address), to_bits(value), order)));
}

// The machine has one order for both outcomes, so it must be as strong as each.
WARPSTEP_BOTH int stronger_order(int success, int failure) {
    int for_release = select<int>(success == __ATOMIC_RELEASE, __ATOMIC_ACQ_REL, success);
    return select(failure == __ATOMIC_RELAXED, success,
                  __builtin_elementwise_max(for_release, failure));
}

template <class T>
WARPSTEP_BOTH bool compare_exchange(volatile T *address, same<T> *expected, same<T> value,
                                    int success, int failure, int scope) {
    auto wanted = (typename unsigned_of<sizeof(T)>::type)to_bits(*expected), found = wanted;
    int order = stronger_order(success, failure);
    WARPSTEP_BY_SIDE(found = compare_and_swap(bits_at(address), wanted, to_bits(value),
                                              WARPSTEP_ORDERING(order, scope)),
                     __atomic_compare_exchange_n(bits_at(address), &found, to_bits(value), false,
                                                 order, __ATOMIC_RELAXED));
    *expected = from_bits<T>(found);
    return found == wanted;
}

#define WARPSTEP_FETCH(name, operation)                                                            \
    template <class T>                                                                             \
    WARPSTEP_BOTH T fetch_##name(volatile T *address, same<T> value, int order, int scope) {       \
        return WARPSTEP_BY_SIDE(                                                                   \
            atomic<operation>(address, value, WARPSTEP_ORDERING(order, scope)),                    \
            __atomic_fetch_##name(address, value, order));                                         \
    }
WARPSTEP_FETCH(add, operations<T>::ADD)
WARPSTEP_FETCH(min, operations<T>::MIN)
WARPSTEP_FETCH(max, operations<T>::MAX)
WARPSTEP_FETCH(and, WARPSTEP_ATOMIC_AND)
WARPSTEP_FETCH(or, WARPSTEP_ATOMIC_OR)
WARPSTEP_FETCH(xor, WARPSTEP_ATOMIC_XOR)

template <class T>
WARPSTEP_BOTH T fetch_sub(volatile T *address, same<T> value, int order, int scope) {
    return fetch_add(address, (T)-value, order, scope);
}

WARPSTEP_BOTH void fence(int order, int scope) {
    WARPSTEP_BY_SIDE(__warpstep_fence(WARPSTEP_ORDERING(order, scope)),
                     __atomic_thread_fence(order));
}

} // namespace __warpstep

// Defines PREFIX_load, PREFIX_fetch_add and the rest. `scope_of` turns a vendor's number for a
// scope into ours.
#define WARPSTEP_VENDOR_UPDATE(prefix, name, scope_of)                                             \
    template <class T>                                                                             \
    WARPSTEP_BOTH auto prefix##_##name(volatile T *address, __warpstep::same<T> value, int order,  \
                                       int scope) {                                                \
        return __warpstep::name(address, value, order, scope_of(scope));                           \
    }
#define WARPSTEP_VENDOR_SWAP(prefix, strength, scope_of)                                           \
    template <class T>                                                                             \
    WARPSTEP_BOTH bool prefix##_compare_exchange_##strength(                                       \
        volatile T *address, __warpstep::same<T> *expected, __warpstep::same<T> value,             \
        int success, int failure, int scope) {                                                     \
        return __warpstep::compare_exchange(address, expected, value, success, failure,            \
                                            scope_of(scope));                                      \
    }
#define WARPSTEP_VENDOR_ATOMICS(prefix, scope_of)                                                  \
    template <class T>                                                                             \
    WARPSTEP_BOTH T prefix##_load(const volatile T *address, int order, int scope) {               \
        return __warpstep::load(address, order, scope_of(scope));                                  \
    }                                                                                              \
    WARPSTEP_VENDOR_UPDATE(prefix, store, scope_of)                                                \
    WARPSTEP_VENDOR_UPDATE(prefix, exchange, scope_of)                                             \
    WARPSTEP_VENDOR_UPDATE(prefix, fetch_add, scope_of)                                            \
    WARPSTEP_VENDOR_UPDATE(prefix, fetch_sub, scope_of)                                            \
    WARPSTEP_VENDOR_UPDATE(prefix, fetch_min, scope_of)                                            \
    WARPSTEP_VENDOR_UPDATE(prefix, fetch_max, scope_of)                                            \
    WARPSTEP_VENDOR_UPDATE(prefix, fetch_and, scope_of)                                            \
    WARPSTEP_VENDOR_UPDATE(prefix, fetch_or, scope_of)                                             \
    WARPSTEP_VENDOR_UPDATE(prefix, fetch_xor, scope_of)                                            \
    WARPSTEP_VENDOR_SWAP(prefix, strong, scope_of) WARPSTEP_VENDOR_SWAP(prefix, weak, scope_of)
