// The 8-bit floats e4m3 and e5m2, alone and in twos and fours. They are for storage: to compute
// with one, convert it. Constructors round to the nearest, and stop at the largest finite value.
#pragma once
#include "cuda_bf16.h"
#include "cuda_fp16.h"

typedef unsigned char __nv_fp8_storage_t;
typedef unsigned short __nv_fp8x2_storage_t;
typedef unsigned __nv_fp8x4_storage_t;
typedef enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE } __nv_saturation_t;
typedef enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 } __nv_fp8_interpretation_t;

// clang-format off
WARPSTEP_BOTH __nv_fp8_storage_t __warpstep_to_fp8(double x, __nv_saturation_t saturation,
                                                   __nv_fp8_interpretation_t format) {
    return WARPSTEP_BY_SIDE(__warpstep_narrow_8, __warpstep_to_8_bits)(x, 3 - format, saturation);
}
// A NaN that was a double becomes another NaN of e5m2 than any other does.
WARPSTEP_BOTH __nv_fp8_storage_t __nv_cvt_double_to_fp8(double x, __nv_saturation_t saturation,
                                                        __nv_fp8_interpretation_t format) {
    return __warpstep_to_fp8(x, saturation, format) - ((x != x) & (format == __NV_E5M2));
}
WARPSTEP_BOTH __half_raw __nv_cvt_fp8_to_halfraw(__nv_fp8_storage_t x, __nv_fp8_interpretation_t format) {
    return __half(WARPSTEP_BY_SIDE(__warpstep_widen_8, __warpstep_from_8_bits)(x, 3 - format));
}
WARPSTEP_BOTH __half2_raw __nv_cvt_fp8x2_to_halfraw2(__nv_fp8x2_storage_t x, __nv_fp8_interpretation_t format) {
    return {__nv_cvt_fp8_to_halfraw(x & 0xff, format).x, __nv_cvt_fp8_to_halfraw(x >> 8, format).x};
}

#define WS_TO_FP8(name, Pair, Value, ValuePair) \
    WARPSTEP_BOTH __nv_fp8x2_storage_t __nv_cvt_##name##2_to_fp8x2(Pair x, __nv_saturation_t saturation, \
                                                                   __nv_fp8_interpretation_t format) { \
        ValuePair pair = x; \
        return __warpstep_to_fp8((Value)pair.x, saturation, format) | \
               __warpstep_to_fp8((Value)pair.y, saturation, format) << 8; \
    }
WS_TO_FP8(double, double2, double, double2)
WS_TO_FP8(float, float2, float, float2)
WS_TO_FP8(halfraw, __half2_raw, float, __half2)
WS_TO_FP8(bfloat16raw, __nv_bfloat162_raw, float, __nv_bfloat162)
#undef WS_TO_FP8
#define WS_TO_FP8(name, T, Value) \
    WARPSTEP_BOTH __nv_fp8_storage_t __nv_cvt_##name##_to_fp8(T x, __nv_saturation_t saturation, \
                                                              __nv_fp8_interpretation_t format) { \
        return __warpstep_to_fp8((float)(Value)x, saturation, format); \
    }
WS_TO_FP8(float, float, float)
WS_TO_FP8(halfraw, __half_raw, __half)
WS_TO_FP8(bfloat16raw, __nv_bfloat16_raw, __nv_bfloat16)
#undef WS_TO_FP8

#define WS_FROM_NUMBER(One, format, T) \
    WARPSTEP_BOTH explicit One(T value) : __x(__warpstep_to_fp8((float)value, __NV_SATFINITE, format)) {}
#define WS_TO_SMALL(T, low, high) \
    WARPSTEP_BOTH explicit operator T() const { return (T)__warpstep::limited((float)*this, low, high); }
#define WS_TO_LARGE(T) \
    WARPSTEP_BOTH explicit operator T() const { return (T)(float)*this; }
