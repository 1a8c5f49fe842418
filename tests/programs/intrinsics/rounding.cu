// Floating-point operations and conversions whose every bit is defined.

// clang-format off
#define CASES(EXACT, CLOSE) \
    EXACT(x + y) EXACT(x * y) EXACT(x / y) EXACT(d - e) EXACT(d / e) EXACT(-x) EXACT((float)d) \
    EXACT((int)x) EXACT((unsigned)x) EXACT((long long)x) EXACT((unsigned long long)x) \
    EXACT((int)d) EXACT((unsigned)d) EXACT((long long)d) EXACT((unsigned long long)d) \
    EXACT((short)x) EXACT((unsigned short)x) EXACT((signed char)x) EXACT((unsigned char)x) \
    EXACT((short)d) EXACT((unsigned char)d) EXACT((bool)x) EXACT((float)l) EXACT((float)p) \
    EXACT((double)p) EXACT((float)u) EXACT(x < y) EXACT(x != y) EXACT(isnan(x)) \
    EXACT(isinf(x) != 0) EXACT(isfinite(d)) EXACT(signbit(d) != 0) EXACT(min(x, y)) \
    EXACT(max(d, e)) EXACT(std::abs(x)) EXACT(__saturatef(x)) EXACT(fmaf(x, y, z)) \
    EXACT(fma(d, e, f)) EXACT(__frsqrt_rn(x)) EXACT(__double2hiint(d)) \
    EXACT(__hiloint2double(i, j)) EXACT(sqrtf(x)) EXACT(sqrt(d)) EXACT(fabsf(x)) EXACT(fabs(d)) \
    EXACT(floorf(x)) EXACT(floor(d)) EXACT(ceilf(x)) EXACT(ceil(d)) EXACT(truncf(x)) \
    EXACT(trunc(d)) EXACT(roundf(x)) EXACT(round(d)) EXACT(rintf(x)) EXACT(rint(d)) \
    EXACT(nearbyintf(x)) EXACT(nearbyint(d)) EXACT(logbf(x)) EXACT(logb(d)) EXACT(ilogbf(x)) \
    EXACT(ilogb(d)) EXACT(lrintf(x)) EXACT(lrint(d)) EXACT(lroundf(x)) EXACT(lround(d)) \
    EXACT(llrintf(x)) EXACT(llrint(d)) EXACT(llroundf(x)) EXACT(llround(d)) EXACT(fminf(x, y)) \
    EXACT(fmin(d, e)) EXACT(fmaxf(x, y)) EXACT(fmax(d, e)) EXACT(fdimf(x, y)) EXACT(fdim(d, e)) \
    EXACT(fmodf(x, y)) EXACT(fmod(d, e)) EXACT(remainderf(x, y)) EXACT(remainder(d, e)) \
    EXACT(copysignf(x, y)) EXACT(copysign(d, e)) EXACT(nextafterf(x, y)) EXACT(nextafter(d, e)) \
    EXACT(ldexpf(x, j)) EXACT(scalbn(d, j)) EXACT(std::floor(x)) EXACT(std::fmod(x, y)) \
    EXACT(std::round(d)) EXACT(std::lround(x)) EXACT(std::fmax(x, y)) EXACT(std::ldexp(x, j)) \
    EXACT(frexpf(x, (int *)cell)) EXACT(*(int *)cell) EXACT(frexp(d, (int *)cell)) \
    EXACT(*(int *)cell) EXACT(modff(x, (float *)cell)) EXACT(*(float *)cell) \
    EXACT(remquof(x, y, (int *)cell)) EXACT(*(int *)cell % 8) EXACT(__fadd_rn(x, y)) \
    EXACT(__fsub_rn(x, y)) EXACT(__fmul_rn(x, y)) EXACT(__fdiv_rn(x, y)) EXACT(__dadd_rn(d, e)) \
    EXACT(__dmul_rn(d, e)) EXACT(__ddiv_rn(d, e)) EXACT(__fmaf_rn(x, y, z)) \
    EXACT(__fma_rn(d, e, f)) EXACT(__frcp_rn(x)) EXACT(__fsqrt_rn(x)) EXACT(__dsqrt_rn(d)) \
    EXACT(__double2float_rn(d)) EXACT(__int2float_rn(i)) EXACT(__uint2float_rn(u)) \
    EXACT(__ll2float_rn(l)) EXACT(__ull2float_rn(p)) EXACT(__ull2double_rn(p)) \
    EXACT(__float2int_rn(x)) EXACT(__float2uint_rn(x)) EXACT(__float2ll_rn(x)) \
    EXACT(__double2int_rn(d)) EXACT(__double2uint_rn(d)) EXACT(__double2ull_rn(d)) \
    EXACT(__fadd_rz(x, y)) EXACT(__fsub_rz(x, y)) EXACT(__fmul_rz(x, y)) EXACT(__fdiv_rz(x, y)) \
    EXACT(__dadd_rz(d, e)) EXACT(__dmul_rz(d, e)) EXACT(__ddiv_rz(d, e)) \
    EXACT(__fmaf_rz(x, y, z)) EXACT(__fma_rz(d, e, f)) EXACT(__frcp_rz(x)) EXACT(__fsqrt_rz(x)) \
    EXACT(__dsqrt_rz(d)) EXACT(__double2float_rz(d)) EXACT(__int2float_rz(i)) \
    EXACT(__uint2float_rz(u)) EXACT(__ll2float_rz(l)) EXACT(__ull2float_rz(p)) \
    EXACT(__ull2double_rz(p)) EXACT(__float2int_rz(x)) EXACT(__float2uint_rz(x)) \
    EXACT(__float2ll_rz(x)) EXACT(__double2int_rz(d)) EXACT(__double2uint_rz(d)) \
    EXACT(__double2ull_rz(d)) EXACT(__fadd_ru(x, y)) EXACT(__fsub_ru(x, y)) \
    EXACT(__fmul_ru(x, y)) EXACT(__fdiv_ru(x, y)) EXACT(__dadd_ru(d, e)) EXACT(__dmul_ru(d, e)) \
    EXACT(__ddiv_ru(d, e)) EXACT(__fmaf_ru(x, y, z)) EXACT(__fma_ru(d, e, f)) EXACT(__frcp_ru(x)) \
    EXACT(__fsqrt_ru(x)) EXACT(__dsqrt_ru(d)) EXACT(__double2float_ru(d)) \
    EXACT(__int2float_ru(i)) EXACT(__uint2float_ru(u)) EXACT(__ll2float_ru(l)) \
    EXACT(__ull2float_ru(p)) EXACT(__ull2double_ru(p)) EXACT(__float2int_ru(x)) \
    EXACT(__float2uint_ru(x)) EXACT(__float2ll_ru(x)) EXACT(__double2int_ru(d)) \
    EXACT(__double2uint_ru(d)) EXACT(__double2ull_ru(d)) EXACT(__fadd_rd(x, y)) \
    EXACT(__fsub_rd(x, y)) EXACT(__fmul_rd(x, y)) EXACT(__fdiv_rd(x, y)) EXACT(__dadd_rd(d, e)) \
    EXACT(__dmul_rd(d, e)) EXACT(__ddiv_rd(d, e)) EXACT(__fmaf_rd(x, y, z)) \
    EXACT(__fma_rd(d, e, f)) EXACT(__frcp_rd(x)) EXACT(__fsqrt_rd(x)) EXACT(__dsqrt_rd(d)) \
    EXACT(__double2float_rd(d)) EXACT(__int2float_rd(i)) EXACT(__uint2float_rd(u)) \
    EXACT(__ll2float_rd(l)) EXACT(__ull2float_rd(p)) EXACT(__ull2double_rd(p)) \
    EXACT(__float2int_rd(x)) EXACT(__float2uint_rd(x)) EXACT(__float2ll_rd(x)) \
    EXACT(__double2int_rd(d)) EXACT(__double2uint_rd(d)) EXACT(__double2ull_rd(d))
// clang-format on
#include "parts/probe.h"
