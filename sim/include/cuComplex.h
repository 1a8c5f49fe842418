// Complex numbers as float2 and double2.
#pragma once
#include "cuda_runtime.h"

#define WARPSTEP_COMPLEX(Complex, T, f)                                                            \
    using Complex = T##2;                                                                          \
    WARPSTEP_BOTH Complex make_##Complex(T real, T imaginary) { return {real, imaginary}; }        \
    WARPSTEP_BOTH T cuCreal##f(Complex a) { return a.x; }                                          \
    WARPSTEP_BOTH T cuCimag##f(Complex a) { return a.y; }                                          \
    WARPSTEP_BOTH T cuCabs##f(Complex a) { return hypot##f(a.x, a.y); }                            \
    WARPSTEP_BOTH Complex cuConj##f(Complex a) { return {a.x, -a.y}; }                             \
    WARPSTEP_BOTH Complex cuCadd##f(Complex a, Complex b) { return {a.x + b.x, a.y + b.y}; }       \
    WARPSTEP_BOTH Complex cuCsub##f(Complex a, Complex b) { return {a.x - b.x, a.y - b.y}; }       \
    WARPSTEP_BOTH Complex cuCmul##f(Complex a, Complex b) {                                        \
        return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x};                                     \
    }                                                                                              \
    WARPSTEP_BOTH Complex cuCfma##f(Complex a, Complex b, Complex c) {                             \
        return cuCadd##f(cuCmul##f(a, b), c);                                                      \
    }                                                                                              \
    WARPSTEP_BOTH Complex cuCdiv##f(Complex a, Complex b) {                                        \
        T length = cuCabs##f(b);                                                                   \
        return cuCmul##f({a.x / length, a.y / length}, {b.x / length, -b.y / length});             \
    }
WARPSTEP_COMPLEX(cuFloatComplex, float, f)
WARPSTEP_COMPLEX(cuDoubleComplex, double, )

using cuComplex = cuFloatComplex;
WARPSTEP_BOTH cuComplex make_cuComplex(float real, float imaginary) { return {real, imaginary}; }
WARPSTEP_BOTH cuDoubleComplex cuComplexFloatToDouble(cuComplex a) { return {a.x, a.y}; }
WARPSTEP_BOTH cuComplex cuComplexDoubleToFloat(cuDoubleComplex a) {
    return {(float)a.x, (float)a.y};
}
