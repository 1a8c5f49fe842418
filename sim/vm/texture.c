// TEXTURE: each lane looks up a place in a texture. The texels are read like any other memory, so
// races, freed arrays and undefined values are found as usual.
#include "sim/vm/address.h"
#include "sim/vm/texture_filter.h"

enum { TEXTURE_OPERANDS = 5, WIDEST_ACCESS = 8 };

// The lanes that use one texture.
typedef struct {
    const Executor *executor;
    WarpstepTexture texture;
    LaneMask lanes;
    Footprint footprints[MAX_LANES];
    uint32_t values[MAX_LANES][MAX_CHANNELS][MAX_TAPS];
    uint8_t origins[MAX_LANES][MAX_CHANNELS];
} Lookup;

static void read_operands(const Executor *executor, unsigned lane, uint32_t *operands) {
    for (unsigned i = 0; i < TEXTURE_OPERANDS; i++)
        operands[i] = warp_row(executor->warp, executor->instruction->b + i)[lane];
}

// Reads the channels from `first` on, as many as fit one access, of each lane's tap number `tap`.
static void read_channels(Lookup *lookup, unsigned tap, unsigned first, unsigned count) {
    const Executor *executor = lookup->executor;
    unsigned bytes = lookup->texture.channel_bytes;
    MemoryRequest request = {.kind = ACCESS_READ, .size = count * bytes};
    FOR_EACH_LANE (lane, lookup->lanes) {
        if (tap >= lookup->footprints[lane].count) continue;
        uint64_t address = lookup->footprints[lane].taps[tap].address;
        request.addresses[lane] = address + first * bytes;
        if (address) request.lanes |= LANE_BIT(lane);
        for (unsigned channel = first; channel < first + count; channel++)
            lookup->values[lane][channel][tap] =
                address ? 0 : border_value(&lookup->texture, channel);
    }
    for (Span span; next_span(executor, &request, &span);) {
        announce_read(executor, &span, request.size);
        FOR_EACH_LANE (lane, span.lanes)
            for (unsigned channel = first; channel < first + count; channel++) {
                Storage cell = span_cell(executor, &span, lane);
                lookup->values[lane][channel][tap] =
                    texel_value(&lookup->texture, (uint32_t)read_bytes(cell.bytes, bytes));
                if (cell.definedness[0] != DEFINED)
                    lookup->origins[lane][channel] = origin_in_memory(executor, &span, lane, bytes);
                span.offsets[lane] += bytes;
            }
    }
}

static void give_result(const Lookup *lookup, unsigned lane) {
    const Instruction *instruction = lookup->executor->instruction;
    Warp *warp = lookup->executor->warp;
    bool gathers = instruction->variant == WARPSTEP_TEXTURE_GATHER;
    for (unsigned part = 0; part < MAX_CHANNELS; part++) {
        unsigned channel = gathers ? warp_row(warp, instruction->b + 4)[lane] % MAX_CHANNELS : part;
        uint32_t *result = &warp_row(warp, instruction->result + part)[lane];
        const uint32_t *values = lookup->values[lane][channel];
        if (channel >= lookup->texture.channels)
            *result = 0;
        else if (gathers)
            *result = values[part];
        else
            *result = blend_texels(&lookup->texture, &lookup->footprints[lane], values);
        if (lookup->origins[lane][channel])
            mark_undefined(warp, instruction->result + part, lane, lookup->origins[lane][channel]);
    }
}

static void look_up(Lookup *lookup) {
    const WarpstepTexture *texture = &lookup->texture;
    unsigned taps = 0, at_once = SMALLER(texture->channels, WIDEST_ACCESS / texture->channel_bytes);
    memset(lookup->origins, 0, sizeof lookup->origins);
    FOR_EACH_LANE (lane, lookup->lanes) {
        uint32_t operands[TEXTURE_OPERANDS];
        read_operands(lookup->executor, lane, operands);
        find_footprint(texture, lookup->executor->instruction->variant, operands,
                       &lookup->footprints[lane]);
        taps = LARGER(taps, lookup->footprints[lane].count);
    }
    for (unsigned tap = 0; tap < taps; tap++)
        for (unsigned first = 0; first < texture->channels; first += at_once)
            read_channels(lookup, tap, first, at_once);
    FOR_EACH_LANE (lane, lookup->lanes) give_result(lookup, lane);
}

static uint64_t surface_address(const Executor *executor, const WarpstepTexture *surface,
                                unsigned lane) {
    uint32_t operands[TEXTURE_OPERANDS];
    read_operands(executor, lane, operands);
    uint32_t size = operands[4] % WARPSTEP_SURFACE_MODE, mode = operands[4] / WARPSTEP_SURFACE_MODE;
    if (operands[0] % size) raise_misuse(executor, LANE_BIT(lane), MISUSE_SURFACE_ALIGNMENT, size);
    int64_t at[3], last[3] = {(int64_t)(surface->row_bytes / size - 1) * size, surface->height - 1,
                              surface->depth * surface->layers - 1};
    bool is_inside = true;
    for (unsigned axis = 0; axis < 3; axis++) {
        at[axis] = LARGER(SMALLER((int32_t)operands[axis], last[axis]), 0);
        is_inside &= at[axis] == (int32_t)operands[axis];
    }
    if (!is_inside && mode == cudaBoundaryModeTrap)
        raise_misuse(executor, LANE_BIT(lane), MISUSE_SURFACE_RANGE, 0);
    if (!is_inside && mode != cudaBoundaryModeClamp) return 0;
    return surface->texels + (at[2] * surface->height + at[1]) * surface->row_bytes + at[0];
}

static bool find_texture(const Executor *executor, LaneMask lanes, uint64_t handle,
                         WarpstepTexture *texture) {
    const Object *object = memory_object_at(&executor->launch->machine->memory, handle);
    if (!object || object->role != ROLE_TEXTURE || object->address != handle)
        raise_misuse(executor, lanes, MISUSE_NO_TEXTURE, 0);
    else if (object->is_freed)
        raise_misuse(executor, lanes, MISUSE_TEXTURE_DESTROYED, object->freed);
    else
        return memcpy(texture, object->bytes, sizeof *texture);
    return false;
}

void execute_texture(Executor *executor) {
    const Instruction *instruction = executor->instruction;
    Lookup lookup; // its arrays are filled only for the lanes that take part
    lookup.executor = executor;
    for (LaneMask rest = executor->lanes; rest; rest &= ~lookup.lanes) {
        uint64_t handle = warp_read_64(executor->warp, instruction->a, lowest_lane(rest));
        lookup.lanes = 0;
        FOR_EACH_LANE (lane, rest)
            if (warp_read_64(executor->warp, instruction->a, lane) == handle)
                lookup.lanes |= LANE_BIT(lane);
        if (!find_texture(executor, lookup.lanes, handle, &lookup.texture)) return;
        if (instruction->variant != WARPSTEP_SURFACE_ADDRESS)
            look_up(&lookup);
        else
            FOR_EACH_LANE (lane, lookup.lanes)
                write_value(executor->warp, instruction->result, 2, lane,
                            surface_address(executor, &lookup.texture, lane));
    }
}
