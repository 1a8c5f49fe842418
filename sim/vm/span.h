// The quick way from addresses to bytes. Nearly always, all lanes of a warp use one array and stay
// inside it: then one pass over the warp checks them all. For anything else the answer is no, and
// address.c looks at each lane.
#ifndef SIM_VM_SPAN_H
#define SIM_VM_SPAN_H

#include "sim/vm/address.h"

enum { WORD = 4 };

INLINED uint32_t word_at(const uint8_t *bytes) {
    uint32_t word;
    memcpy(&word, bytes, WORD);
    return word;
}

INLINED void put_word(uint8_t *bytes, uint32_t word) { memcpy(bytes, &word, WORD); }

// Callers give constants here where they can, and get a copy of the code that is made for them.
typedef struct {
    uint32_t size; // of the access
    size_t lanes;  // that the warp has
    bool is_whole; // if set, all of them take part
} Shape;

#define USUAL_SHAPE ((Shape){WORD, 32, true})
#define ANY_SHAPE(executor, lanes) ((Shape){(executor)->instruction->size, lanes, false})

INLINED bool has_usual_shape(const Executor *executor) {
    return executor->instruction->size == WORD && executor->lanes == first_lanes(32) &&
           executor->warp->size == 32;
}

INLINED LaneMask active_lanes(const Executor *executor, Shape shape) {
    return shape.is_whole ? first_lanes(shape.lanes) : executor->lanes;
}

INLINED uint32_t selection(const Executor *executor, Shape shape, size_t lane) {
    return shape.is_whole ? UINT32_MAX : executor->selected[lane];
}

INLINED uint32_t *row_of(const Executor *executor, Shape shape, Row row) {
    return executor->warp->registers + row * shape.lanes;
}

// Computes offsets in 32 bits, which is exact while the index is small. Lanes that are masked off
// get offset 0, which is safe to read.
INLINED bool find_offsets(const Executor *executor, Span *restrict span, bool is_fixed,
                          Shape shape) {
    const Instruction *instruction = executor->instruction;
    const uint32_t *low = row_of(executor, shape, instruction->a), *high = low + shape.lanes;
    const uint32_t *index = row_of(executor, shape, instruction->b);
    const uint32_t scale = instruction->scale;
    const uint32_t constant = (uint32_t)instruction->immediate;
    const uint32_t last = (uint32_t)span->storage.size - shape.size;
    // Scaled, the index must stay within 2^30 either way.
    const uint32_t reach = scale ? 1U << __builtin_clz(scale) >> 2 : 0;
    const uint32_t bias = instruction->flags & UNSIGNED_INDEX ? 0 : reach;
    const uint32_t too_far = scale ? ~(reach + bias - 1) : 0;
    const unsigned first = lowest_lane(active_lanes(executor, shape));
    const uint32_t slot = high[first], base = low[first];
    const uint32_t start = base + index[first] * scale + constant - first * shape.size;
    // Bit 31 of `found` is set if the lanes' addresses are not consecutive. Any other bit sends the
    // access to the slow path.
    const uint32_t gap = 1U << 31, misalignment = instruction->alignment - 1;
    uint32_t found = 0;
    LANES_ARE_INDEPENDENT
    for (uint32_t lane = 0; lane < shape.lanes; lane++) {
        uint32_t pointer = is_fixed ? base : low[lane];
        uint32_t offset = pointer + index[lane] * scale + constant;
        uint32_t strays = ((index[lane] + bias) & too_far) | (is_fixed ? 0 : high[lane] ^ slot);
        uint32_t doubts =
            (offset | (last - offset) | pointer) >> 31 | (offset & misalignment) | (strays != 0);
        found |= selection(executor, shape, lane) &
                 (doubts | (offset == start + lane * shape.size ? 0 : gap));
        span->offsets[lane] = offset & selection(executor, shape, lane);
    }
    span->contiguous = !(found & gap);
    return !(found & ~gap);
}

// The commonest case of all is an index that rises by one from lane to lane. Then only the first
// and the last lane need their bounds checked. Element 0 is `origin` bytes into the object.
INLINED bool find_run(const Executor *executor, Span *restrict span, const uint32_t *index,
                      int64_t origin, Shape shape) {
    const LaneMask lanes = active_lanes(executor, shape);
    const unsigned first = lowest_lane(lanes), last = highest_lane(lanes);
    const int64_t start = origin + (int64_t)index[first] * shape.size;
    if ((index[first] | index[last]) > INT32_MAX || start < 0 ||
        (uint64_t)start + (last - first + 1) * shape.size > span->storage.size)
        return false;
    const uint32_t index_0 = index[first] - first, offset_0 = (uint32_t)start - first * shape.size;
    uint32_t differences = 0;
    LANES_ARE_INDEPENDENT
    for (uint32_t lane = 0; lane < shape.lanes; lane++) {
        differences |= ((index[lane] - lane) ^ index_0) & selection(executor, shape, lane);
        span->offsets[lane] = (offset_0 + lane * shape.size) & selection(executor, shape, lane);
    }
    span->contiguous = true;
    return !differences;
}

// For any other indices it is enough to check the highest. A negative one counts as very high.
INLINED bool find_scattered(const Executor *executor, Span *restrict span, const uint32_t *index,
                            int64_t origin, Shape shape) {
    uint32_t highest = 0;
    LANES_ARE_INDEPENDENT
    for (uint32_t lane = 0; lane < shape.lanes; lane++) {
        uint32_t chosen = index[lane] & selection(executor, shape, lane);
        highest = LARGER(highest, chosen);
        span->offsets[lane] =
            ((uint32_t)origin + chosen * shape.size) & selection(executor, shape, lane);
    }
    span->contiguous = false;
    return origin >= 0 &&
           (uint64_t)origin + ((uint64_t)highest + 1) * shape.size <= span->storage.size;
}

// For a[i], where `a` is the same in every lane and the access is of a whole element.
INLINED bool find_elements(const Executor *executor, Span *span, Shape shape) {
    const Instruction *instruction = executor->instruction;
    const uint32_t *index = row_of(executor, shape, instruction->b);
    const LaneMask lanes = active_lanes(executor, shape);
    const unsigned first = lowest_lane(lanes), last = highest_lane(lanes);
    const uint32_t base = row_of(executor, shape, instruction->a)[first];
    const int64_t origin = base + instruction->immediate;
    if (instruction->scale != shape.size || base > INT32_MAX ||
        (origin | shape.size) & (instruction->alignment - 1))
        return false;
    return index[last] - index[first] == last - first
               ? find_run(executor, span, index, origin, shape)
               : find_scattered(executor, span, index, origin, shape);
}

// Whether all lanes of a LOAD, STORE or ATOMIC make one span.
INLINED bool find_single_span(const Executor *executor, Span *span, Shape shape) {
    const Warp *warp = executor->warp;
    const Instruction *instruction = executor->instruction;
    unsigned first = lowest_lane(active_lanes(executor, shape));
    uint64_t slot = row_of(executor, shape, instruction->a + 1)[first];
    span->object = memory_object_at(&executor->launch->machine->memory, slot << 32);
    if (UNLIKELY(!span->object || span->object->role == ROLE_HEAP)) return false;
    span->owner = NULL;
    span->lanes = active_lanes(executor, shape);
    span->depth = 0;
    span->storage = block_storage(warp->block, span->object, warp->first_thread + first, 0);
    if (UNLIKELY(span->storage.size < shape.size)) return false;
    if (!(instruction->flags & FIXED_OPERAND)) return find_offsets(executor, span, false, shape);
    return find_elements(executor, span, shape) || find_offsets(executor, span, true, shape);
}

#endif
