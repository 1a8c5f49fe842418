// The edge cases of arithmetic. C leaves them undefined; a GPU gives an answer and never traps.
#ifndef SIM_VM_ARITHMETIC_H
#define SIM_VM_ARITHMETIC_H

#include "sim/vm/lanes.h"

#include <math.h>

// A CPU cannot divide several integers at once, but it can divide doubles, and a double's
// quotient of 32-bit integers is never rounded across a whole number. The code has no branches,
// which would stop the compiler from vectorising it.
INLINED int32_t divide_signed(int32_t a, int32_t b) {
    uint32_t by_zero = -(uint32_t)(b == 0), by_minus_one = -(uint32_t)(b == -1);
    uint32_t special = by_zero | by_minus_one;
    int32_t divisor = (int32_t)(((uint32_t)b & ~special) | (1 & special));
    uint32_t quotient = (uint32_t)(int32_t)((double)a / divisor);
    return (int32_t)(((quotient ^ by_minus_one) - by_minus_one) | by_zero);
}

INLINED double unsigned_to_double(uint32_t a) { return (int32_t)(a ^ 0x80000000) + 0x1p31; }

INLINED uint32_t divide_unsigned(uint32_t a, uint32_t b) {
    // With a divisor of 2 or more the quotient fits a signed integer.
    uint32_t small = -(uint32_t)(b < 2);
    double quotient = unsigned_to_double(a) / unsigned_to_double(b | (2 & small));
    return ((uint32_t)(int32_t)quotient & ~small) | (a & small) | -(uint32_t)(b == 0);
}

INLINED int32_t remainder_signed(int32_t a, int32_t b) {
    uint32_t remainder = (uint32_t)a - (uint32_t)divide_signed(a, b) * (uint32_t)b;
    return (int32_t)(remainder | -(uint32_t)(b == 0));
}

INLINED uint32_t remainder_unsigned(uint32_t a, uint32_t b) {
    return (a - divide_unsigned(a, b) * b) | -(uint32_t)(b == 0);
}

// A GPU divides in 32 bits where both numbers fit, which shows when the divisor is 0.
INLINED uint64_t divide_unsigned_64(uint64_t a, uint64_t b) {
    return b ? a / b : a >> 32 ? UINT64_MAX : UINT32_MAX;
}

INLINED int64_t divide_signed_64(int64_t a, int64_t b) {
    if (b == -1) return (int64_t)-(uint64_t)a;
    return b ? a / b : (int64_t)divide_unsigned_64(a, 0);
}

INLINED int64_t remainder_signed_64(int64_t a, int64_t b) {
    if (b == -1) return 0;
    return b ? a % b : -1;
}

// A float that does not fit an integer gives the nearest one that does.
INLINED int32_t saturate_signed(double a, int32_t for_nan) {
    if (isnan(a)) return for_nan;
    return a <= INT32_MIN ? INT32_MIN : a >= INT32_MAX ? INT32_MAX : (int32_t)a;
}

INLINED uint32_t saturate_unsigned(double a, uint32_t for_nan) {
    if (isnan(a)) return for_nan;
    return a <= 0 ? 0 : a >= UINT32_MAX ? UINT32_MAX : (uint32_t)a;
}

INLINED int64_t saturate_signed_64(double a) {
    if (isnan(a) || a <= -0x1p63) return INT64_MIN;
    return a >= 0x1p63 ? INT64_MAX : (int64_t)a;
}

INLINED uint64_t saturate_unsigned_64(double a) {
    if (isnan(a)) return (uint64_t)1 << 63;
    return a <= 0 ? 0 : a >= 0x1p64 ? UINT64_MAX : (uint64_t)a;
}

INLINED float float_of_bits(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

INLINED double double_of_bits(uint64_t bits) {
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

// Every NaN that single-precision arithmetic makes on an NVIDIA GPU is this one. A CPU's often has
// the sign bit set, and would print as "-nan".
INLINED uint32_t bits_of_float_result(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return (int32_t)(bits & 0x7fffffff) > 0x7f800000 ? 0x7fffffff : bits;
}

// fminf and fmaxf: a number wins over a NaN, and -0 is less than 0. With the magnitude of a
// negative float inverted, its bits compare as the float does, and no branch is needed.
INLINED float extreme_float(float a, float b, bool wants_larger) {
    int32_t a_bits = (int32_t)bits_of_float_result(a), b_bits = (int32_t)bits_of_float_result(b);
    bool a_is_larger =
        (a_bits ^ (a_bits >> 31 & INT32_MAX)) > (b_bits ^ (b_bits >> 31 & INT32_MAX));
    bool takes_a = (b_bits == INT32_MAX) | ((a_bits != INT32_MAX) & (a_is_larger == wants_larger));
    return float_of_bits(blend((uint32_t)b_bits, (uint32_t)a_bits, -(uint32_t)takes_a));
}

INLINED uint64_t bits_of_double(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

#endif
