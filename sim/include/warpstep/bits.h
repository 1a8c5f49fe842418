// The built-ins carry every value as 64 bits. These functions pack and unpack them.
#pragma once
#include "qualifiers.h"

namespace __warpstep {

// Room for a T, with no constructor: see mend_shared_barrier.
template <class T> struct alignas(T) BytesOf {
    unsigned char bytes[sizeof(T)];
};

template <int size> struct unsigned_of;
template <> struct unsigned_of<1> {
    using type = unsigned char;
};
template <> struct unsigned_of<2> {
    using type = unsigned short;
};
template <> struct unsigned_of<4> {
    using type = unsigned;
};
template <> struct unsigned_of<8> {
    using type = unsigned long long;
};

// A parameter of this type takes no part in deducing T.
template <class T> struct identity {
    using type = T;
};
template <class T> using same = typename identity<T>::type;

template <class T> WARPSTEP_BOTH unsigned long long to_bits(T value) {
    return __builtin_bit_cast(typename unsigned_of<sizeof(T)>::type, value);
}

template <class T> WARPSTEP_BOTH T from_bits(unsigned long long bits) {
    return __builtin_bit_cast(T, (typename unsigned_of<sizeof(T)>::type)bits);
}

// `condition ? a : b` without a branch, so that an undefined condition flows on as `?`.
template <class T> WARPSTEP_BOTH T select(bool condition, T a, T b) {
#ifdef __CUDA__
    if constexpr (__is_scalar(T)) {
        using Bits = typename unsigned_of<sizeof(T)>::type;
        Bits mask = -(Bits)condition;
        return from_bits<T>(((Bits)to_bits(a) & mask) | ((Bits)to_bits(b) & ~mask));
    }
#endif
    return condition ? a : b;
}

} // namespace __warpstep
