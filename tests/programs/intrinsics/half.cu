// __half, __half2 and bfloat16.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#define H __float2half
#define P __floats2half2_rn
#define B __float2bfloat16

template <class T> __device__ unsigned bits(T value) {
    unsigned word = 0;
    memcpy(&word, &value, sizeof value);
    return word;
}

template <class T> __device__ T added(T *cell, T initial, T value) {
    *cell = initial;
    atomicAdd(cell, value);
    return *cell;
}

// clang-format off
#define CASES(EXACT, CLOSE) \
    EXACT(bits(__float2half_rn(x))) EXACT(bits(__int2half_rn(i))) EXACT(__half2int_rn(H(x))) \
    EXACT(__half2ushort_rn(H(x))) EXACT(bits(__float2bfloat16_rn(x))) \
    EXACT(bits(__ll2bfloat16_rn(l))) EXACT(bits(__float2half_rz(x))) \
    EXACT(bits(__int2half_rz(i))) EXACT(__half2int_rz(H(x))) EXACT(__half2ushort_rz(H(x))) \
    EXACT(bits(__float2bfloat16_rz(x))) EXACT(bits(__ll2bfloat16_rz(l))) \
    EXACT(bits(__float2half_ru(x))) EXACT(bits(__int2half_ru(i))) EXACT(__half2int_ru(H(x))) \
    EXACT(__half2ushort_ru(H(x))) EXACT(bits(__float2bfloat16_ru(x))) \
    EXACT(bits(__ll2bfloat16_ru(l))) EXACT(bits(__float2half_rd(x))) \
    EXACT(bits(__int2half_rd(i))) EXACT(__half2int_rd(H(x))) EXACT(__half2ushort_rd(H(x))) \
    EXACT(bits(__float2bfloat16_rd(x))) EXACT(bits(__ll2bfloat16_rd(l))) \
    EXACT(bits(__double2half(d))) EXACT(__half2float(__short_as_half(i))) \
    EXACT(__bfloat162float(__short_as_bfloat16(i))) EXACT(__half2short_rz(H(x))) \
    EXACT(__half2ll_rn(H(x))) EXACT((int)H(x)) EXACT((unsigned)H(x)) EXACT((short)H(x)) \
    EXACT(bits(H(x) + H(y))) EXACT(bits(H(x) - H(y))) EXACT(bits(H(x) * H(y))) \
    EXACT(bits(H(x) / H(y))) EXACT(bits(-H(x))) EXACT(bits(__habs(H(x)))) \
    EXACT(bits(__hadd_sat(H(x), H(y)))) EXACT(bits(__hfma(H(x), H(y), H(z)))) \
    EXACT(bits(__hfma_sat(H(x), H(y), H(z)))) EXACT(bits(__hfma_relu(H(x), H(y), H(z)))) \
    EXACT(bits(__hmin(H(x), H(y)))) EXACT(bits(__hmax_nan(H(x), H(y)))) EXACT(H(x) < H(y)) \
    EXACT(H(x) != H(y)) EXACT(__hne(H(x), H(y))) EXACT(__hgeu(H(x), H(y))) EXACT(__hisinf(H(x))) \
    EXACT(__hisnan(H(x))) EXACT(bits(hsqrt(H(x)))) EXACT(bits(hrint(H(x)))) \
    EXACT(bits(hfloor(H(x)))) EXACT(bits(hexp(H(x)))) EXACT(bits(hlog(H(x)))) \
    EXACT(bits(hrcp(H(x)))) EXACT(bits(__hadd2(P(x, y), P(z, x)))) EXACT(bits(P(x, y) * P(z, x))) \
    EXACT(bits(__hfma2(P(x, y), P(z, x), P(y, y)))) EXACT(bits(__hlt2(P(x, y), P(z, x)))) \
    EXACT(__hbequ2(P(x, y), P(z, x))) EXACT(__hle2_mask(P(x, y), P(z, x))) \
    EXACT(P(x, y) != P(z, y)) EXACT(bits(__lowhigh2highlow(P(x, y)))) \
    EXACT(bits(__highs2half2(P(x, y), P(z, x)))) EXACT(__half22float2(P(x, y)).y) \
    EXACT(bits(__shfl_xor_sync(~0u, P(x, y), 3))) EXACT(bits(added((__half *)cell, H(x), H(y)))) \
    EXACT(bits(added((__half2 *)cell, P(x, y), P(z, x)))) EXACT(bits(B(x) + B(y))) \
    EXACT(bits(B(x) * B(y))) EXACT(bits(B(x) / B(y))) EXACT(bits(__hfma(B(x), B(y), B(z)))) \
    EXACT(bits(__hmax(B(x), B(y)))) EXACT(B(x) <= B(y)) EXACT(bits(__double2bfloat16(d))) \
    EXACT(bits(__hmul2(__floats2bfloat162_rn(x, y), __float2bfloat162_rn(z))))
// clang-format on
#include "parts/probe.h"
