// The widths and roundings here are an H100's, found by sampling it.
#include "sim/vm/texture_filter.h"

#include "sim/include/warpstep/numerics.h"
#include "sim/vm/arithmetic.h"

enum { CUBE_FACES = 6, OUTSIDE = -1, GUARD_BITS = 4 };

// A normalised coordinate keeps 21 bits after the point.
#define COORDINATE_STEPS 0x1p21

// Where a coordinate falls: in one texel, or between two.
typedef struct {
    int64_t texels[2]; // or OUTSIDE
    unsigned fraction; // the weight of the second
} Axis;

static int64_t place_texel(int64_t index, int64_t size, cudaTextureAddressMode mode) {
    if (index >= 0 && index < size) return index;
    if (mode == cudaAddressModeBorder) return OUTSIDE;
    if (mode == cudaAddressModeClamp) return index < 0 ? 0 : size - 1;
    index = (index % (2 * size) + 2 * size) % (2 * size);
    if (index < size) return index;
    return mode == cudaAddressModeWrap ? index - size : 2 * size - 1 - index;
}

static inline Axis locate(const cudaTextureDesc *how, unsigned axis, float coordinate,
                          unsigned size) {
    cudaTextureAddressMode mode = how->addressMode[axis];
    bool repeats = mode == cudaAddressModeWrap || mode == cudaAddressModeMirror;
    double place = isnan(coordinate) ? 0 : LARGER(SMALLER(coordinate, 0x1p30), -0x1p30);
    if (how->normalizedCoords)
        place = floor(place * COORDINATE_STEPS) / COORDINATE_STEPS;
    else if (repeats)
        mode = cudaAddressModeClamp; // only normalised coordinates can wrap or mirror
    if (how->normalizedCoords) place = (repeats ? fmod(place, 2) : place) * size;
    if (how->filterMode == cudaFilterModePoint)
        return (Axis){.texels[0] = place_texel((int64_t)floor(place), size, mode)};
    // A texel's value belongs to its centre.
    int64_t steps = (int64_t)floor((place - 0.5) * WHOLE_WEIGHT + 0.5);
    unsigned fraction = steps & (WHOLE_WEIGHT - 1);
    int64_t first = (steps - fraction) / WHOLE_WEIGHT;
    Axis found = {{place_texel(first, size, mode), place_texel(first + 1, size, mode)}, fraction};
    if (found.texels[0] == found.texels[1] && mode == cudaAddressModeClamp) found.fraction = 0;
    return found;
}

// One mipmap level of one layer.
typedef struct {
    uint64_t address, row_bytes;
    unsigned size[3];
} Image;

static inline Image find_image(const WarpstepTexture *texture, unsigned level, unsigned layer) {
    Image image = {
        texture->texels, texture->row_bytes, {texture->width, texture->height, texture->depth}};
    for (; level; level--) {
        image.address += image.row_bytes * image.size[1] * image.size[2] * texture->layers;
        for (unsigned axis = 0; axis < 3; axis++)
            image.size[axis] = LARGER(image.size[axis] / 2, 1);
        image.row_bytes = (uint64_t)image.size[0] * texture->channels * texture->channel_bytes;
    }
    image.address += image.row_bytes * image.size[1] * image.size[2] * layer;
    return image;
}

static inline Tap tap_at(const WarpstepTexture *texture, const Image *image, const int64_t at[3],
                         unsigned weight) {
    if (at[0] == OUTSIDE || at[1] == OUTSIDE || at[2] == OUTSIDE) return (Tap){.weight = weight};
    return (Tap){image->address + (at[2] * image->size[1] + at[1]) * image->row_bytes +
                     at[0] * texture->channels * texture->channel_bytes,
                 .weight = weight};
}

// One side's share of a weight. Weights have 8 bits at every stage, so each split rounds.
static unsigned share(unsigned weight, Axis axis, unsigned side, bool rounds_up) {
    unsigned second = (weight * axis.fraction + WHOLE_WEIGHT / 2 - !rounds_up) / WHOLE_WEIGHT;
    return side ? second : weight - second;
}

