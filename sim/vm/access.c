// Loads and stores. Where the lanes of a span use neighbouring words, one pass over the warp moves
// the data.
#include "sim/vm/span.h"

enum { ALL_DEFINED = -1 };

// If the words of all lanes, even the masked ones, are a run inside the object: where it starts.
INLINED bool is_run_of_words(const Span *span, Shape shape, size_t *start) {
    if (shape.size != WORD || !span->contiguous || span->object->space == SPACE_LOCAL) return false;
    unsigned first = shape.is_whole ? 0 : lowest_lane(span->lanes);
    *start = (size_t)span->offsets[first] - first * WORD;
    return shape.is_whole || (span->offsets[first] >= first * WORD &&
                              *start + shape.lanes * WORD <= span->storage.size);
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
            (GROUP_AT(span->offsets + first) - PLACE_IN_GROUP * step) ^ span->offsets[first];
    return !any_in_group(&differences);
}

// For a whole warp that is in such groups. Returns whether every word was defined.
INLINED bool load_rows(const Span *span, uint32_t *result, size_t lanes) {
    const Storage storage = span->storage;
    LaneGroup missing = {0};
    UNROLLED
    for (size_t first = 0; first < lanes; first += GROUP) {
        missing |= ~GROUP_AT(storage.definedness + span->offsets[first]);
        GROUP_AT(result + first) = GROUP_AT(storage.bytes + span->offsets[first]);
    }
    return !any_in_group(&missing);
}

INLINED bool load_broadcasts(const Span *span, uint32_t *result, size_t lanes) {
    const Storage storage = span->storage;
    uint32_t missing = 0;
    UNROLLED
    for (size_t first = 0; first < lanes; first += GROUP) {
        uint32_t word = word_at(storage.bytes + span->offsets[first]);
        missing |= ~word_at(storage.definedness + span->offsets[first]);
        for (size_t lane = 0; lane < GROUP; lane++) result[first + lane] = word;
    }
    return !missing;
}

// Returns whether every word was defined.
INLINED bool load_words(const Executor *executor, const Span *span, Row row, size_t skip,
                        Shape shape) {
    uint32_t *restrict result = row_of(executor, shape, row);
    const uint8_t *restrict bytes = span->storage.bytes + skip;
    const uint8_t *restrict definedness = span->storage.definedness + skip;
    uint32_t missing = 0;
    const size_t lanes = shape.lanes, stride = lane_stride(executor, span);
    size_t start;
    if (is_run_of_words(span, shape, &start)) {
        LANES_ARE_INDEPENDENT
        for (size_t lane = 0; lane < lanes; lane++) {
            result[lane] = blend(result[lane], word_at(bytes + start + lane * WORD),
                                 selection(executor, shape, lane));
            missing |=
                selection(executor, shape, lane) & ~word_at(definedness + start + lane * WORD);
        }
    } else if (!stride) {
        if (shape.size == WORD && span->lanes == first_lanes(lanes)) {
            uint32_t step = span->offsets[1] - span->offsets[0];
            if (step == 0 && is_in_groups(span, 0, lanes))
                return load_broadcasts(span, result, lanes);
            if (step == WORD && is_in_groups(span, WORD, lanes))
                return load_rows(span, result, lanes);
        }
        LANES_ARE_INDEPENDENT
        for (size_t lane = 0; lane < lanes; lane++)
            result[lane] = blend(result[lane], word_at(bytes + span->offsets[lane]),
                                 selection(executor, shape, lane));
        LANES_ARE_INDEPENDENT
        for (size_t lane = 0; lane < lanes; lane++)
            missing |=
                selection(executor, shape, lane) & ~word_at(definedness + span->offsets[lane]);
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
        announce_read(executor, &span, instruction->size);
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
        if (skip) load_words(executor, span, row, skip, ANY_SHAPE(executor, lanes));
        memset(warp->origins + row * lanes, origin, lanes);
        warp->undefined[row] = span->lanes;
    }
    return warp->has_undefined = true;
}

VECTORISED static void load_undefined(const Executor *executor, const Span *span) {
    bool is_alike = executor->warp->size == 32 ? load_alike_undefined(executor, span, 32)
                                               : load_alike_undefined(executor, span, 64);
    if (!is_alike) load_each_lane(executor, span);
}

