// The arithmetic of a texture unit: which texels a place touches, with what weights, and how they
// are blended. It is all fixed-point, so a filtered value is much coarser than a float.
#ifndef SIM_VM_TEXTURE_FILTER_H
#define SIM_VM_TEXTURE_FILTER_H

#include "sim/base.h"
#include "sim/include/warpstep/textures.h"

enum { MAX_TAPS = 16, WHOLE_WEIGHT = 256, MAX_CHANNELS = 4 };

typedef struct {
    uint64_t address; // 0 for the border
    uint16_t weight;
    uint16_t slice; // tells apart the taps of different depths and mipmap levels
} Tap;

// The texels of one look-up. Their weights add up to WHOLE_WEIGHT, except in a gather.
typedef struct {
    Tap taps[MAX_TAPS];
    unsigned count;
} Footprint;

// `operands` are the five of a WarpstepTextureUse.
void find_footprint(const WarpstepTexture *texture, WarpstepTextureUse use,
                    const uint32_t *operands, Footprint *footprint);

// The value of the bits of one channel, and of that channel of the border.
uint32_t texel_value(const WarpstepTexture *texture, uint32_t bits);
uint32_t border_value(const WarpstepTexture *texture, unsigned channel);
// `values` are those of the footprint's taps.
uint32_t blend_texels(const WarpstepTexture *texture, const Footprint *footprint,
                      const uint32_t *values);

#endif
