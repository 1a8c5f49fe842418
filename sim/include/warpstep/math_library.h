// The math library and the intrinsics. This comes before <cmath>, whose using-declarations then
// bring the device's functions into std. The overloads that <cmath> adds are constexpr, which
// clang lets a kernel call.
#pragma once
#include "bits.h"
#include "vector_types.h"

#define ONE(R, name, A, value) __device__ R name(A);
#define TWO(R, name, A, B, value) __device__ R name(A, B);
#define THREE(R, name, A, B, C, value) __device__ R name(A, B, C);
#define ROUNDED_ONE(R, name, A, mode, value) __device__ R name(A);
#define ROUNDED_TWO(R, name, A, mode, value) __device__ R name(A, A);
#define ROUNDED_THREE(R, name, A, mode, value) __device__ R name(A, A, A);
#define PACKED_ONE(name, sign, value) __device__ unsigned name##2(unsigned), name##4(unsigned);
#define PACKED(name, sign, value)                                                                  \
    __device__ unsigned name##2(unsigned, unsigned), name##4(unsigned, unsigned);
extern "C" {
#include "library_list.h"
}

// Functions that are one instruction of the machine, or that have several results or arguments.
#define WARPSTEP_REAL_FUNCTIONS(T, f)                                                              \
    static WARPSTEP_DEVICE T sqrt##f(T x) { return __builtin_sqrt##f(x); }                         \
    static WARPSTEP_DEVICE T fabs##f(T x) { return __builtin_fabs##f(x); }                         \
    static WARPSTEP_DEVICE T fma##f(T a, T b, T c) { return __builtin_fma##f(a, b, c); }           \
    static WARPSTEP_DEVICE T copysign##f(T x, T sign) { return __builtin_copysign##f(x, sign); }   \
    static WARPSTEP_DEVICE T nan##f(const char *) { return __builtin_nan##f(""); }                 \
    static WARPSTEP_DEVICE T frexp##f(T x, int *exponent) {                                        \
        int found = __warpstep_exponent(x);                                                        \
        *exponent = found;                                                                         \
        return ldexp##f(x, -found);                                                                \
    }                                                                                              \
    static WARPSTEP_DEVICE T modf##f(T x, T *whole) {                                              \
        *whole = trunc##f(x);                                                                      \
        return (T)__warpstep_fraction(x);                                                          \
    }                                                                                              \
    static WARPSTEP_DEVICE T remquo##f(T x, T y, int *quotient) {                                  \
        *quotient = __warpstep_quotient(x, y);                                                     \
        return remainder##f(x, y);                                                                 \
    }                                                                                              \
    static WARPSTEP_DEVICE void sincos##f(T x, T *sine, T *cosine) {                               \
        *sine = sin##f(x);                                                                         \
        *cosine = cos##f(x);                                                                       \
    }                                                                                              \
    static WARPSTEP_DEVICE T norm4d##f(T a, T b, T c, T d) {                                       \
        return (T)hypot(norm3d(a, b, c), d);                                                       \
    }                                                                                              \
    static WARPSTEP_DEVICE T rnorm4d##f(T a, T b, T c, T d) {                                      \
        return (T)(1 / norm4d(a, b, c, d));                                                        \
    }                                                                                              \
    static WARPSTEP_DEVICE T norm##f(int count, const T *components) {                             \
        double length = 0;                                                                         \
        for (int i = 0; i < count; i++) length = hypot(length, components[i]);                     \
        return (T)length;                                                                          \
    }                                                                                              \
    static WARPSTEP_DEVICE T rnorm##f(int count, const T *components) {                            \
        return 1 / norm##f(count, components);                                                     \
    }
WARPSTEP_REAL_FUNCTIONS(double, )
WARPSTEP_REAL_FUNCTIONS(float, f)

static WARPSTEP_DEVICE void __sincosf(float x, float *sine, float *cosine) {
    sincosf(x, sine, cosine);
}
static WARPSTEP_DEVICE int abs(int x) { return __builtin_elementwise_abs(x); }
static WARPSTEP_DEVICE long labs(long x) { return __builtin_elementwise_abs(x); }
static WARPSTEP_DEVICE long long llabs(long long x) { return __builtin_elementwise_abs(x); }

// The overloads of <cmath> that are not constexpr.
namespace std {
static WARPSTEP_DEVICE long abs(long x) { return labs(x); }
static WARPSTEP_DEVICE long long abs(long long x) { return llabs(x); }
static WARPSTEP_DEVICE float frexp(float x, int *exponent) { return frexpf(x, exponent); }
static WARPSTEP_DEVICE float modf(float x, float *whole) { return modff(x, whole); }
static WARPSTEP_DEVICE float remquo(float x, float y, int *low) { return remquof(x, y, low); }
} // namespace std

#define WARPSTEP_MIN_AND_MAX(R, prefix, suffix, A, B)                                              \
    WARPSTEP_BOTH R prefix##min##suffix(A a, B b) {                                                \
        return __builtin_elementwise_min((R)a, (R)b);                                              \
    }                                                                                              \
    WARPSTEP_BOTH R prefix##max##suffix(A a, B b) { return __builtin_elementwise_max((R)a, (R)b); }
