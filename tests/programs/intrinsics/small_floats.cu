// The 8-bit floats, tf32, and PTX's arithmetic on 16-bit floats.
#include <cuda_fp8.h>
#include <mma.h>

// clang-format off
#define PTX(name, Result, result, text, ...) \
    __device__ Result name(unsigned u, unsigned v, unsigned w, float x, float y) { \
        Result r; \
        asm(text : result(r) : __VA_ARGS__); \
        return r; \
    }
#define PAIRS(name, text) PTX(name, unsigned, "=r", text, "r"(u), "r"(v), "r"(w))
#define FLOATS_TO_32(name, text) PTX(name, unsigned, "=r", text, "f"(x), "f"(y))
#define FLOATS_TO_16(name, text) PTX(name, unsigned short, "=h", text, "f"(x), "f"(y))
#define SHORTS(name, text) PTX(name, unsigned short, "=h", text, "h"((unsigned short)u), "h"((unsigned short)v))
FLOATS_TO_32(to_f16x2,        "cvt.rn.f16x2.f32 %0, %1, %2;")
FLOATS_TO_32(to_f16x2_relu,   "cvt.rz.relu.f16x2.f32 %0, %1, %2;")
FLOATS_TO_32(to_bf16x2,       "cvt.rn.satfinite.bf16x2.f32 %0, %1, %2;")
FLOATS_TO_32(to_tf32_away,    "cvt.rna.tf32.f32 %0, %1;")
FLOATS_TO_32(to_tf32_nearest, "cvt.rn.tf32.f32 %0, %1;")
FLOATS_TO_32(to_tf32_zero,    "cvt.rz.tf32.f32 %0, %1;")
FLOATS_TO_16(to_bf16,         "cvt.rz.bf16.f32 %0, %1;")
FLOATS_TO_16(to_e4m3x2,       "cvt.rn.satfinite.e4m3x2.f32 %0, %1, %2;")
FLOATS_TO_16(to_e5m2x2,       "cvt.rn.satfinite.relu.e5m2x2.f32 %0, %1, %2;")
PTX(from_e4m3x2, unsigned, "=r", "cvt.rn.f16x2.e4m3x2 %0, %1;", "h"((unsigned short)u))
PTX(from_e5m2x2, unsigned, "=r", "cvt.rn.f16x2.e5m2x2 %0, %1;", "h"((unsigned short)u))
PTX(halves_to_e4m3x2, unsigned short, "=h", "cvt.rn.satfinite.e4m3x2.f16x2 %0, %1;", "r"(u))
PTX(from_bf16, float, "=f", "cvt.f32.bf16 %0, %1;", "h"((unsigned short)u))
PAIRS(add_f16x2,      "add.f16x2 %0, %1, %2;")
PAIRS(sub_f16x2,      "sub.ftz.f16x2 %0, %1, %2;")
PAIRS(mul_f16x2,      "mul.sat.f16x2 %0, %1, %2;")
PAIRS(fma_f16x2,      "fma.rn.f16x2 %0, %1, %2, %3;")
PAIRS(fma_f16x2_relu, "fma.rn.relu.f16x2 %0, %1, %2, %3;")
PAIRS(fma_bf16x2,     "fma.rn.bf16x2 %0, %1, %2, %3;")
PAIRS(add_bf16x2,     "add.bf16x2 %0, %1, %2;")
PAIRS(min_f16x2,      "min.f16x2 %0, %1, %2;")
PAIRS(max_bf16x2,     "max.NaN.bf16x2 %0, %1, %2;")
PAIRS(neg_f16x2,      "neg.f16x2 %0, %1;")
SHORTS(mul_f16,       "mul.f16 %0, %1, %2;")
SHORTS(abs_bf16,      "abs.bf16 %0, %1;")

