// The math library, to three digits, with its infinities, zeros and NaNs.

// clang-format off
#define CASES(EXACT, CLOSE) \
    CLOSE(sinf(x)) CLOSE(sin(d)) CLOSE(cosf(x)) CLOSE(cos(d)) CLOSE(tanf(x)) CLOSE(tan(d)) \
    CLOSE(asinf(x)) CLOSE(asin(d)) CLOSE(acosf(x)) CLOSE(acos(d)) CLOSE(atanf(x)) CLOSE(atan(d)) \
    CLOSE(sinhf(x)) CLOSE(sinh(d)) CLOSE(coshf(x)) CLOSE(cosh(d)) CLOSE(tanhf(x)) CLOSE(tanh(d)) \
    CLOSE(asinhf(x)) CLOSE(asinh(d)) CLOSE(acoshf(x)) CLOSE(acosh(d)) CLOSE(atanhf(x)) \
    CLOSE(atanh(d)) CLOSE(expf(x)) CLOSE(exp(d)) CLOSE(exp2f(x)) CLOSE(exp2(d)) CLOSE(exp10f(x)) \
    CLOSE(exp10(d)) CLOSE(expm1f(x)) CLOSE(expm1(d)) CLOSE(cbrtf(x)) CLOSE(cbrt(d)) \
    CLOSE(rcbrtf(x)) CLOSE(rcbrt(d)) CLOSE(rsqrtf(x)) CLOSE(rsqrt(d)) CLOSE(erff(x)) \
    CLOSE(erf(d)) CLOSE(erfcf(x)) CLOSE(erfc(d)) CLOSE(erfinvf(x)) CLOSE(erfinv(d)) \
    CLOSE(erfcinvf(x)) CLOSE(erfcinv(d)) CLOSE(erfcxf(x)) CLOSE(erfcx(d)) CLOSE(normcdff(x)) \
    CLOSE(normcdf(d)) CLOSE(normcdfinvf(x)) CLOSE(normcdfinv(d)) CLOSE(logf(x)) CLOSE(log(d)) \
    CLOSE(log2f(x)) CLOSE(log2(d)) CLOSE(log10f(x)) CLOSE(log10(d)) CLOSE(log1pf(x)) \
    CLOSE(log1p(d)) CLOSE(tgammaf(x)) CLOSE(tgamma(d)) CLOSE(lgammaf(x)) CLOSE(lgamma(d)) \
    CLOSE(sinpif(x)) CLOSE(sinpi(d)) CLOSE(cospif(x)) CLOSE(cospi(d)) CLOSE(cyl_bessel_i0f(x)) \
    CLOSE(cyl_bessel_i0(d)) CLOSE(cyl_bessel_i1f(x)) CLOSE(cyl_bessel_i1(d)) \
    CLOSE(j0f(fmodf(x, 64))) CLOSE(j1(fmod(d, 64.0))) CLOSE(y0(fmod(d, 64.0))) \
    CLOSE(y1f(fmodf(x, 64))) \
    CLOSE(powf(x, y)) CLOSE(pow(d, e)) CLOSE(pow(x, j % 9)) CLOSE(atan2f(x, y)) \
    CLOSE(atan2(d, e)) CLOSE(hypotf(x, y)) CLOSE(rhypot(d, e)) CLOSE(norm3df(x, y, z)) \
    CLOSE(rnorm3d(d, e, f)) CLOSE(norm4df(x, y, z, 2)) CLOSE(std::sin(x)) CLOSE(std::exp(x)) \
    CLOSE(std::pow(x, y)) CLOSE(std::tanh(x)) CLOSE(fdividef(x, y)) \
    CLOSE(__fdividef(x, y)) CLOSE(__expf(x)) CLOSE(__exp10f(x)) CLOSE(__logf(x)) \
    CLOSE(__log2f(x)) CLOSE(__log10f(x)) CLOSE(__powf(x, y)) CLOSE(__cosf(fmodf(x, 3)))
// clang-format on
#include "parts/probe.h"
