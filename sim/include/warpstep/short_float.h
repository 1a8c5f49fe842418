// A 16-bit float type and its pair. cuda_fp16.h and cuda_bf16.h each include this, having defined
//   WS_HALF and WS_PAIR           the two types' names
//   WS_NAME(before, after)        a function's name: (__float2, _rn) is __float2half_rn
//   WS_TYPE_NAME(after)           a related type's name
//   WS_FRACTION_BITS
// Arithmetic is done in double, which is wide enough that rounding once more gives the exact
// result.
#ifndef WARPSTEP_SHORT_FLOAT_HELPERS
#define WARPSTEP_SHORT_FLOAT_HELPERS
#include "numerics.h"

#include <math.h>

namespace __warpstep {

template <class T> WARPSTEP_BOTH double as_double(T value) { return (double)value; }

// An integer that even a double cannot hold is rounded to odd, as __warpstep_sum_to_odd explains.
#define WS_WIDE_INTEGER(T)                                                                         \
    WARPSTEP_BOTH double as_double(T value) {                                                      \
        bool is_long = fabs((double)value) >= 0x1p53;                                              \
        return (double)select<T>(is_long, (value & ~(T)0x7ff) | (T)((value & 0x7ff) != 0) << 11,   \
                                 value);                                                           \
    }
WS_WIDE_INTEGER(long)
WS_WIDE_INTEGER(unsigned long)
WS_WIDE_INTEGER(long long)
WS_WIDE_INTEGER(unsigned long long)

WARPSTEP_BOTH int limited(float value, float low, float high) {
    return (int)select(value != value, 0.0f, fminf(fmaxf(value, low), high));
}

} // namespace __warpstep
#endif

