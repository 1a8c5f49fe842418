// Arithmetic that the C library lacks. It is plain C, because both the machine (for kernels) and
// the user's host code need it.
#ifndef WARPSTEP_NUMERICS_H
#define WARPSTEP_NUMERICS_H

#include <math.h>

// NOLINTBEGIN(bugprone-reserved-identifier): these names must not clash with a user's.

// sin(pi x), exact where x is a multiple of a half.
static inline double __warpstep_sinpi(double x) {
    double turn = remainder(x, 2);
    if (fabs(turn) > 0.5) turn = copysign(1, turn) - turn;
    return turn == 0 ? copysign(0, x) : sin(M_PI * turn);
}

static inline double __warpstep_cospi(double x) {
    double turn = fabs(remainder(x, 2));
    return turn < 0.25 ? cos(M_PI * turn) : sin(M_PI * (0.5 - turn));
}

// exp(x * x) * erfc(x). For a large x the factors overflow, so a continued fraction takes over.
static inline double __warpstep_erfcx(double x) {
    if (x < 4) return exp(x * x) * erfc(x);
    double tail = x;
    for (int depth = 60; depth > 0; depth--) tail = x + depth * 0.5 / tail;
    return M_2_SQRTPI / 2 / tail;
}

static inline double __warpstep_erfcinv(double y);

// Newton's method, in the middle of the range.
static inline double __warpstep_erfinv(double y) {
    if (fabs(y) > 0.5) return copysign(__warpstep_erfcinv(1 - fabs(y)), y);
    double x = y;
    for (int step = 0; step < 6; step++) x -= (erf(x) - y) * exp(x * x) / M_2_SQRTPI;
    return x;
}

// Newton's method on log(erfc(x)), which stays well behaved far out in the tail.
static inline double __warpstep_erfcinv(double y) {
    if (y > 1.5) return -__warpstep_erfcinv(2 - y);
    if (y >= 0.5) return __warpstep_erfinv(1 - y);
    if (y == 0) return INFINITY;
    double x = sqrt(-log(y));
    for (int step = 0; step < 8; step++) {
        double scaled = __warpstep_erfcx(x);
        x += (log(scaled) - x * x - log(y)) * scaled / M_2_SQRTPI;
    }
    return x;
}

// Subtracting from 0, unlike negating, gives +0 at one half.
static inline double __warpstep_normcdfinv(double y) {
    return 0 - M_SQRT2 * __warpstep_erfcinv(2 * y);
}

// A 16-bit float has a sign, an exponent and `fraction_bits`: 10 for half and 7 for bfloat16.
static inline float __warpstep_from_16_bits(unsigned bits, int fraction_bits) {
    int top_exponent = 0x7fff >> fraction_bits, one = 1 << fraction_bits;
    int exponent = (int)(bits & 0x7fff) >> fraction_bits, fraction = (int)bits & (one - 1);
    int scale = -top_exponent / 2 - fraction_bits;
    if (exponent == top_exponent && fraction) return NAN;
    double size = exponent == top_exponent ? INFINITY
                  : exponent               ? ldexp(one + fraction, exponent + scale)
                                           : ldexp(fraction, 1 + scale);
    return (float)(bits & 0x8000 ? -size : size);
}

enum {
    WARPSTEP_ROUND_rn,
    WARPSTEP_ROUND_rz,
    WARPSTEP_ROUND_ru,
    WARPSTEP_ROUND_rd,
    WARPSTEP_ROUND_rna
};

static inline unsigned __warpstep_to_16_bits(double value, int fraction_bits, int rounding) {
    if (isnan(value)) return 0x7fff;
    int top_exponent = 0x7fff >> fraction_bits, lowest = 1 - top_exponent / 2;
    unsigned sign = signbit(value) ? 0x8000 : 0, infinity = top_exponent << fraction_bits;
    if (isinf(value)) return sign | infinity;

    // Count units of the last place. A carry out of the fraction raises the exponent by itself.
    int exponent = fabs(value) < ldexp(1, lowest) ? lowest : ilogb(value);
    double units = ldexp(fabs(value), fraction_bits - exponent);
    int nearest = rounding == WARPSTEP_ROUND_rn;
    int outward = rounding == (sign ? WARPSTEP_ROUND_rd : WARPSTEP_ROUND_ru);
    units = nearest ? rint(units) : outward ? ceil(units) : floor(units);
    unsigned bits = ((unsigned)(exponent - lowest) << fraction_bits) + (unsigned)units;
    return sign | (bits < infinity ? bits : nearest || outward ? infinity : infinity - 1);
}

// An 8-bit float has 3 fraction bits (e4m3) or 2 (e5m2). e5m2 is the upper byte of a half. e4m3 has
// no infinity: its top exponent holds numbers too, and only all ones is a NaN.
static inline float __warpstep_from_8_bits(unsigned bits, int fraction_bits) {
    if (fraction_bits == 2) return __warpstep_from_16_bits(bits << 8, 10);
    if ((bits & 0x7f) == 0x7f) return NAN;
    return __warpstep_from_16_bits((bits & 0x80) << 8 | (bits & 0x7f) << 7, 10) * 256;
}

// To the nearest. What is too large becomes the largest number, or else the code after that.
static inline unsigned __warpstep_to_8_bits(double value, int fraction_bits, int saturates) {
    if (isnan(value)) return 0x7f;
    int lowest = fraction_bits == 2 ? -14 : -6;
    unsigned sign = signbit(value) ? 0x80 : 0, largest = fraction_bits == 2 ? 0x7b : 0x7e;
    double size = fmin(fabs(value), 0x1p20);
    int exponent = size < ldexp(1, lowest) ? lowest : ilogb(size);
    unsigned bits = ((unsigned)(exponent - lowest) << fraction_bits) +
                    (unsigned)rint(ldexp(size, fraction_bits - exponent));
    if (bits <= largest) return sign | bits;
    return sign | (largest + !saturates);
}

// Where even a double must round, its last bit is set to remember that something was lost.
// Otherwise a value just beside a tie could become the tie, and then round the wrong way.
static inline double __warpstep_sum_to_odd(double a, double b) {
    double sum = a + b, from_b = sum - a, lost = (a - (sum - from_b)) + (b - from_b);
    unsigned long long bits;
    __builtin_memcpy(&bits, &sum, sizeof bits);
    if (lost < 0 || lost > 0) bits = (bits - ((lost < 0) != (sum < 0))) | 1;
    __builtin_memcpy(&sum, &bits, sizeof bits);
    return sum;
}

// NOLINTEND(bugprone-reserved-identifier)
#endif
