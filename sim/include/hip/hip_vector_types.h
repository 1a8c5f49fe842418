// HIP's vectors have arithmetic, component by component, which CUDA's lack. The operators are
// templates, so a program's own are preferred.
#pragma once
#include "../cuda_runtime.h"

namespace __warpstep {

template <class V> struct vector_traits {};
#define WARPSTEP_VECTOR_TRAITS(name, T, count)                                                     \
    template <> struct vector_traits<name##count> {                                                \
        using vector = name##count;                                                                \
        using scalar = T;                                                                          \
        enum { size = count };                                                                     \
    };
#define WARPSTEP_FAMILY_TRAITS(name, T)                                                            \
    WARPSTEP_VECTOR_TRAITS(name, T, 1)                                                             \
    WARPSTEP_VECTOR_TRAITS(name, T, 2)                                                             \
    WARPSTEP_VECTOR_TRAITS(name, T, 3) WARPSTEP_VECTOR_TRAITS(name, T, 4)
WARPSTEP_VECTOR_FAMILIES(WARPSTEP_FAMILY_TRAITS)

template <class V> using vector = typename vector_traits<V>::vector;
template <class V> using scalar = typename vector_traits<V>::scalar;

template <class V> WARPSTEP_BOTH V repeat(scalar<V> s) {
    constexpr int size = vector_traits<V>::size;
    if constexpr (size == 1) return {s};
    if constexpr (size == 2) return {s, s};
    if constexpr (size == 3) return {s, s, s};
    if constexpr (size == 4) return {s, s, s, s};
}

} // namespace __warpstep

#define WARPSTEP_FOR_COMPONENTS(V, before, between)                                                \
    before.x between.x;                                                                            \
    if constexpr (__warpstep::vector_traits<V>::size > 1) before.y between.y;                      \
    if constexpr (__warpstep::vector_traits<V>::size > 2) before.z between.z;                      \
    if constexpr (__warpstep::vector_traits<V>::size > 3) before.w between.w

#define WARPSTEP_VECTOR_OPERATOR(op, assign)                                                       \
    template <class V> WARPSTEP_BOTH __warpstep::vector<V> &operator assign(V & a, V b) {          \
        WARPSTEP_FOR_COMPONENTS(V, a, assign b);                                                   \
        return a;                                                                                  \
    }                                                                                              \
    template <class V> WARPSTEP_BOTH V &operator assign(V & a, __warpstep::scalar<V> b) {          \
        return a assign __warpstep::repeat<V>(b);                                                  \
    }                                                                                              \
    template <class V> WARPSTEP_BOTH __warpstep::vector<V> operator op(V a, V b) {                 \
        return a assign b;                                                                         \
    }                                                                                              \
    template <class V> WARPSTEP_BOTH V operator op(V a, __warpstep::scalar<V> b) {                 \
        return a assign b;                                                                         \
    }                                                                                              \
    template <class V> WARPSTEP_BOTH V operator op(__warpstep::scalar<V> a, V b) {                 \
        return __warpstep::repeat<V>(a) op b;                                                      \
    }
WARPSTEP_VECTOR_OPERATOR(+, +=)
WARPSTEP_VECTOR_OPERATOR(-, -=)
WARPSTEP_VECTOR_OPERATOR(*, *=)
WARPSTEP_VECTOR_OPERATOR(/, /=)
WARPSTEP_VECTOR_OPERATOR(%, %=)
WARPSTEP_VECTOR_OPERATOR(&, &=)
WARPSTEP_VECTOR_OPERATOR(|, |=)
WARPSTEP_VECTOR_OPERATOR(^, ^=)
WARPSTEP_VECTOR_OPERATOR(<<, <<=)
WARPSTEP_VECTOR_OPERATOR(>>, >>=)

template <class V> WARPSTEP_BOTH __warpstep::vector<V> operator-(V a) {
    WARPSTEP_FOR_COMPONENTS(V, a, = -a);
    return a;
}
template <class V, class = __warpstep::vector<V>> WARPSTEP_BOTH bool operator==(V a, V b) {
    bool equal = true;
    WARPSTEP_FOR_COMPONENTS(V, equal &= a, == b);
    return equal;
}
template <class V, class = __warpstep::vector<V>> WARPSTEP_BOTH bool operator!=(V a, V b) {
    return !(a == b);
}