// Every exponent of both formats, with fractions on and beside the ties.
__device__ float spread(int t) { return ldexpf((t & 1 ? -1 : 1) * (16 + t / 2 % 9) / 16.0f, t / 18 - 16); }
template <class T> __device__ T with_bits(unsigned bits) { T value; value.__x = bits; return value; }
__device__ unsigned halves(float x, float y) { __half2_raw pair = __floats2half2_rn(x, y); return pair.x | pair.y << 16; }

#define FROM_BITS(EXACT, name) EXACT(name(u * 40503 + t, v, w, x, y)) EXACT(name(halves(x, y), halves(y, z), halves(z, x), x, y))
#define FROM_FLOATS(EXACT, name) EXACT(name(u, v, w, x, y)) EXACT(name(u, v, w, spread(t), __uint_as_float(t * 0x773800u)))
#define FP8(EXACT, One, Two, Four, format) \
    EXACT(One(x).__x) EXACT(One(d).__x) EXACT(One(spread(t)).__x) EXACT(One(i).__x) EXACT(One(p).__x) \
    EXACT(One(__half(x)).__x) EXACT(One(__nv_bfloat16(x)).__x) \
    EXACT(__nv_cvt_float_to_fp8(x, __NV_NOSAT, format)) EXACT(__nv_cvt_float_to_fp8(spread(t), __NV_NOSAT, format)) \
    EXACT((float)with_bits<One>(t)) EXACT((float)(__nv_bfloat16)with_bits<One>(t)) EXACT((int)with_bits<One>(t)) \
    EXACT((unsigned char)with_bits<One>(t)) EXACT((long long)with_bits<One>(t)) EXACT((bool)with_bits<One>(t)) \
    EXACT(Two(make_float2(x, y)).__x) EXACT(((float2)with_bits<Two>(t * 115)).y) \
    EXACT(Four(make_float4(x, y, z, 1)).__x) EXACT(((float4)with_bits<Four>(u)).z)
#define CASES(EXACT, CLOSE) \
    FP8(EXACT, __nv_fp8_e4m3, __nv_fp8x2_e4m3, __nv_fp8x4_e4m3, __NV_E4M3) \
    FP8(EXACT, __nv_fp8_e5m2, __nv_fp8x2_e5m2, __nv_fp8x4_e5m2, __NV_E5M2) \
    EXACT(nvcuda::wmma::__float_to_tf32(x)) EXACT(nvcuda::wmma::__float_to_tf32(__uint_as_float(t * 0x333800u))) \
    FROM_FLOATS(EXACT, to_f16x2) FROM_FLOATS(EXACT, to_f16x2_relu) FROM_FLOATS(EXACT, to_bf16x2) \
    FROM_FLOATS(EXACT, to_tf32_away) FROM_FLOATS(EXACT, to_tf32_nearest) FROM_FLOATS(EXACT, to_tf32_zero) \
    FROM_FLOATS(EXACT, to_bf16) FROM_FLOATS(EXACT, to_e4m3x2) FROM_FLOATS(EXACT, to_e5m2x2) \
    FROM_BITS(EXACT, from_e4m3x2) FROM_BITS(EXACT, from_e5m2x2) FROM_BITS(EXACT, halves_to_e4m3x2) \
    FROM_BITS(EXACT, from_bf16) FROM_BITS(EXACT, add_f16x2) FROM_BITS(EXACT, sub_f16x2) FROM_BITS(EXACT, mul_f16x2) \
    FROM_BITS(EXACT, fma_f16x2) FROM_BITS(EXACT, fma_f16x2_relu) FROM_BITS(EXACT, fma_bf16x2) \
    FROM_BITS(EXACT, add_bf16x2) FROM_BITS(EXACT, min_f16x2) FROM_BITS(EXACT, max_bf16x2) \
    FROM_BITS(EXACT, neg_f16x2) FROM_BITS(EXACT, mul_f16) FROM_BITS(EXACT, abs_bf16)
// clang-format on

#include "parts/probe.h"
