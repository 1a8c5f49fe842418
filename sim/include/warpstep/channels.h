// The channels of a texel of some C++ type.
#pragma once
#include "qualifiers.h"
#include "texture_types.h"

#include <type_traits>

namespace __warpstep {

// A number is its own one channel; a float4 has four.
template <class T> __host__ __device__ T channel_of(const T &value, long);
template <class T> __host__ __device__ auto channel_of(const T &value, int) -> decltype(value.x);
template <class T> using channel = decltype(channel_of(*(const T *)nullptr, 0));

} // namespace __warpstep

// A type that no texture can hold gets cudaChannelFormatKindNone, which the runtime refuses.
template <class T> inline cudaChannelFormatDesc cudaCreateChannelDesc() {
    using Channel = __warpstep::channel<T>;
    const int bits = 8 * sizeof(Channel), count = sizeof(T) / sizeof(Channel);
    if (!std::is_arithmetic<Channel>::value || bits > 32)
        return {0, 0, 0, 0, cudaChannelFormatKindNone};
    return {bits, bits * (count > 1), bits * (count > 2), bits * (count > 3),
            std::is_floating_point<Channel>::value ? cudaChannelFormatKindFloat
            : std::is_signed<Channel>::value       ? cudaChannelFormatKindSigned
                                                   : cudaChannelFormatKindUnsigned};
}

inline cudaChannelFormatDesc cudaCreateChannelDescHalf() {
    return {16, 0, 0, 0, cudaChannelFormatKindFloat};
}
inline cudaChannelFormatDesc cudaCreateChannelDescHalf1() { return cudaCreateChannelDescHalf(); }
inline cudaChannelFormatDesc cudaCreateChannelDescHalf2() {
    return {16, 16, 0, 0, cudaChannelFormatKindFloat};
}
inline cudaChannelFormatDesc cudaCreateChannelDescHalf4() {
    return {16, 16, 16, 16, cudaChannelFormatKindFloat};
}
