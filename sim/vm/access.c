// Loads and stores. Nearly always, all lanes use one array and stay inside it: then one pass over
// the warp checks them all, and if they use neighbouring words, one more moves the data. Anything
// else goes lane by lane through address.c.
#include "sim/vm/address.h"

enum { WORD = 4, ALL_DEFINED = -1 };

INLINED uint32_t word_at(const uint8_t *bytes) {
    uint32_t word;
    memcpy(&word, bytes, WORD);
    return word;
}

INLINED void put_word(uint8_t *bytes, uint32_t word) { memcpy(bytes, &word, WORD); }

// Computes offsets in 32 bits, which is exact while the index is small. False if any lane needs a
// closer look. Lanes that are masked off get offset 0, which is safe to read.
INLINED bool find_offsets(const Executor *executor, Span *restrict span, bool is_fixed,
                          size_t lanes) {
    const Instruction *instruction = executor->instruction;
    const uint32_t *low = executor->warp->registers + instruction->a * lanes, *high = low + lanes;
    const uint32_t *index = executor->warp->registers + instruction->b * lanes;
    const uint32_t size = instruction->size, scale = instruction->scale;
    const uint32_t constant = (uint32_t)instruction->immediate;
    const uint32_t last = (uint32_t)span->storage.size - size;
    // Scaled, the index must stay within 2^30 either way.
    const uint32_t reach = scale ? 1U << __builtin_clz(scale) >> 2 : 0;
    const uint32_t bias = instruction->flags & UNSIGNED_INDEX ? 0 : reach;
    const uint32_t too_far = scale ? ~(reach + bias - 1) : 0;
    const unsigned first = lowest_lane(executor->lanes);
    const uint32_t slot = high[first], base = low[first];
    const uint32_t start = base + index[first] * scale + constant - first * size;
    // Bit 31 of `found` is set if the lanes' addresses are not consecutive. Any other bit sends the
    // access to the slow path.
    const uint32_t gap = 1U << 31, misalignment = instruction->alignment - 1;
    uint32_t found = 0;
    LANES_ARE_INDEPENDENT
    for (uint32_t lane = 0; lane < lanes; lane++) {
        uint32_t pointer = is_fixed ? base : low[lane];
        uint32_t offset = pointer + index[lane] * scale + constant;
        uint32_t strays = ((index[lane] + bias) & too_far) | (is_fixed ? 0 : high[lane] ^ slot);
        uint32_t doubts =
            (offset | (last - offset) | pointer) >> 31 | (offset & misalignment) | (strays != 0);
        found |= executor->selected[lane] & (doubts | (offset == start + lane * size ? 0 : gap));
        span->offsets[lane] = offset & executor->selected[lane];
    }
    span->contiguous = !(found & gap);
    return !(found & ~gap);
}

// The commonest case of all is a[i] with an index that rises by one from lane to lane. Then only
// the first and the last lane need their bounds checked.
INLINED bool find_run(const Executor *executor, Span *restrict span, size_t lanes) {
    const Instruction *instruction = executor->instruction;
    const uint32_t *index = executor->warp->registers + instruction->b * lanes;
    const uint32_t size = instruction->size;
    const unsigned first = lowest_lane(executor->lanes), last = highest_lane(executor->lanes);
    if (instruction->scale != size || index[last] - index[first] != last - first) return false;
    const uint32_t base = executor->warp->registers[instruction->a * lanes + first];
    const int64_t start = base + (int64_t)index[first] * size + instruction->immediate;
    if ((base | index[first] | index[last]) > INT32_MAX || start < 0 ||
        start & (instruction->alignment - 1) || size & (instruction->alignment - 1) ||
        (uint64_t)start + (last - first + 1) * size > span->storage.size)
        return false;
    LaneGroup differences = {0};
    UNROLLED
    for (uint32_t lane = 0; lane < lanes; lane += GROUP) {
        LaneGroup distances = PLACE_IN_GROUP + (lane - first),
                  selected = GROUP_AT(executor->selected + lane);
        differences |= (GROUP_AT(index + lane) ^ (distances + index[first])) & selected;
        GROUP_AT(span->offsets + lane) = (distances * size + (uint32_t)start) & selected;
    }
    return span->contiguous = !any_in_group(&differences);
}

INLINED bool find_single_span(const Executor *executor, Span *span, size_t lanes) {
    const Warp *warp = executor->warp;
    const Instruction *instruction = executor->instruction;
    unsigned first = lowest_lane(executor->lanes);
    uint64_t slot = warp->registers[(instruction->a + 1) * lanes + first];
    span->object = memory_object_at(&executor->launch->machine->memory, slot << 32);
    if (!span->object || span->object->role == ROLE_HEAP) return false;
    span->owner = NULL;
    span->lanes = executor->lanes;
    span->depth = 0;
    span->storage = block_storage(warp->block, span->object, warp->first_thread + first, 0);
    if (span->storage.size < instruction->size) return false;
    if (!(instruction->flags & FIXED_OPERAND)) return find_offsets(executor, span, false, lanes);
    return find_run(executor, span, lanes) || find_offsets(executor, span, true, lanes);
}

