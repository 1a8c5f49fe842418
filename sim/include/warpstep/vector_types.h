// int2, float4 and their like, with CUDA's alignments, and dim3.
#pragma once
#include "qualifiers.h"

#ifdef __cplusplus
#define WARPSTEP_MAKE(name, parameters, ...)                                                       \
    WARPSTEP_BOTH constexpr name make_##name parameters { return {__VA_ARGS__}; }
#else
#define WARPSTEP_MAKE(name, parameters, ...)                                                       \
    typedef struct name name;                                                                      \
    static WARPSTEP_INLINE name make_##name parameters { return (name){__VA_ARGS__}; }
#endif

#define WARPSTEP_VECTOR_4(name, T, alignment)                                                      \
    struct __align__(alignment) name {                                                             \
        T x, y, z, w;                                                                              \
    };                                                                                             \
    WARPSTEP_MAKE(name, (T x, T y, T z, T w), x, y, z, w)

#define WARPSTEP_VECTORS(name, T)                                                                  \
    struct name##1 { T x; };                                                                       \
    struct __align__(2 * sizeof(T)) name##2 { T x, y; };                                           \
    struct name##3 { T x, y, z; };                                                                 \
    WARPSTEP_MAKE(name##1, (T x), x)                                                               \
    WARPSTEP_MAKE(name##2, (T x, T y), x, y)                                                       \
    WARPSTEP_MAKE(name##3, (T x, T y, T z), x, y, z)                                               \
    WARPSTEP_VECTOR_4(name##4, T, sizeof(T) < 4 ? 4 * sizeof(T) : 16)

// X(name of the family, type of a component)
#define WARPSTEP_WIDE_VECTOR_FAMILIES(X)                                                           \
    X(long, long)                                                                                  \
    X(ulong, unsigned long)                                                                        \
    X(longlong, long long) X(ulonglong, unsigned long long) X(double, double)
#define WARPSTEP_VECTOR_FAMILIES(X)                                                                \
    X(char, signed char)                                                                           \
    X(uchar, unsigned char)                                                                        \
    X(short, short)                                                                                \
    X(ushort, unsigned short)                                                                      \
    X(int, int) X(uint, unsigned) X(float, float) WARPSTEP_WIDE_VECTOR_FAMILIES(X)

#define WARPSTEP_ALIGNED_VECTORS(name, T)                                                          \
    WARPSTEP_VECTOR_4(name##4_16a, T, 16) WARPSTEP_VECTOR_4(name##4_32a, T, 32)

WARPSTEP_VECTOR_FAMILIES(WARPSTEP_VECTORS)
WARPSTEP_WIDE_VECTOR_FAMILIES(WARPSTEP_ALIGNED_VECTORS)

typedef struct dim3 {
    unsigned x, y, z;
#ifdef __cplusplus
    WARPSTEP_BOTH constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1)
        : x(x), y(y), z(z) {}
    WARPSTEP_BOTH constexpr dim3(uint3 size) : x(size.x), y(size.y), z(size.z) {}
    WARPSTEP_BOTH constexpr operator uint3() const { return {x, y, z}; }
#endif
} dim3;