// Where two types are mixed, the second wins.
#define WARPSTEP_MIXED_MIN_AND_MAX(A, B)                                                           \
    WARPSTEP_MIN_AND_MAX(A, , , A, A)                                                              \
    WARPSTEP_MIN_AND_MAX(B, , , A, B)                                                              \
    WARPSTEP_MIN_AND_MAX(B, , , B, A) WARPSTEP_MIN_AND_MAX(B, , , B, B)
WARPSTEP_MIXED_MIN_AND_MAX(int, unsigned)
WARPSTEP_MIXED_MIN_AND_MAX(long, unsigned long)
WARPSTEP_MIXED_MIN_AND_MAX(long long, unsigned long long)
WARPSTEP_MIXED_MIN_AND_MAX(float, double)
WARPSTEP_MIN_AND_MAX(unsigned, u, , unsigned, unsigned)
WARPSTEP_MIN_AND_MAX(long long, ll, , long long, long long)
WARPSTEP_MIN_AND_MAX(unsigned long long, ull, , unsigned long long, unsigned long long)

#define WARPSTEP_REINTERPRET(name, From, To)                                                       \
    WARPSTEP_DEVICE To name(From value) { return __builtin_bit_cast(To, value); }
WARPSTEP_REINTERPRET(__float_as_int, float, int)
WARPSTEP_REINTERPRET(__float_as_uint, float, unsigned)
WARPSTEP_REINTERPRET(__int_as_float, int, float)
WARPSTEP_REINTERPRET(__uint_as_float, unsigned, float)
WARPSTEP_REINTERPRET(__double_as_longlong, double, long long)
WARPSTEP_REINTERPRET(__longlong_as_double, long long, double)
WARPSTEP_DEVICE int __double2hiint(double x) { return (int)(__double_as_longlong(x) >> 32); }
WARPSTEP_DEVICE int __double2loint(double x) { return (int)__double_as_longlong(x); }
WARPSTEP_DEVICE double __hiloint2double(int high, int low) {
    return __longlong_as_double((unsigned long long)high << 32 | (unsigned)low);
}
WARPSTEP_DEVICE double __int2double_rn(int x) { return x; }
WARPSTEP_DEVICE double __uint2double_rn(unsigned x) { return x; }

WARPSTEP_DEVICE int __isnan(double x) { return __builtin_isnan(x); }
WARPSTEP_DEVICE int __isinf(double x) { return __builtin_isinf(x); }
WARPSTEP_DEVICE int __isnanf(float x) { return __builtin_isnan(x); }
WARPSTEP_DEVICE int __isinff(float x) { return __builtin_isinf(x); }
WARPSTEP_DEVICE int __finitef(float x) { return __builtin_isfinite(x); }

#define WARPSTEP_DOT_PRODUCTS(T, Halves, Bytes, signs)                                             \
    WARPSTEP_DEVICE T __dp4a(T a, T b, T c) { return __warpstep_dot_4(a, b, signs) + c; }          \
    WARPSTEP_DEVICE T __dp2a_lo(T a, T b, T c) { return __warpstep_dot_2(a, b, signs) + c; }       \
    WARPSTEP_DEVICE T __dp2a_hi(T a, T b, T c) { return __dp2a_lo(a, b >> 16, c); }                \
    WARPSTEP_DEVICE T __dp4a(Bytes a, Bytes b, T c) {                                              \
        return __dp4a(__builtin_bit_cast(T, a), __builtin_bit_cast(T, b), c);                      \
    }                                                                                              \
    WARPSTEP_DEVICE T __dp2a_lo(Halves a, Bytes b, T c) {                                          \
        return __dp2a_lo(__builtin_bit_cast(T, a), __builtin_bit_cast(T, b), c);                   \
    }                                                                                              \
    WARPSTEP_DEVICE T __dp2a_hi(Halves a, Bytes b, T c) {                                          \
        return __dp2a_hi(__builtin_bit_cast(T, a), __builtin_bit_cast(T, b), c);                   \
    }
WARPSTEP_DOT_PRODUCTS(int, short2, char4, 3)
WARPSTEP_DOT_PRODUCTS(unsigned, ushort2, uchar4, 0)

// Hopper's three-way minima and maxima.
#define WARPSTEP_THREE_WAY(T, suffix, pick)                                                        \
    WARPSTEP_BOTH T __vi##pick##3_##suffix(T a, T b, T c) { return pick(pick(a, b), c); }          \
    WARPSTEP_BOTH T __viadd##pick##_##suffix(T a, T b, T c) { return pick(a + b, c); }
WARPSTEP_THREE_WAY(int, s32, min)
WARPSTEP_THREE_WAY(int, s32, max)
WARPSTEP_THREE_WAY(unsigned, u32, min)
WARPSTEP_THREE_WAY(unsigned, u32, max)

// Sums of absolute differences: a dot product with ones adds the components up.
#define WARPSTEP_SUMS_OF_DIFFERENCES(sign)                                                         \
    WARPSTEP_DEVICE unsigned __vsad##sign##2(unsigned a, unsigned b) {                             \
        return __warpstep_dot_2(__vabsdiff##sign##2(a, b), 0x0101, 0);                             \
    }                                                                                              \
    WARPSTEP_DEVICE unsigned __vsad##sign##4(unsigned a, unsigned b) {                             \
        return __warpstep_dot_4(__vabsdiff##sign##4(a, b), 0x01010101, 0);                         \
    }
WARPSTEP_SUMS_OF_DIFFERENCES(s)
WARPSTEP_SUMS_OF_DIFFERENCES(u)
