// What the entries of the library's lists compute, where one expression is not enough.
#ifndef SIM_VM_LIBRARY_HELPERS_H
#define SIM_VM_LIBRARY_HELPERS_H

#include "sim/include/warpstep/numerics.h"
#include "sim/include/warpstep/random_jump.h"
#include "sim/vm/arithmetic.h"

#include <math.h>

// A NaN loses to a number, and -0 is less than +0.
static inline double smaller_real(double a, double b) {
    return isnan(b) || a < b || (a == b && signbit(a)) ? a : b;
}

static inline double larger_real(double a, double b) {
    return isnan(b) || a > b || (a == b && !signbit(a)) ? a : b;
}

static inline int binary_exponent(double value) {
    int exponent = 0;
    if (isfinite(value)) frexp(value, &exponent);
    return exponent;
}

static inline double fraction_part(double value) {
    double whole;
    return modf(value, &whole);
}

// The sign and the low three bits of the quotient that remainder() takes away.
static inline int low_quotient(double dividend, double divisor) {
    int quotient = 0;
    remquo(dividend, divisor, &quotient);
    return quotient % 8;
}

// Halving first keeps the length from overflowing.
static inline double inverse_length(double x, double y, double z) {
    return 0.5 / hypot(hypot(x / 2, y / 2), z / 2);
}

// The power series. Its terms are all positive, and 1,000 suffice wherever the sum is finite.
static inline double modified_bessel(int order, double x) {
    double term = order ? x / 2 : 1, sum = term;
    for (int k = 1; k < 1000 && term != 0; k++) {
        term *= x * x / (4.0 * k * (k + order));
        sum += term;
    }
    return sum;
}

static inline uint64_t low_bits(unsigned count) {
    return count < 64 ? ((uint64_t)1 << count) - 1 : UINT64_MAX;
}

static inline int64_t sign_extend(uint64_t value, unsigned width) {
    return (int64_t)(value << (64 - width)) >> (64 - width);
}

static inline uint64_t join_words(uint32_t high, uint32_t low) {
    return (uint64_t)high << 32 | low;
}

static inline int leading_zeros(uint64_t value, int width) {
    return value ? __builtin_clzll(value) - (64 - width) : width;
}

static inline uint64_t reverse_bits(uint64_t value, int width) {
    uint64_t reversed = 0;
    for (int bit = 0; bit < width; bit++) reversed = reversed << 1 | (value >> bit & 1);
    return reversed;
}

static inline uint64_t high_product(uint64_t a, uint64_t b) {
    return __extension__(uint64_t)((unsigned __int128)a * b >> 64);
}

// Each nibble of the selector picks one of eight bytes. Its top bit asks for that byte's sign.
static inline uint32_t permute_bytes(uint32_t low, uint32_t high, uint32_t selector) {
    uint32_t result = 0;
    for (int place = 0; place < 4; place++, selector >>= 4) {
        uint32_t byte = join_words(high, low) >> 8 * (selector & 7) & 0xff;
        if (selector & 8) byte = byte & 0x80 ? 0xff : 0;
        result |= byte << 8 * place;
    }
    return result;
}

// The place of the nth set bit from `start`, upwards or, for a negative n, downwards.
static inline uint32_t find_set_bit(uint32_t mask, uint32_t start, int64_t nth) {
    if (nth == 0) return start < 32 && mask >> start & 1 ? start : UINT32_MAX;
    int step = nth > 0 ? 1 : -1;
    for (uint32_t place = start; place < 32; place += step) {
        if (mask >> place & 1) nth -= step;
        if (nth == 0) return place;
    }
    return UINT32_MAX;
}

// 64 if there are too few.
static inline int nth_set_bit(uint64_t bits, uint32_t rank) {
    for (; bits && rank; rank--) bits &= bits - 1;
    return bits ? __builtin_ctzll(bits) : 64;
}

static inline uint64_t gather_bits(uint64_t bits, uint64_t places) {
    uint64_t gathered = 0;
    for (int rank = 0; places; rank++, places &= places - 1)
        gathered |= (bits >> __builtin_ctzll(places) & 1) << rank;
    return gathered;
}

static inline int component(uint32_t word, int index, int width, bool is_signed) {
    uint64_t bits = word >> index * width & low_bits(width);
    return (int)(is_signed ? sign_extend(bits, width) : (int64_t)bits);
}

static inline uint32_t dot_product(uint32_t a, uint32_t bytes, int width, int signs) {
    uint32_t sum = 0;
    for (int i = 0; i < 32 / width; i++)
        sum += component(a, i, width, signs & 1) * component(bytes, i, 8, signs & 2);
    return sum;
}

// PTX's bfe. A signed field that runs off the top takes the word's sign.
static inline uint64_t extract_field(uint64_t value, uint8_t start, uint8_t length, int width,
                                     bool is_signed) {
    if (length == 0) return 0;
    int kept = LARGER(0, SMALLER(length, width - start));
    uint64_t field = kept ? value >> start & low_bits(kept) : 0;
    bool negative = is_signed && value >> (SMALLER(start + length, width) - 1) & 1;
    return (negative ? field | ~low_bits(kept) : field) & low_bits(width);
}

// PTX's bfi.
static inline uint64_t insert_field(uint64_t field, uint64_t into, uint8_t start, uint8_t length) {
    if (start >= 64) return into;
    uint64_t mask = low_bits(length) << start;
    return (into & ~mask) | (field << start & mask);
}

// Whether a number is in one of the classes of llvm.is.fpclass.
static inline bool is_in_class(int class, bool negative, unsigned classes) {
    if (class == FP_NAN) return classes & 3;
    int from_zero = class == FP_ZERO ? 0 : class == FP_SUBNORMAL ? 1 : class == FP_NORMAL ? 2 : 3;
    return classes >> (negative ? 5 - from_zero : 6 + from_zero) & 1;
}

// A tf32 is a float whose low 13 bits are ignored.
static inline uint32_t round_to_tf32(uint32_t bits, int rounding) {
    enum { IGNORED = 0x1fff, HALF_WAY = 0x1000 };
    if (isnan(float_of_bits(bits)))
        return rounding == WARPSTEP_ROUND_rna ? bits & ~IGNORED : 0x7fffe000;
    if (rounding == WARPSTEP_ROUND_rna) bits += HALF_WAY;
    if (rounding == WARPSTEP_ROUND_rn) bits += HALF_WAY - 1 + (bits >> 13 & 1);
    return bits & ~IGNORED;
}

#endif