// If the words of all lanes, even the masked ones, are a run inside the object: where it starts.
INLINED bool is_run_of_words(const Span *span, size_t lanes, size_t *start) {
    unsigned first = lowest_lane(span->lanes);
    *start = (size_t)span->offsets[first] - first * WORD;
    return span->contiguous && span->offsets[first] >= first * WORD &&
           *start + lanes * WORD <= span->storage.size && span->object->space != SPACE_LOCAL;
}

// How far apart the lanes' copies of the object are.
INLINED size_t lane_stride(const Executor *executor, const Span *span) {
    return span->object->space == SPACE_LOCAL ? executor->launch->config.kernel->local_bytes : 0;
}

// In a block of two dimensions, a warp covers a few rows of a tile. The lanes of each row then read
// neighbouring words (`step` is WORD), or all the same word (`step` is 0). So they do in a
// broadcast.
INLINED bool is_in_groups(const Span *span, uint32_t step, size_t lanes) {
    LaneGroup differences = {0};
    UNROLLED
    for (size_t first = 0; first < lanes; first += GROUP)
        differences |=
            GROUP_AT(span->offsets + first) ^ (span->offsets[first] + PLACE_IN_GROUP * step);
    return !any_in_group(&differences);
}

// For a whole warp that is in such groups. Returns whether every word was defined.
INLINED bool load_groups(const Span *span, uint32_t *result, size_t step, size_t lanes) {
    const Storage storage = span->storage;
    LaneGroup missing = {0};
    UNROLLED
    for (size_t first = 0; first < lanes; first += GROUP) {
        const uint8_t *bytes = storage.bytes + span->offsets[first];
        const uint8_t *definedness = storage.definedness + span->offsets[first];
        if (step) {
            GROUP_AT(result + first) = GROUP_AT(bytes);
            missing |= ~GROUP_AT(definedness);
        } else {
            GROUP_AT(result + first) = (LaneGroup){0} + word_at(bytes);
            missing |= ~word_at(definedness);
        }
    }
    return !any_in_group(&missing);
}

// Returns whether every word was defined.
INLINED bool load_words(const Executor *executor, const Span *span, Row row, size_t skip,
                        size_t lanes) {
    uint32_t *restrict result = warp_row(executor->warp, row);
    const uint32_t *restrict selected = executor->selected;
    const uint8_t *restrict bytes = span->storage.bytes + skip;
    const uint8_t *restrict definedness = span->storage.definedness + skip;
    uint32_t missing = 0;
    size_t start, stride = lane_stride(executor, span);
    if (executor->instruction->size == WORD && is_run_of_words(span, lanes, &start)) {
        LANES_ARE_INDEPENDENT
        for (size_t lane = 0; lane < lanes; lane++) {
            result[lane] =
                blend(result[lane], word_at(bytes + start + lane * WORD), selected[lane]);
            missing |= selected[lane] & ~word_at(definedness + start + lane * WORD);
        }
    } else if (!stride) {
        if (executor->instruction->size == WORD && span->lanes == first_lanes(lanes)) {
            uint32_t step = span->offsets[1] - span->offsets[0];
            if (step == 0 && is_in_groups(span, 0, lanes))
                return load_groups(span, result, 0, lanes);
            if (step == WORD && is_in_groups(span, WORD, lanes))
                return load_groups(span, result, WORD, lanes);
        }
        LANES_ARE_INDEPENDENT
        for (size_t lane = 0; lane < lanes; lane++)
            result[lane] =
                blend(result[lane], word_at(bytes + span->offsets[lane]), selected[lane]);
        LANES_ARE_INDEPENDENT
        for (size_t lane = 0; lane < lanes; lane++)
            missing |= selected[lane] & ~word_at(definedness + span->offsets[lane]);
    } else {
        FOR_EACH_LANE (lane, span->lanes) {
            size_t place = (lane - lowest_lane(span->lanes)) * stride + span->offsets[lane];
            result[lane] = word_at(bytes + place);
            missing |= ~word_at(definedness + place);
        }
    }
    return !missing;
}