#define WS_FP8_TYPES(One, Two, Four, format) \
    struct One { \
        __nv_fp8_storage_t __x; \
        One() = default; \
        WARPSTEP_BOTH explicit One(double value) : __x(__nv_cvt_double_to_fp8(value, __NV_SATFINITE, format)) {} \
        WS_FROM_NUMBER(One, format, float) \
        WS_FROM_NUMBER(One, format, __half) WS_FROM_NUMBER(One, format, __nv_bfloat16) \
        WS_FROM_NUMBER(One, format, short) WS_FROM_NUMBER(One, format, unsigned short) \
        WS_FROM_NUMBER(One, format, int) WS_FROM_NUMBER(One, format, unsigned) \
        WS_FROM_NUMBER(One, format, long) WS_FROM_NUMBER(One, format, unsigned long) \
        WS_FROM_NUMBER(One, format, long long) WS_FROM_NUMBER(One, format, unsigned long long) \
        WARPSTEP_BOTH explicit operator __half() const { return __nv_cvt_fp8_to_halfraw(__x, format); } \
        WARPSTEP_BOTH explicit operator float() const { return __half(__nv_cvt_fp8_to_halfraw(__x, format)); } \
        WARPSTEP_BOTH explicit operator double() const { return (float)*this; } \
        WARPSTEP_BOTH explicit operator __nv_bfloat16() const { return (float)*this; } \
        WARPSTEP_BOTH explicit operator bool() const { return __x & 0x7f; } \
        WS_TO_SMALL(char, CHAR_MIN, CHAR_MAX) WS_TO_SMALL(signed char, SCHAR_MIN, SCHAR_MAX) \
        WS_TO_SMALL(unsigned char, 0, UCHAR_MAX) WS_TO_SMALL(short, SHRT_MIN, SHRT_MAX) \
        WS_TO_SMALL(unsigned short, 0, USHRT_MAX) WS_TO_LARGE(int) WS_TO_LARGE(unsigned) WS_TO_LARGE(long) \
        WS_TO_LARGE(unsigned long) WS_TO_LARGE(long long) WS_TO_LARGE(unsigned long long) \
    }; \
    struct Two { \
        __nv_fp8x2_storage_t __x; \
        Two() = default; \
        WARPSTEP_BOTH explicit Two(double2 x) : __x(__nv_cvt_double2_to_fp8x2(x, __NV_SATFINITE, format)) {} \
        WARPSTEP_BOTH explicit Two(float2 x) : Two(double2{x.x, x.y}) {} \
        WARPSTEP_BOTH explicit Two(__half2 x) : Two(__half22float2(x)) {} \
        WARPSTEP_BOTH explicit Two(__nv_bfloat162 x) : Two(__bfloat1622float2(x)) {} \
        WARPSTEP_BOTH explicit operator __half2() const { return __nv_cvt_fp8x2_to_halfraw2(__x, format); } \
        WARPSTEP_BOTH explicit operator float2() const { return __half22float2(__nv_cvt_fp8x2_to_halfraw2(__x, format)); } \
    }; \
    struct Four { \
        __nv_fp8x4_storage_t __x; \
        Four() = default; \
        WARPSTEP_BOTH explicit Four(double4 x) : __x(Two(double2{x.x, x.y}).__x | (unsigned)Two(double2{x.z, x.w}).__x << 16) {} \
        WARPSTEP_BOTH explicit Four(float4 x) : Four(double4{x.x, x.y, x.z, x.w}) {} \
        WARPSTEP_BOTH explicit Four(__half2 low, __half2 high) : __x(Two(low).__x | (unsigned)Two(high).__x << 16) {} \
        WARPSTEP_BOTH explicit Four(__nv_bfloat162 low, __nv_bfloat162 high) : __x(Two(low).__x | (unsigned)Two(high).__x << 16) {} \
        WARPSTEP_BOTH explicit operator float4() const { \
            float2 low = __half22float2(__nv_cvt_fp8x2_to_halfraw2(__x & 0xffff, format)); \
            float2 high = __half22float2(__nv_cvt_fp8x2_to_halfraw2(__x >> 16, format)); \
            return {low.x, low.y, high.x, high.y}; \
        } \
    };
WS_FP8_TYPES(__nv_fp8_e4m3, __nv_fp8x2_e4m3, __nv_fp8x4_e4m3, __NV_E4M3)
WS_FP8_TYPES(__nv_fp8_e5m2, __nv_fp8x2_e5m2, __nv_fp8x4_e5m2, __NV_E5M2)
#undef WS_FP8_TYPES
#undef WS_TO_LARGE
#undef WS_TO_SMALL
#undef WS_FROM_NUMBER
// clang-format on
