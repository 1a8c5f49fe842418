// The library's functions that are a few instructions of the CPU's, and so are worth compiling into
// generated code. It calls the worker for all others. X(C name, name in sim/vm/library.h).
#ifndef SIM_NATIVE_FORMULAS_H
#define SIM_NATIVE_FORMULAS_H

#define BY_NAME(X, name) X(name, #name)
#define REAL(X, name) BY_NAME(X, name) BY_NAME(X, name##f)
// clang-format off
#define INLINED_FUNCTIONS(X)                                                                       \
    REAL(X, floor) REAL(X, ceil) REAL(X, trunc) REAL(X, round) REAL(X, rint) REAL(X, nearbyint)    \
    REAL(X, fmin) REAL(X, fmax) REAL(X, rsqrt)                                                     \
    BY_NAME(X, fdividef) BY_NAME(X, __fdividef) BY_NAME(X, __saturatef) BY_NAME(X, __frsqrt_rn)    \
    BY_NAME(X, __float2int_rn) BY_NAME(X, __float2int_rz) BY_NAME(X, __float2int_rd)               \
    BY_NAME(X, __popc) BY_NAME(X, __popcll) BY_NAME(X, __clz) BY_NAME(X, __ffs)                    \
    BY_NAME(X, __mul24) BY_NAME(X, __umul24) BY_NAME(X, __mulhi) BY_NAME(X, __umulhi)              \
    X(abs_32, "llvm.abs.i32") X(abs_64, "llvm.abs.i64") X(ctpop_32, "llvm.ctpop.i32")              \
    X(copysign_32, "llvm.copysign.f32") X(copysign_64, "llvm.copysign.f64")
// clang-format on

#endif