static void add_taps(const WarpstepTexture *texture, const Image *image, const Axis axes[3],
                     unsigned whole, Footprint *footprint) {
    unsigned first_slice = footprint->count ? 2 : 0;
    // Along an axis with no fraction, the second texel has no weight.
    unsigned blended = 0;
    for (unsigned axis = 0; axis < 3; axis++)
        blended |= (unsigned)(axes[axis].fraction > 0) << axis;
    for (unsigned corner = 0; corner <= blended; corner++) {
        unsigned x = corner & 1, y = corner >> 1 & 1, z = corner >> 2;
        if (corner & ~blended) continue;
        unsigned weight =
            share(share(share(whole, axes[2], z, true), axes[0], x, true), axes[1], y, x);
        int64_t at[3] = {axes[0].texels[x], axes[1].texels[y], axes[2].texels[z]};
        if (!weight) continue;
        footprint->taps[footprint->count] = tap_at(texture, image, at, weight);
        footprint->taps[footprint->count++].slice = first_slice + z;
    }
}

// Turns a direction into a place on the face that it points at, and returns that face.
static unsigned choose_face(float place[3]) {
    float x = place[0], y = place[1], z = place[2];
    unsigned axis = fabsf(z) >= LARGER(fabsf(x), fabsf(y)) ? 2 : fabsf(y) >= fabsf(x);
    float major = place[axis] == 0 ? 1 : place[axis], size = fabsf(major);
    place[0] = ((axis == 0 ? -z / major : axis == 1 ? x / size : x / major) + 1) / 2;
    place[1] = ((axis == 1 ? z / major : -y / size) + 1) / 2;
    return 2 * axis + (major < 0);
}

// In WHOLE_WEIGHTs of a level.
static unsigned choose_level(const WarpstepTexture *texture, float detail) {
    const cudaTextureDesc *how = &texture->how;
    float level = fminf(fmaxf(detail + how->mipmapLevelBias, how->minMipmapLevelClamp),
                        how->maxMipmapLevelClamp);
    unsigned steps = (unsigned)(fminf(fmaxf(level, 0), (float)texture->levels - 1) * WHOLE_WEIGHT);
    if (how->mipmapFilterMode == cudaFilterModeLinear) return steps;
    return (steps + WHOLE_WEIGHT / 2) / WHOLE_WEIGHT * WHOLE_WEIGHT;
}

static void gather(const WarpstepTexture *texture, const float place[3], Footprint *footprint) {
    static const unsigned CORNERS[][2] = {{0, 1}, {1, 1}, {1, 0}, {0, 0}};
    Image image = find_image(texture, 0, 0);
    cudaTextureDesc how = texture->how;
    how.filterMode = cudaFilterModeLinear;
    Axis x = locate(&how, 0, place[0], image.size[0]), y = locate(&how, 1, place[1], image.size[1]);
    for (unsigned i = 0; i < COUNT_OF(CORNERS); i++) {
        int64_t at[3] = {x.texels[CORNERS[i][0]], y.texels[CORNERS[i][1]], 0};
        footprint->taps[footprint->count++] = tap_at(texture, &image, at, WHOLE_WEIGHT);
    }
}

static void sample(const WarpstepTexture *texture, WarpstepTextureUse use, float place[3],
                   const uint32_t *operands, Footprint *footprint) {
    cudaTextureDesc how = texture->how;
    unsigned faces = use == WARPSTEP_TEXTURE_CUBE ? CUBE_FACES : 1;
    unsigned layer = SMALLER(operands[3], LARGER(texture->layers / faces, 1) - 1) * faces;
    if (use == WARPSTEP_TEXTURE_CUBE) {
        layer += choose_face(place);
        layer = SMALLER(layer, texture->layers - 1);
        how.normalizedCoords = true;
    }
    unsigned level = texture->levels > 1 ? choose_level(texture, float_of_bits(operands[4])) : 0;
    for (unsigned side = 0; side < 2; side++) {
        unsigned weight = side ? level % WHOLE_WEIGHT : WHOLE_WEIGHT - level % WHOLE_WEIGHT;
        if (!weight) continue;
        Image image = find_image(texture, level / WHOLE_WEIGHT + side, layer);
        Axis axes[3] = {0};
        for (unsigned axis = 0; axis < (use == WARPSTEP_TEXTURE_VOLUME ? 3 : 2); axis++)
            axes[axis] = locate(&how, axis, place[axis], image.size[axis]);
        add_taps(texture, &image, axes, weight, footprint);
    }
}

void find_footprint(const WarpstepTexture *texture, WarpstepTextureUse use,
                    const uint32_t *operands, Footprint *footprint) {
    float place[3];
    memcpy(place, operands, sizeof place);
    footprint->count = 0;
    if (use == WARPSTEP_TEXTURE_FETCH) {
        Image image = find_image(texture, 0, 0);
        int64_t at[3] = {operands[0] < texture->width ? (int64_t)operands[0] : OUTSIDE};
        footprint->taps[footprint->count++] = tap_at(texture, &image, at, WHOLE_WEIGHT);
    } else if (use == WARPSTEP_TEXTURE_GATHER) {
        gather(texture, place, footprint);
    } else {
        sample(texture, use, place, operands, footprint);
    }
}