// clang-format off
#define WS_NARROW(value, r) \
    __warpstep::from_bits<WS_HALF>(WARPSTEP_BY_SIDE(__warpstep_narrow, __warpstep_to_16_bits)( \
        value, WS_FRACTION_BITS, WARPSTEP_ROUND_##r))
#define WS_ARITHMETIC_TYPES(X) \
    X(double) X(float) X(short) X(unsigned short) X(int) X(unsigned) X(long) X(unsigned long) \
    X(long long) X(unsigned long long)

struct WS_TYPE_NAME(_raw) { unsigned short x; };
struct __align__(4) WS_TYPE_NAME(2_raw) { unsigned short x, y; };

struct WS_HALF {
    unsigned short __x;
    WS_HALF() = default;
    // A template is no copy constructor, so the type stays trivial to copy.
    template <int = 0> WARPSTEP_BOTH WS_HALF(const volatile WS_HALF &other) : __x(other.__x) {}
    WARPSTEP_BOTH constexpr WS_HALF(WS_TYPE_NAME(_raw) raw) : __x(raw.x) {}
    WARPSTEP_BOTH operator WS_TYPE_NAME(_raw)() const { return {__x}; }
#define WS_CONVERSIONS(T) \
    WARPSTEP_BOTH WS_HALF(T value) : WS_HALF(WS_NARROW(__warpstep::as_double(value), rn)) {} \
    WARPSTEP_BOTH void operator=(T value) volatile { __x = WS_HALF(value).__x; } \
    WARPSTEP_BOTH WS_HALF &operator=(T value) { return *this = WS_HALF(value); }
    WS_ARITHMETIC_TYPES(WS_CONVERSIONS)
    WARPSTEP_BOTH operator float() const {
        return WARPSTEP_BY_SIDE(__warpstep_widen, __warpstep_from_16_bits)(__x, WS_FRACTION_BITS);
    }
    WARPSTEP_BOTH explicit operator short() const { return __warpstep::limited(*this, SHRT_MIN, SHRT_MAX); }
    WARPSTEP_BOTH explicit operator unsigned short() const { return __warpstep::limited(*this, 0, USHRT_MAX); }
};

struct __align__(4) WS_PAIR {
    WS_HALF x, y;
    WS_PAIR() = default;
    WARPSTEP_BOTH constexpr WS_PAIR(WS_HALF x, WS_HALF y) : x(x), y(y) {}
    WARPSTEP_BOTH WS_PAIR(WS_TYPE_NAME(2_raw) raw) : WS_PAIR(__builtin_bit_cast(WS_PAIR, raw)) {}
    WARPSTEP_BOTH operator WS_TYPE_NAME(2_raw)() const { return {x.__x, y.__x}; }
};

// ---- Conversions ----
WARPSTEP_BOTH float WS_NAME(__, 2float)(WS_HALF a) { return a; }
WARPSTEP_BOTH WS_HALF WS_NAME(__float2, )(float a) { return a; }
WARPSTEP_BOTH WS_HALF WS_NAME(__double2, )(double a) {
    constexpr int quiet_nan = 0x8000 - (1 << (WS_FRACTION_BITS - 1));
    return __warpstep::from_bits<WS_HALF>(__warpstep::select<int>(a != a, quiet_nan, WS_HALF(a).__x));
}
WARPSTEP_BOTH short WS_NAME(__, _as_short)(WS_HALF a) { return a.__x; }
WARPSTEP_BOTH unsigned short WS_NAME(__, _as_ushort)(WS_HALF a) { return a.__x; }
WARPSTEP_BOTH WS_HALF WS_NAME(__short_as_, )(short a) { return __builtin_bit_cast(WS_HALF, a); }
WARPSTEP_BOTH WS_HALF WS_NAME(__ushort_as_, )(unsigned short a) { return __builtin_bit_cast(WS_HALF, a); }

#define WS_FROM(name, T, r) WARPSTEP_BOTH WS_HALF WS_NAME(__##name##2, _##r)(T a) { return WS_NARROW(__warpstep::as_double(a), r); }
#ifdef __CUDA__
#define WS_TO(name, T, r, value) WARPSTEP_DEVICE T WS_NAME(__, 2##name##_##r)(WS_HALF a) { return value; }
#else // plain C++ gets only what the host can call
#define WS_TO(name, T, r, value)
#endif
#define WS_ROUNDED(r) \
    WS_FROM(float, float, r) WS_FROM(short, short, r) WS_FROM(ushort, unsigned short, r) WS_FROM(int, int, r) \
    WS_FROM(uint, unsigned, r) WS_FROM(ll, long long, r) WS_FROM(ull, unsigned long long, r) \
    WS_TO(short,  short,              r, max(SHRT_MIN, min(__float2int_##r(a), SHRT_MAX))) \
    WS_TO(ushort, unsigned short,     r, min(__float2uint_##r(a), USHRT_MAX)) \
    WS_TO(int,    int,                r, __float2int_##r(a)) \
    WS_TO(uint,   unsigned,           r, __float2uint_##r(a)) \
    WS_TO(ll,     long long,          r, __float2ll_##r(a)) \
    WS_TO(ull,    unsigned long long, r, __float2ull_##r(a))
WS_TO(char,  signed char,   rz, __warpstep::limited(a, SCHAR_MIN, SCHAR_MAX))
WS_TO(uchar, unsigned char, rz, __warpstep::limited(a, 0, UCHAR_MAX))
WS_ROUNDED(rn) WS_ROUNDED(rz) WS_ROUNDED(ru) WS_ROUNDED(rd)

WARPSTEP_BOTH WS_PAIR WS_NAME(make_, 2)(WS_HALF x, WS_HALF y) { return {x, y}; }
WARPSTEP_BOTH WS_PAIR WS_NAME(__halves2, 2)(WS_HALF x, WS_HALF y) { return {x, y}; }
WARPSTEP_BOTH WS_PAIR WS_NAME(__floats2, 2_rn)(float x, float y) { return {x, y}; }
WARPSTEP_BOTH WS_PAIR WS_NAME(__float2, 2_rn)(float a) { return {a, a}; }
WARPSTEP_BOTH WS_PAIR WS_NAME(__float22, 2_rn)(float2 a) { return {a.x, a.y}; }
WARPSTEP_BOTH float2 WS_NAME(__, 22float2)(WS_PAIR a) { return {a.x, a.y}; }
#define WS_EXPANDED_NAME(before, after) WS_NAME(before, after)
WARPSTEP_BOTH WS_PAIR WS_EXPANDED_NAME(WS_NAME(__, 2), 2)(WS_HALF a) { return {a, a}; }
WARPSTEP_BOTH WS_PAIR __lowhigh2highlow(WS_PAIR a) { return {a.y, a.x}; }
#define WS_PART(part, x) \
    WARPSTEP_BOTH float __##part##2float(WS_PAIR a) { return a.x; } \
    WARPSTEP_BOTH WS_HALF WS_NAME(__##part##2, )(WS_PAIR a) { return a.x; } \
    WARPSTEP_BOTH WS_PAIR WS_NAME(__##part##2, 2)(WS_PAIR a) { return {a.x, a.x}; } \
    WARPSTEP_BOTH WS_PAIR WS_NAME(__##part##s2, 2)(WS_PAIR a, WS_PAIR b) { return {a.x, b.x}; }
WS_PART(low, x) WS_PART(high, y)

// ---- Arithmetic: __hadd(WS_HALF, WS_HALF) and __hadd2(WS_PAIR, WS_PAIR) ----
#define WS_WIDE(a) (double)(float)(a)
#define WS_UNARY(SIDE, one, two, value) \
    WARPSTEP_##SIDE WS_HALF one(WS_HALF h) { float a = h; return value; } \
    WARPSTEP_##SIDE WS_PAIR two(WS_PAIR a) { return {one(a.x), one(a.y)}; }
#define WS_BINARY(one, two, value) \
    WARPSTEP_BOTH WS_HALF one(WS_HALF x, WS_HALF y) { double a = WS_WIDE(x), b = WS_WIDE(y); return value; } \
    WARPSTEP_BOTH WS_PAIR two(WS_PAIR a, WS_PAIR b) { return {one(a.x, b.x), one(a.y, b.y)}; }
#define WS_FUSED(kind, finish) \
    WARPSTEP_BOTH WS_HALF __hfma##kind(WS_HALF a, WS_HALF b, WS_HALF c) { \
        double sum = WARPSTEP_BY_SIDE(__warpstep_add_to_odd, __warpstep_sum_to_odd)(WS_WIDE(a) * WS_WIDE(b), WS_WIDE(c)); \
        return finish; \
    } \
    WARPSTEP_BOTH WS_PAIR __hfma2##kind(WS_PAIR a, WS_PAIR b, WS_PAIR c) { \
        return {__hfma##kind(a.x, b.x, c.x), __hfma##kind(a.y, b.y, c.y)}; \
    }
#define WS_SATURATED(value) fmin(fmax(value, 0.0), 1.0)
#define WS_OR_NAN(is_nan, value) __warpstep::select<double>(is_nan, NAN, value)
#define WS_ROUNDINGS(name, op) \
    WS_BINARY(name, name##2, a op b) WS_BINARY(name##_rn, name##2_rn, a op b) \
    WS_BINARY(name##_sat, name##2_sat, WS_SATURATED(a op b))
WS_ROUNDINGS(__hadd, +) WS_ROUNDINGS(__hsub, -) WS_ROUNDINGS(__hmul, *)
WS_BINARY(__hdiv, __h2div, a / b)
WS_BINARY(__hmin, __hmin2, fmin(a, b))
WS_BINARY(__hmax, __hmax2, fmax(a, b))
WS_BINARY(__hmin_nan, __hmin2_nan, WS_OR_NAN(__builtin_isunordered(a, b), fmin(a, b)))
WS_BINARY(__hmax_nan, __hmax2_nan, WS_OR_NAN(__builtin_isunordered(a, b), fmax(a, b)))
WS_FUSED(, sum) WS_FUSED(_sat, WS_SATURATED(sum)) WS_FUSED(_relu, WS_OR_NAN(sum != sum, fmax(sum, 0.0)))
WS_UNARY(BOTH, __hneg, __hneg2, -a)
WS_UNARY(BOTH, __habs, __habs2, fabsf(a))
#ifdef __CUDA__
#define WS_MATH(name) WS_UNARY(DEVICE, h##name, h2##name, name##f(a))
WS_MATH(sin) WS_MATH(cos) WS_MATH(tanh) WS_MATH(exp) WS_MATH(exp2) WS_MATH(exp10) WS_MATH(log) WS_MATH(log2) WS_MATH(log10)
WS_MATH(sqrt) WS_MATH(rsqrt) WS_MATH(floor) WS_MATH(ceil) WS_MATH(trunc) WS_MATH(rint)
WS_UNARY(DEVICE, hrcp, h2rcp, 1 / a)
WS_UNARY(DEVICE, htanh_approx, h2tanh_approx, tanhf(a))
#endif
// a * b + c, where each pair is a complex number.
WARPSTEP_BOTH WS_PAIR __hcmadd(WS_PAIR a, WS_PAIR b, WS_PAIR c) {
    return {__hfma(__hneg(a.y), b.y, __hfma(a.x, b.x, c.x)), __hfma(a.y, b.x, __hfma(a.x, b.y, c.y))};
}

#define WS_OPERATOR(T, op, assign, function) \
    WARPSTEP_BOTH T operator op(const T &a, const T &b) { return function(a, b); } \
    WARPSTEP_BOTH T &operator assign(T &a, const T &b) { return a = function(a, b); }
#define WS_STEP(T, op, assign, one) \
    WARPSTEP_BOTH T &operator op(T &a) { return a assign one; } \
    WARPSTEP_BOTH T operator op(T &a, int) { T old = a; a assign one; return old; }
#define WS_OPERATORS(T, two, divide, one) \
    WS_OPERATOR(T, +, +=, __hadd##two) WS_OPERATOR(T, -, -=, __hsub##two) \
    WS_OPERATOR(T, *, *=, __hmul##two) WS_OPERATOR(T, /, /=, divide) \
    WS_STEP(T, ++, +=, one) WS_STEP(T, --, -=, one) \
    WARPSTEP_BOTH T operator+(const T &a) { return a; } \
    WARPSTEP_BOTH T operator-(const T &a) { return __hneg##two(a); }
WS_OPERATORS(WS_HALF, , __hdiv, WS_HALF(1)) WS_OPERATORS(WS_PAIR, 2, __h2div, WS_PAIR(1, 1))

// ---- Comparisons. With a NaN the plain ones are false and those that end in u are true ----
#define WS_TEST(name, holds) \
    WARPSTEP_BOTH bool __h##name(WS_HALF x, WS_HALF y) { float a = x, b = y; return holds; } \
    WARPSTEP_BOTH bool __hb##name##2(WS_PAIR a, WS_PAIR b) { return __h##name(a.x, b.x) & __h##name(a.y, b.y); } \
    WARPSTEP_BOTH WS_PAIR __h##name##2(WS_PAIR a, WS_PAIR b) { return {+__h##name(a.x, b.x), +__h##name(a.y, b.y)}; } \
    WARPSTEP_BOTH unsigned __h##name##2_mask(WS_PAIR a, WS_PAIR b) { \
        return __h##name(a.x, b.x) * 0xffffu | __h##name(a.y, b.y) * 0xffff0000u; \
    }
#define WS_COMPARISON(name, op, meaning) \
    WS_TEST(name, (a op b) & !__builtin_isunordered(a, b)) \
    WS_TEST(name##u, (a op b) | __builtin_isunordered(a, b)) \
    WARPSTEP_BOTH bool operator op(const WS_HALF &a, const WS_HALF &b) { return __h##meaning(a, b); } \
    WARPSTEP_BOTH bool operator op(const WS_PAIR &a, const WS_PAIR &b) { return __hb##meaning##2(a, b); }
WS_COMPARISON(eq, ==, eq) WS_COMPARISON(ne, !=, neu) WS_COMPARISON(lt, <, lt)
WS_COMPARISON(le, <=, le) WS_COMPARISON(gt, >, gt)   WS_COMPARISON(ge, >=, ge)
WARPSTEP_BOTH bool __hisnan(WS_HALF a) { return a != a; }
WARPSTEP_BOTH WS_PAIR __hisnan2(WS_PAIR a) { return __hneu2(a, a); }
WARPSTEP_BOTH int __hisinf(WS_HALF a) { return ((float)a == INFINITY) - ((float)a == -INFINITY); }

// ---- Between threads ----
#ifdef __CUDA__
WARPSTEP_SHUFFLES(WS_HALF) WARPSTEP_SHUFFLES(WS_PAIR)

WARPSTEP_DEVICE WS_HALF atomicAdd(WS_HALF *address, WS_HALF value) {
    constexpr int ordering = WARPSTEP_ORDERING(WARPSTEP_CLASSIC, WARPSTEP_SCOPE_DEVICE);
    WS_HALF found = __warpstep::atomic<WARPSTEP_ATOMIC_LOAD>(address, value, ordering), expected;
    do {
        expected = found;
        found = __warpstep::compare_and_swap(address, expected, expected + value, ordering);
    } while (found.__x != expected.__x);
    return found;
}
WARPSTEP_DEVICE WS_PAIR atomicAdd(WS_PAIR *address, WS_PAIR value) {
    return {atomicAdd(&address->x, value.x), atomicAdd(&address->y, value.y)};
}
#endif

#undef WS_HALF
#undef WS_PAIR
#undef WS_NAME
#undef WS_TYPE_NAME
#undef WS_FRACTION_BITS
// clang-format on
