// How kernels read textures, and read and write surfaces.
#pragma once
#include "bits.h"
#include "builtins.h"
#include "channels.h"
#include "textures.h"
#include "vector_types.h"

struct __warpstep_texel {
    unsigned channels[4];
};

// The operands are the bits of floats or integers: see WarpstepTextureUse.
WARPSTEP_BUILTIN __warpstep_texel __warpstep_texture(int constant_use, unsigned long long object,
                                                     unsigned x, unsigned y, unsigned z,
                                                     unsigned layer, unsigned last);

namespace __warpstep {

template <class Channel> WARPSTEP_DEVICE Channel channel_from(unsigned bits) {
    if constexpr (__is_same(Channel, float)) return __builtin_bit_cast(float, bits);
    return (Channel)(int)bits;
}

template <class T> WARPSTEP_DEVICE T texel_as(__warpstep_texel texel) {
    using Channel = channel<T>;
    static_assert(__is_same(Channel, float) || (__is_integral(Channel) && sizeof(Channel) <= 4),
                  "a texture gives floats, or integers of up to 32 bits");
    constexpr int count = sizeof(T) / sizeof(Channel);
    static_assert(count != 3, "a texture has 1, 2 or 4 channels");
    T value;
    Channel *channels = (Channel *)&value;
    channels[0] = channel_from<Channel>(texel.channels[0]);
    if constexpr (count > 1) channels[1] = channel_from<Channel>(texel.channels[1]);
    if constexpr (count > 2) channels[2] = channel_from<Channel>(texel.channels[2]);
    if constexpr (count > 2) channels[3] = channel_from<Channel>(texel.channels[3]);
    return value;
}

template <class T, int use>
WARPSTEP_DEVICE T sample(cudaTextureObject_t texture, float x, float y, float z, int layer,
                         float detail) {
    return texel_as<T>(__warpstep_texture(
        use, texture, __builtin_bit_cast(unsigned, x), __builtin_bit_cast(unsigned, y),
        __builtin_bit_cast(unsigned, z), layer, __builtin_bit_cast(unsigned, detail)));
}

// Null if the place is outside the surface, and that is to be ignored.
template <class T>
WARPSTEP_DEVICE T *surface_cell(cudaSurfaceObject_t surface, int x, int y, int z, int mode) {
    __warpstep_texel address = __warpstep_texture(WARPSTEP_SURFACE_ADDRESS, surface, x, y, z, 0,
                                                  sizeof(T) + WARPSTEP_SURFACE_MODE * mode);
    return (T *)(address.channels[0] | (unsigned long long)address.channels[1] << 32);
}

} // namespace __warpstep

// clang-format off
#define WS_LIST(...) __VA_ARGS__
// Each function returns its result, or stores it through a first argument.
#define WS_TEXTURE(name, parameters, ...) \
    template <class T> WARPSTEP_DEVICE T name(cudaTextureObject_t texture, WS_LIST parameters) { return __VA_ARGS__; } \
    template <class T> WARPSTEP_DEVICE void name(T *result, cudaTextureObject_t texture, WS_LIST parameters) { \
        *result = __VA_ARGS__; \
    }
#define WS_SAMPLED(name, use, parameters, ...) \
    WS_TEXTURE(name, parameters, __warpstep::sample<T, WARPSTEP_TEXTURE_##use>(texture, __VA_ARGS__, 0)) \
    WS_TEXTURE(name##Lod, (WS_LIST parameters, float detail), \
               __warpstep::sample<T, WARPSTEP_TEXTURE_##use>(texture, __VA_ARGS__, detail))
WS_SAMPLED(tex1D,             FLAT,   (float x),                              x, 0, 0, 0)
WS_SAMPLED(tex2D,             FLAT,   (float x, float y),                     x, y, 0, 0)
WS_SAMPLED(tex3D,             VOLUME, (float x, float y, float z),            x, y, z, 0)
WS_SAMPLED(tex1DLayered,      FLAT,   (float x, int layer),                   x, 0.5f, 0, layer)
WS_SAMPLED(tex2DLayered,      FLAT,   (float x, float y, int layer),          x, y, 0, layer)
WS_SAMPLED(texCubemap,        CUBE,   (float x, float y, float z),            x, y, z, 0)
WS_SAMPLED(texCubemapLayered, CUBE,   (float x, float y, float z, int layer), x, y, z, layer)
WS_TEXTURE(tex1Dfetch, (int x), __warpstep::texel_as<T>(__warpstep_texture(WARPSTEP_TEXTURE_FETCH, texture, x, 0, 0, 0, 0)))
WS_TEXTURE(tex2Dgather, (float x, float y, int channel = 0),
           __warpstep::sample<T, WARPSTEP_TEXTURE_GATHER>(texture, x, y, 0, 0, __builtin_bit_cast(float, channel)))

// x counts bytes.
#define WS_SURFACE(name, parameters, ...) \
    template <class T> WARPSTEP_DEVICE T name##read(cudaSurfaceObject_t surface, WS_LIST parameters, \
                                                    cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) { \
        if (const T *cell = __warpstep::surface_cell<T>(surface, __VA_ARGS__, mode)) return *cell; \
        return T{}; \
    } \
    template <class T> WARPSTEP_DEVICE void name##read(T *result, cudaSurfaceObject_t surface, WS_LIST parameters, \
                                                       cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) { \
        const T *cell = __warpstep::surface_cell<T>(surface, __VA_ARGS__, mode); \
        *result = cell ? *cell : T{}; \
    } \
    template <class T> WARPSTEP_DEVICE void name##write(T value, cudaSurfaceObject_t surface, WS_LIST parameters, \
                                                        cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) { \
        if (T *cell = __warpstep::surface_cell<T>(surface, __VA_ARGS__, mode)) *cell = value; \
    }
WS_SURFACE(surf1D,             (int x),                   x, 0, 0)
WS_SURFACE(surf2D,             (int x, int y),            x, y, 0)
WS_SURFACE(surf3D,             (int x, int y, int z),     x, y, z)
WS_SURFACE(surf1DLayered,      (int x, int layer),        x, 0, layer)
WS_SURFACE(surf2DLayered,      (int x, int y, int layer), x, y, layer)
WS_SURFACE(surfCubemap,        (int x, int y, int face),  x, y, face)
WS_SURFACE(surfCubemapLayered, (int x, int y, int face),  x, y, face)
#undef WS_SURFACE
#undef WS_SAMPLED
#undef WS_TEXTURE
#undef WS_LIST
// clang-format on