// ---- Values

static bool is_normalised(const WarpstepTexture *texture) {
    return texture->kind != cudaChannelFormatKindFloat &&
           texture->how.readMode == cudaReadModeNormalizedFloat;
}

// The integer of this many bytes that stands for 1.0.
static double full_scale(const WarpstepTexture *texture, unsigned bytes) {
    return (double)((1ULL << (8 * bytes - (texture->kind == cudaChannelFormatKindSigned))) - 1);
}

uint32_t texel_value(const WarpstepTexture *texture, uint32_t bits) {
    unsigned spare = 32 - 8 * texture->channel_bytes;
    if (texture->kind == cudaChannelFormatKindFloat)
        return spare ? bits_of_float_result(__warpstep_from_16_bits(bits, 10)) : bits;
    if (texture->kind == cudaChannelFormatKindSigned) bits = (int32_t)(bits << spare) >> spare;
    if (!is_normalised(texture)) return bits;
    return bits_of_float_result(
        (float)((int32_t)bits / full_scale(texture, texture->channel_bytes)));
}

uint32_t border_value(const WarpstepTexture *texture, unsigned channel) {
    uint32_t bits;
    memcpy(&bits, &texture->how.borderColor[channel], sizeof bits);
    return bits;
}

// Integers are blended with 16 bits, whatever their own width.
static float blend_integers(const WarpstepTexture *texture, const Footprint *footprint,
                            const uint32_t *values) {
    double scale = full_scale(texture, texture->channel_bytes), sum = 0;
    for (unsigned i = 0; i < footprint->count; i++)
        sum += rint(float_of_bits(values[i]) * scale) * footprint->taps[i].weight;
    double fine = full_scale(texture, 2);
    // The hardware has no divider: it stretches a range of 127 with shifts, and not quite exactly.
    int whole = (int)sum;
    if (scale == INT8_MAX)
        return (float)((whole + (((whole >> 4) + (whole >> 12) + 4) >> 3)) / fine);
    return (float)(floor(sum * fine / scale / WHOLE_WEIGHT + 0.5) / fine);
}

// The floats of one slice are lined up with the largest, and cut off.
static double sum_slice(const Tap *taps, const uint32_t *values, unsigned count,
                        int fraction_bits) {
    double numbers[MAX_TAPS], largest = 0, sum = -0.0;
    for (unsigned i = 0; i < count; i++) {
        float number = float_of_bits(values[i]);
        numbers[i] = fpclassify(number) == FP_SUBNORMAL ? copysignf(0, number) : number;
        largest = LARGER(largest, fabs(numbers[i]));
    }
    double unit = isnormal(largest) ? ldexp(1, ilogb(largest) - fraction_bits - GUARD_BITS) : 1;
    for (unsigned i = 0; i < count; i++) sum += trunc(numbers[i] / unit) * taps[i].weight;
    return sum * unit / WHOLE_WEIGHT;
}

// The result has the texels' own precision, and a tie is rounded away from zero.
static float blend_floats(const WarpstepTexture *texture, const Footprint *footprint,
                          const uint32_t *values) {
    const Tap *taps = footprint->taps;
    // A look-up at the centre of a texel has nothing to blend, and only a subnormal would change.
    const float only = float_of_bits(values[0]);
    if (footprint->count == 1 && (isnormal(only) || only == 0)) return only;
    bool is_half = texture->channel_bytes == 2;
    double sum = -0.0;
    for (unsigned first = 0, end = 0; first < footprint->count; first = end) {
        while (end < footprint->count && taps[end].slice == taps[first].slice) end++;
        sum += sum_slice(taps + first, values + first, end - first, is_half ? 10 : 23);
    }
    if (!isnormal(sum)) return (float)sum;
    double unit = ldexp(1, is_half ? LARGER(ilogb(sum), -14) - 10 : ilogb(sum) - 23);
    return (float)(round(sum / unit) * unit);
}

uint32_t blend_texels(const WarpstepTexture *texture, const Footprint *footprint,
                      const uint32_t *values) {
    bool is_filtered = texture->how.filterMode == cudaFilterModeLinear || footprint->count > 1;
    if (!is_normalised(texture))
        return is_filtered ? bits_of_float_result(blend_floats(texture, footprint, values))
                           : values[0];
    float number =
        is_filtered ? blend_integers(texture, footprint, values) : float_of_bits(values[0]);
    return bits_of_float_result(LARGER(number, -1));
}
