// CUDA's additions to the math library, which host code may call too, and their overloads.
#pragma once
#include "numerics.h"
#include "qualifiers.h"

#define WARPSTEP_HOST_MATH(name, value)                                                            \
    static WARPSTEP_INLINE double name(double x) { return value; }                                 \
    static WARPSTEP_INLINE float name##f(float x) { return (float)name((double)x); }               \
    static WARPSTEP_BOTH float name(float x) { return name##f(x); }
WARPSTEP_HOST_MATH(rsqrt, 1 / sqrt(x))
WARPSTEP_HOST_MATH(rcbrt, 1 / cbrt(x))
WARPSTEP_HOST_MATH(erfinv, __warpstep_erfinv(x))
WARPSTEP_HOST_MATH(erfcinv, __warpstep_erfcinv(x))
WARPSTEP_HOST_MATH(erfcx, __warpstep_erfcx(x))
WARPSTEP_HOST_MATH(normcdf, erfc(-x *M_SQRT1_2) / 2)
WARPSTEP_HOST_MATH(normcdfinv, __warpstep_normcdfinv(x))
#if !__GLIBC_PREREQ(2, 41) // which has these two itself
WARPSTEP_HOST_MATH(sinpi, __warpstep_sinpi(x))
WARPSTEP_HOST_MATH(cospi, __warpstep_cospi(x))
#endif

#define WARPSTEP_SINCOSPI(name, T, f)                                                              \
    static WARPSTEP_BOTH void name(T x, T *sine, T *cosine) {                                      \
        *sine = sinpi##f(x);                                                                       \
        *cosine = cospi##f(x);                                                                     \
    }
WARPSTEP_SINCOSPI(sincospi, double, )
WARPSTEP_SINCOSPI(sincospi, float, f)
WARPSTEP_SINCOSPI(sincospif, float, f)

static WARPSTEP_BOTH float exp10(float x) { return exp10f(x); }
static WARPSTEP_BOTH void sincos(float x, float *sine, float *cosine) { sincosf(x, sine, cosine); }