// The same for a char or a short that is not in local memory.
INLINED bool load_parts(const Executor *executor, const Span *span, unsigned size) {
    uint32_t *result = warp_row(executor->warp, executor->instruction->result);
    const Storage storage = span->storage;
    uint8_t defined = DEFINED;
    FOR_EACH_LANE (lane, span->lanes) {
        uint32_t value = 0;
        memcpy(&value, storage.bytes + span->offsets[lane], size);
        defined &= storage.definedness[span->offsets[lane]];
        result[lane] = value;
    }
    return defined == DEFINED;
}

static void load_each_lane(const Executor *executor, const Span *span) {
    const Instruction *instruction = executor->instruction;
    unsigned size = instruction->size, rows = rows_for_bytes(size);
    FOR_EACH_LANE (lane, span->lanes) {
        const uint8_t *bytes = span_cell(executor, span, lane).bytes;
        uint64_t value = bytes[0];
        if (size > 1) memcpy(&value, bytes, size);
        write_value(executor->warp, instruction->result, rows, lane, value);
        uint8_t origin = origin_in_memory(executor, span, lane, size);
        for (unsigned i = 0; origin && i < rows; i++)
            mark_undefined(executor->warp, instruction->result + i, lane, origin);
    }
}

static void define_result(const Executor *executor) {
    LaneMask *undefined = &executor->warp->undefined[executor->instruction->result];
    for (unsigned i = 0; i < rows_for_bytes(executor->instruction->size); i++)
        undefined[i] &= ~executor->lanes;
}

static void load_with_care(const Executor *executor) {
    const Instruction *instruction = executor->instruction;
    MemoryRequest request;
    make_request(executor, ACCESS_READ, &request);
    FOR_EACH_LANE (lane, executor->lanes)
        write_value(executor->warp, instruction->result, rows_for_bytes(instruction->size), lane,
                    0);
    for (Span span; next_span(executor, &request, &span);) {
        announce_access(executor, &span, &(Access){.kind = ACCESS_READ, .size = instruction->size});
        load_each_lane(executor, &span);
    }
}

// The quick case for a buffer that nobody filled: all lanes' words are undefined in the same way.
INLINED bool load_alike_undefined(const Executor *executor, const Span *span, size_t lanes) {
    const Instruction *instruction = executor->instruction;
    Warp *warp = executor->warp;
    if (instruction->size < WORD || span->lanes != first_lanes(lanes) ||
        span->object->space == SPACE_LOCAL)
        return false;
    const uint8_t *definedness = span->storage.definedness;
    uint32_t marks = definedness[span->offsets[0]] * 0x01010101U, differences = 0;
    for (unsigned skip = 0; skip < instruction->size; skip += WORD)
        for (size_t lane = 0; lane < lanes; lane++)
            differences |= word_at(definedness + span->offsets[lane] + skip) ^ marks;
    if (differences) return false;
    uint8_t origin = origin_in_memory(executor, span, 0, instruction->size);
    for (unsigned skip = 0; skip < instruction->size; skip += WORD) {
        Row row = instruction->result + skip / WORD;
        if (skip) load_words(executor, span, row, skip, lanes);
        memset(warp->origins + row * lanes, origin, lanes);
        warp->undefined[row] = span->lanes;
    }
    return warp->has_undefined = true;
}

INLINED void load(const Executor *executor, size_t lanes) {
    const Instruction *instruction = executor->instruction;
    if (executor->warp->has_undefined) define_result(executor);
    Span span;
    if (!find_single_span(executor, &span, lanes)) {
        load_with_care(executor);
        return;
    }
    announce_access(executor, &span, &(Access){.kind = ACCESS_READ, .size = instruction->size});
    bool is_done = instruction->size >= WORD;
    for (unsigned skip = 0; is_done && skip < instruction->size; skip += WORD)
        is_done = load_words(executor, &span, instruction->result + skip / WORD, skip, lanes);
    if (instruction->size < WORD && span.object->space != SPACE_LOCAL)
        is_done = instruction->size == 1 ? load_parts(executor, &span, 1)
                                         : load_parts(executor, &span, 2);
    if (!is_done && !load_alike_undefined(executor, &span, lanes)) load_each_lane(executor, &span);
}

INLINED void store_words(const Executor *executor, const Span *span, Row row, size_t skip,
                         size_t lanes) {
    const uint32_t *restrict values = warp_row(executor->warp, row);
    const uint32_t *restrict selected = executor->selected;
    uint8_t *restrict bytes = span->storage.bytes + skip;
    uint8_t *restrict definedness = span->storage.definedness + skip;
    size_t start, stride = lane_stride(executor, span);
    // Writing back the words of masked lanes could undo what another host thread just wrote.
    bool is_private = !span->object->borrows_storage || span->lanes == first_lanes(lanes);
    if (executor->instruction->size == WORD && is_private && is_run_of_words(span, lanes, &start)) {
        LANES_ARE_INDEPENDENT
        for (size_t lane = 0; lane < lanes; lane++) {
            size_t place = start + lane * WORD;
            put_word(bytes + place, blend(word_at(bytes + place), values[lane], selected[lane]));
            put_word(definedness + place, word_at(definedness + place) | selected[lane]);
        }
        return;
    }
    FOR_EACH_LANE (lane, span->lanes) {
        size_t place = (lane - lowest_lane(span->lanes)) * stride + span->offsets[lane];
        put_word(bytes + place, values[lane]);
        put_word(definedness + place, (uint32_t)ALL_DEFINED);
    }
}

