// atomicAdd and its family, in block, device and system scope.
#pragma once
#include "bits.h"
#include "builtins.h"
#include "vector_types.h"

namespace __warpstep {

// The machine's operations on a T.
template <class T> struct operations {
    static constexpr bool is_float = __is_floating_point(T), is_signed = __is_signed(T);
    enum {
        ADD = is_float ? WARPSTEP_ATOMIC_ADD_FLOAT : WARPSTEP_ATOMIC_ADD,
        MIN = is_float    ? WARPSTEP_ATOMIC_MIN_FLOAT
              : is_signed ? WARPSTEP_ATOMIC_MIN_SIGNED
                          : WARPSTEP_ATOMIC_MIN_UNSIGNED,
        MAX = is_float    ? WARPSTEP_ATOMIC_MAX_FLOAT
              : is_signed ? WARPSTEP_ATOMIC_MAX_SIGNED
                          : WARPSTEP_ATOMIC_MAX_UNSIGNED,
    };
};

template <int operation, class T>
WARPSTEP_DEVICE T atomic(const volatile T *address, same<T> value, int ordering) {
    return from_bits<T>(
        __warpstep_atomic(operation, sizeof(T), address, to_bits(value), 0, ordering));
}

template <class T>
WARPSTEP_DEVICE T compare_and_swap(const volatile T *address, same<T> expected, same<T> value,
                                   int ordering) {
    return from_bits<T>(__warpstep_atomic(WARPSTEP_ATOMIC_COMPARE_EXCHANGE, sizeof(T), address,
                                          to_bits(value), to_bits(expected), ordering));
}

} // namespace __warpstep

#define WARPSTEP_IN_EVERY_SCOPE(X, name, ...)                                                      \
    X(name##_block, WARPSTEP_ORDERING(WARPSTEP_CLASSIC, WARPSTEP_SCOPE_BLOCK), __VA_ARGS__)        \
    X(name, WARPSTEP_ORDERING(WARPSTEP_CLASSIC, WARPSTEP_SCOPE_DEVICE), __VA_ARGS__)               \
    X(name##_system, WARPSTEP_ORDERING(WARPSTEP_CLASSIC, WARPSTEP_SCOPE_SYSTEM), __VA_ARGS__)

#define WARPSTEP_UPDATE(name, ordering, T, operation)                                              \
    WARPSTEP_DEVICE T name(T *address, T value) {                                                  \
        return __warpstep::atomic<operation>(address, value, ordering);                            \
    }
#define WARPSTEP_SWAP(name, ordering, T)                                                           \
    WARPSTEP_DEVICE T name(T *address, T expected, T value) {                                      \
        return __warpstep::compare_and_swap(address, expected, value, ordering);                   \
    }
#define WARPSTEP_ATOMIC(name, T, operation)                                                        \
    WARPSTEP_IN_EVERY_SCOPE(WARPSTEP_UPDATE, name, T, WARPSTEP_ATOMIC_##operation)

#define WARPSTEP_ORDERED_ATOMICS(T, sign)                                                          \
    WARPSTEP_ATOMIC(atomicMin, T, MIN_##sign)                                                      \
    WARPSTEP_ATOMIC(atomicMax, T, MAX_##sign)                                                      \
    WARPSTEP_ATOMIC(atomicAnd, T, AND)                                                             \
    WARPSTEP_ATOMIC(atomicOr, T, OR) WARPSTEP_ATOMIC(atomicXor, T, XOR)
#define WARPSTEP_INTEGER_ATOMICS(T, sign)                                                          \
    WARPSTEP_ATOMIC(atomicAdd, T, ADD)                                                             \
    WARPSTEP_ATOMIC(atomicExch, T, EXCHANGE)                                                       \
    WARPSTEP_IN_EVERY_SCOPE(WARPSTEP_SWAP, atomicCAS, T) WARPSTEP_ORDERED_ATOMICS(T, sign)

// Exactly CUDA's overloads: programs define the missing ones, such as atomicMax of a float.
WARPSTEP_INTEGER_ATOMICS(int, SIGNED)
WARPSTEP_INTEGER_ATOMICS(unsigned, UNSIGNED)
WARPSTEP_INTEGER_ATOMICS(unsigned long long, UNSIGNED)
WARPSTEP_ORDERED_ATOMICS(long long, SIGNED)
WARPSTEP_ATOMIC(atomicSub, int, SUBTRACT)
WARPSTEP_ATOMIC(atomicSub, unsigned, SUBTRACT)
WARPSTEP_ATOMIC(atomicInc, unsigned, INCREMENT)
WARPSTEP_ATOMIC(atomicDec, unsigned, DECREMENT)
WARPSTEP_ATOMIC(atomicAdd, float, ADD_FLOAT)
WARPSTEP_ATOMIC(atomicAdd, double, ADD_FLOAT)
WARPSTEP_ATOMIC(atomicExch, float, EXCHANGE)
WARPSTEP_IN_EVERY_SCOPE(WARPSTEP_SWAP, atomicCAS, unsigned short)

// A vector is atomic component by component, on a GPU too.
#define WARPSTEP_ADD_VECTORS(name, ordering, ...)                                                  \
    WARPSTEP_DEVICE float2 name(float2 *address, float2 value) {                                   \
        __warpstep_check(WARPSTEP_CHECK_VECTOR_ATOMIC, (unsigned long long)address);               \
        return {name(&address->x, value.x), name(&address->y, value.y)};                           \
    }                                                                                              \
    WARPSTEP_DEVICE float4 name(float4 *address, float4 value) {                                   \
        __warpstep_check(WARPSTEP_CHECK_VECTOR_ATOMIC, (unsigned long long)address);               \
        return {name(&address->x, value.x), name(&address->y, value.y),                            \
                name(&address->z, value.z), name(&address->w, value.w)};                           \
    }
WARPSTEP_IN_EVERY_SCOPE(WARPSTEP_ADD_VECTORS, atomicAdd, )

// CUDA also exchanges any type of 16 bytes. The machine does not, and the loader says so.
#define WARPSTEP_EXCHANGE_16(name, ordering, ...)                                                  \
    template <class T, class... Values>                                                            \
    WARPSTEP_DEVICE T name(T *address, Values...)                                                  \
        __attribute__((enable_if(sizeof(T) == 16, "for 16 bytes"))) {                              \
        __warpstep_unsupported("an atomic of 16 bytes");                                           \
        return *address;                                                                           \
    }
WARPSTEP_IN_EVERY_SCOPE(WARPSTEP_EXCHANGE_16, atomicExch, )
WARPSTEP_IN_EVERY_SCOPE(WARPSTEP_EXCHANGE_16, atomicCAS, )
