// A texture or surface object is the address of one of these, in the device's memory. The host
// fills it in, and the machine reads it.
#ifndef WARPSTEP_TEXTURES_H
#define WARPSTEP_TEXTURES_H

#include "texture_types.h"

typedef struct {
    unsigned long long texels;     // the address of the first; smaller mipmap levels follow it
    unsigned long long row_bytes;  // from one row of the first level to the next
    unsigned width, height, depth; // of the first level, in texels; each is at least 1
    unsigned layers;               // of a cubemap, six for each cube
    unsigned levels;
    unsigned channels, channel_bytes;
    cudaChannelFormatKind kind;
    cudaTextureDesc how;
} WarpstepTexture;

// What a kernel does with one. Each takes x, y, z, a layer and a last operand.
typedef enum {
    WARPSTEP_TEXTURE_FETCH,  // x is an integer
    WARPSTEP_TEXTURE_FLAT,   // x and y are floats; the last operand is the level of detail
    WARPSTEP_TEXTURE_VOLUME, // and z is one too
    WARPSTEP_TEXTURE_CUBE,   // x, y and z are a direction
    WARPSTEP_TEXTURE_GATHER, // the last operand is a channel, of the four texels around x and y
    // Gives the address of the bytes at x, y and z, or 0 for none. The last operand is their count
    // plus WARPSTEP_SURFACE_MODE times the cudaSurfaceBoundaryMode.
    WARPSTEP_SURFACE_ADDRESS,
} WarpstepTextureUse;

enum { WARPSTEP_SURFACE_MODE = 256 };

#endif
