// What an atomic leaves in its cell, given the old value and the lane's own.
#ifndef SIM_VM_ATOMIC_H
#define SIM_VM_ATOMIC_H

#include "sim/include/warpstep/operations.h"
#include "sim/vm/arithmetic.h"

INLINED int64_t as_signed(uint64_t value, unsigned size) {
    return (int64_t)(value << (64 - 8 * size)) >> (64 - 8 * size);
}

// Single-precision atomic addition in global memory treats subnormal numbers as zero.
static inline float flushed(float value, bool flushes) {
    return flushes && fpclassify(value) == FP_SUBNORMAL ? copysignf(0, value) : value;
}

static inline uint64_t combine_floats(WarpstepAtomic operation, unsigned size, bool is_shared,
                                      uint64_t old, uint64_t value) {
    if (size == sizeof(float) && operation == WARPSTEP_ATOMIC_ADD_FLOAT) {
        float sum =
            flushed(float_of_bits(old), !is_shared) + flushed(float_of_bits(value), !is_shared);
        return bits_of_float_result(flushed(sum, !is_shared));
    }
    double a = size == sizeof(float) ? float_of_bits(old) : double_of_bits(old);
    double b = size == sizeof(float) ? float_of_bits(value) : double_of_bits(value);
    if (operation == WARPSTEP_ATOMIC_ADD_FLOAT) return bits_of_double(a + b);
    return isnan(a) || (operation == WARPSTEP_ATOMIC_MIN_FLOAT ? b < a : b > a) ? value : old;
}

INLINED uint64_t atomic_combine(WarpstepAtomic operation, unsigned size, bool is_shared,
                                uint64_t old, uint64_t value) {
    switch (operation) {
    case WARPSTEP_ATOMIC_LOAD: return old;
    case WARPSTEP_ATOMIC_STORE:
    case WARPSTEP_ATOMIC_EXCHANGE:
    case WARPSTEP_ATOMIC_COMPARE_EXCHANGE: return value;
    case WARPSTEP_ATOMIC_ADD: return old + value;
    case WARPSTEP_ATOMIC_SUBTRACT: return old - value;
    case WARPSTEP_ATOMIC_AND: return old & value;
    case WARPSTEP_ATOMIC_OR: return old | value;
    case WARPSTEP_ATOMIC_XOR: return old ^ value;
    case WARPSTEP_ATOMIC_MIN_SIGNED:
        return as_signed(value, size) < as_signed(old, size) ? value : old;
    case WARPSTEP_ATOMIC_MAX_SIGNED:
        return as_signed(value, size) > as_signed(old, size) ? value : old;
    case WARPSTEP_ATOMIC_MIN_UNSIGNED: return SMALLER(old, value);
    case WARPSTEP_ATOMIC_MAX_UNSIGNED: return LARGER(old, value);
    case WARPSTEP_ATOMIC_INCREMENT: return old >= value ? 0 : old + 1;
    case WARPSTEP_ATOMIC_DECREMENT: return old == 0 || old > value ? value : old - 1;
    default: return combine_floats(operation, size, is_shared, old, value);
    }
}

#endif