INLINED void store_parts(const Executor *executor, const Span *span, unsigned size) {
    const uint32_t *values = warp_row(executor->warp, executor->instruction->c);
    const Storage storage = span->storage;
    size_t stride = lane_stride(executor, span);
    FOR_EACH_LANE (lane, span->lanes) {
        size_t place = (lane - lowest_lane(span->lanes)) * stride + span->offsets[lane];
        memcpy(storage.bytes + place, &values[lane], size);
        memset(storage.definedness + place, DEFINED, size);
    }
}

static void store_each_lane(const Executor *executor, const Span *span) {
    const Instruction *instruction = executor->instruction;
    unsigned size = instruction->size, rows = rows_for_bytes(size);
    FOR_EACH_LANE (lane, span->lanes) {
        Storage cell = span_cell(executor, span, lane);
        uint8_t origin = origin_of(executor->warp, instruction->c, rows, lane);
        write_cell(executor, cell, read_value(executor->warp, instruction->c, rows, lane), size);
        memset(cell.definedness, stored_definedness(executor, origin), size);
    }
}

INLINED void announce_store(const Executor *executor, const Span *span) {
    const Instruction *instruction = executor->instruction;
    Row high = instruction->c + rows_for_bytes(instruction->size) - 1;
    Access access = {.kind = ACCESS_WRITE, .size = instruction->size};
    access.written[0] = warp_row(executor->warp, instruction->c);
    access.written[1] = warp_row(executor->warp, high);
    announce_access(executor, span, &access);
}

static void store_with_care(const Executor *executor) {
    MemoryRequest request;
    make_request(executor, ACCESS_WRITE, &request);
    for (Span span; next_span(executor, &request, &span);) {
        announce_store(executor, &span);
        store_each_lane(executor, &span);
    }
}

// Threads that poll need to know whether a store changes anything.
INLINED bool changes_words(const Executor *executor, const Span *span) {
    const uint32_t *values = warp_row(executor->warp, executor->instruction->c);
    FOR_EACH_LANE (lane, span->lanes)
        if (word_at(span->storage.bytes + span->offsets[lane]) != values[lane]) return true;
    return false;
}

INLINED void store(const Executor *executor, size_t lanes) {
    const Instruction *instruction = executor->instruction;
    Span span;
    if (!find_single_span(executor, &span, lanes) || span.object->space == SPACE_CONSTANT) {
        store_with_care(executor);
        return;
    }
    announce_store(executor, &span);
    const LaneMask *undefined = &executor->warp->undefined[instruction->c];
    const bool polls = executor->launch->config.kernel->polls;
    bool is_plain = (!polls || (instruction->size == WORD && span.object->space != SPACE_LOCAL)) &&
                    !(executor->warp->has_undefined &&
                      (undefined[0] | undefined[instruction->size > WORD]) & span.lanes);
    if (is_plain && polls) executor->launch->changes += changes_words(executor, &span);
    if (!is_plain)
        store_each_lane(executor, &span);
    else if (instruction->size == 1)
        store_parts(executor, &span, 1);
    else if (instruction->size == 2)
        store_parts(executor, &span, 2);
    else
        for (unsigned skip = 0; skip < instruction->size; skip += WORD)
            store_words(executor, &span, instruction->c + skip / WORD, skip, lanes);
}

VECTORISED static void load_32(const Executor *executor) { load(executor, 32); }
VECTORISED static void load_64(const Executor *executor) { load(executor, 64); }
VECTORISED static void store_32(const Executor *executor) { store(executor, 32); }
VECTORISED static void store_64(const Executor *executor) { store(executor, 64); }

VECTORISED static bool single_span(const Executor *executor, Span *span) {
    return executor->warp->size == 32 ? find_single_span(executor, span, 32)
                                      : find_single_span(executor, span, 64);
}

bool try_single_span(const Executor *executor, Span *span) { return single_span(executor, span); }

void execute_load(Executor *executor) {
    if (executor->warp->size == 32)
        load_32(executor);
    else
        load_64(executor);
}

void execute_store(Executor *executor) {
    if (executor->warp->size == 32)
        store_32(executor);
    else
        store_64(executor);
}