INLINED void load(const Executor *executor, Shape shape) {
    const uint32_t size = shape.size;
    const Instruction *instruction = executor->instruction;
    if (UNLIKELY(executor->warp->has_undefined)) define_result(executor);
    Span span;
    if (UNLIKELY(!find_single_span(executor, &span, shape))) {
        load_with_care(executor);
        return;
    }
    announce_read(executor, &span, size);
    bool is_done = size >= WORD;
    for (unsigned skip = 0; is_done && skip < size; skip += WORD)
        is_done = load_words(executor, &span, instruction->result + skip / WORD, skip, shape);
    if (size < WORD && span.object->space != SPACE_LOCAL)
        is_done = size == 1 ? load_parts(executor, &span, 1) : load_parts(executor, &span, 2);
    if (UNLIKELY(!is_done)) load_undefined(executor, &span);
}

INLINED void store_words(const Executor *executor, const Span *span, Row row, size_t skip,
                         Shape shape) {
    const uint32_t *restrict values = row_of(executor, shape, row);
    uint8_t *restrict bytes = span->storage.bytes + skip;
    uint8_t *restrict definedness = span->storage.definedness + skip;
    const size_t lanes = shape.lanes, stride = lane_stride(executor, span);
    size_t start;
    // Writing back the words of masked lanes could undo what another host thread just wrote.
    bool is_private = !span->object->borrows_storage || span->lanes == first_lanes(lanes);
    if (is_private && is_run_of_words(span, shape, &start)) {
        LANES_ARE_INDEPENDENT
        for (size_t lane = 0; lane < lanes; lane++) {
            size_t place = start + lane * WORD;
            put_word(bytes + place,
                     blend(word_at(bytes + place), values[lane], selection(executor, shape, lane)));
            put_word(definedness + place,
                     word_at(definedness + place) | selection(executor, shape, lane));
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

INLINED void announce_store(const Executor *executor, const Span *span, uint32_t size) {
    const uint32_t *low = warp_row(executor->warp, executor->instruction->c);
    const uint32_t *high = size > WORD ? low + executor->warp->size : low;
    Access access = describe_write(executor, span, size, low, high);
    announce_access(executor, span, &access);
}

static void store_with_care(const Executor *executor) {
    MemoryRequest request;
    make_request(executor, ACCESS_WRITE, &request);
    for (Span span; next_span(executor, &request, &span);) {
        announce_store(executor, &span, executor->instruction->size);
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

INLINED void store(const Executor *executor, Shape shape) {
    const uint32_t size = shape.size;
    const Instruction *instruction = executor->instruction;
    Span span;
    if (UNLIKELY(!find_single_span(executor, &span, shape) ||
                 span.object->space == SPACE_CONSTANT)) {
        store_with_care(executor);
        return;
    }
    announce_store(executor, &span, size);
    const LaneMask *undefined = &executor->warp->undefined[instruction->c];
    const bool polls = executor->launch->config.kernel->polls;
    bool is_plain =
        (!polls || (size == WORD && span.object->space != SPACE_LOCAL)) &&
        !(executor->warp->has_undefined && (undefined[0] | undefined[size > WORD]) & span.lanes);
    if (UNLIKELY(is_plain && polls)) executor->launch->changes += changes_words(executor, &span);
    if (UNLIKELY(!is_plain))
        store_each_lane(executor, &span);
    else if (size == 1)
        store_parts(executor, &span, 1);
    else if (size == 2)
        store_parts(executor, &span, 2);
    else
        for (unsigned skip = 0; skip < size; skip += WORD)
            store_words(executor, &span, instruction->c + skip / WORD, skip, shape);
}

VECTORISED static void load_usual(const Executor *executor) { load(executor, USUAL_SHAPE); }
VECTORISED static void store_usual(const Executor *executor) { store(executor, USUAL_SHAPE); }

VECTORISED static void load_any(const Executor *executor) {
    if (executor->warp->size == 32)
        load(executor, ANY_SHAPE(executor, 32));
    else
        load(executor, ANY_SHAPE(executor, 64));
}

VECTORISED static void store_any(const Executor *executor) {
    if (executor->warp->size == 32)
        store(executor, ANY_SHAPE(executor, 32));
    else
        store(executor, ANY_SHAPE(executor, 64));
}

VECTORISED static bool single_span(const Executor *executor, Span *span) {
    return executor->warp->size == 32 ? find_single_span(executor, span, ANY_SHAPE(executor, 32))
                                      : find_single_span(executor, span, ANY_SHAPE(executor, 64));
}

bool try_single_span(const Executor *executor, Span *span) { return single_span(executor, span); }

void execute_load(Executor *executor) {
    if (has_usual_shape(executor))
        load_usual(executor);
    else
        load_any(executor);
}

void execute_store(Executor *executor) {
    if (has_usual_shape(executor))
        store_usual(executor);
    else
        store_any(executor);
}
