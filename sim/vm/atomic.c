// Atomics. The lanes of a warp take their turns in order, and each sees what the last one left.
#include "sim/vm/atomic.h"

#include "sim/vm/span.h"

static AccessKind access_kind(WarpstepAtomic operation) {
    if (operation == WARPSTEP_ATOMIC_LOAD) return ACCESS_ATOMIC_READ;
    return operation == WARPSTEP_ATOMIC_STORE ? ACCESS_ATOMIC_WRITE : ACCESS_ATOMIC_UPDATE;
}

static void flow_through_atomic(const Executor *executor, const Span *span, unsigned lane,
                                bool writes) {
    const Instruction *instruction = executor->instruction;
    unsigned size = instruction->size, rows = rows_for_bytes(size);
    uint8_t old = origin_in_memory(executor, span, lane, size);
    uint8_t given = origin_of(executor->warp, instruction->c, rows, lane);
    for (unsigned i = 0; i < rows; i++)
        mark_undefined(executor->warp, instruction->result + i, lane, old);
    bool replaces = instruction->variant == WARPSTEP_ATOMIC_STORE ||
                    instruction->variant == WARPSTEP_ATOMIC_EXCHANGE;
    if (writes)
        memset(span_cell(executor, span, lane).definedness,
               stored_definedness(executor, replaces || !old ? given : old), size);
}

// Returns the lanes whose comparison failed.
static LaneMask apply(const Executor *executor, const Span *span, AtomicValues *outcome) {
    const Instruction instruction = *executor->instruction;
    const WarpstepAtomic operation = instruction.variant;
    const unsigned size = instruction.size;
    Warp *warp = executor->warp;
    const unsigned rows = rows_for_bytes(size);
    const uint64_t all_bits = UINT64_MAX >> (64 - 8 * size);
    const bool is_shared = span->object->space == SPACE_SHARED;
    LaneMask failed = 0;
    FOR_EACH_LANE (lane, span->lanes) {
        Storage cell = span_cell(executor, span, lane);
        uint64_t old = 0, value = read_value(warp, instruction.c, rows, lane) & all_bits;
        memcpy(&old, cell.bytes, size);
        bool fails = operation == WARPSTEP_ATOMIC_COMPARE_EXCHANGE &&
                     old != (read_value(warp, instruction.d, rows, lane) & all_bits);
        bool writes = !fails && operation != WARPSTEP_ATOMIC_LOAD;
        uint64_t next =
            writes ? atomic_combine(operation, size, is_shared, old, value) & all_bits : old;
        if (UNLIKELY(warp->has_undefined || memcmp(cell.definedness, &all_bits, size) != 0))
            flow_through_atomic(executor, span, lane, writes);
        if (writes) write_cell(executor, cell, next, size);
        write_value(warp, instruction.result, rows, lane, old);
        outcome->found[0][lane] = (uint32_t)old;
        outcome->found[1][lane] = (uint32_t)(old >> 32);
        outcome->written[0][lane] = (uint32_t)next;
        outcome->written[1][lane] = (uint32_t)(next >> 32);
        failed |= (LaneMask)fails << lane;
    }
    return failed;
}

// A whole warp adds to neighbouring words, so no lane has to wait for another.
INLINED bool count_in_run(const Span *span, const uint32_t *values, AtomicValues *outcome) {
    uint8_t *bytes = span->storage.bytes + span->offsets[0];
    const uint8_t *definedness = span->storage.definedness + span->offsets[0];
    uint32_t missing = 0;
    LANES_ARE_INDEPENDENT
    for (size_t lane = 0; lane < CHUNK; lane++) missing |= ~word_at(definedness + lane * WORD);
    if (missing) return false;
    LANES_ARE_INDEPENDENT
    for (size_t lane = 0; lane < CHUNK; lane++) {
        outcome->found[0][lane] = word_at(bytes + lane * WORD);
        put_word(bytes + lane * WORD, outcome->found[0][lane] + values[lane]);
    }
    return true;
}

INLINED bool count_in_turn(const Span *span, const uint32_t *values, AtomicValues *outcome) {
    const Storage storage = span->storage;
    const LaneMask lanes = span->lanes;
    uint32_t defined = UINT32_MAX;
    FOR_EACH_LANE (lane, lanes) defined &= word_at(storage.definedness + span->offsets[lane]);
    if (defined != UINT32_MAX) return false;
    FOR_EACH_LANE (lane, lanes) {
        uint8_t *cell = storage.bytes + span->offsets[lane];
        uint32_t old = outcome->found[0][lane] = word_at(cell);
        put_word(cell, old + values[lane]);
    }
    return true;
}

// Counting is by far the commonest use, so it has short loops to itself. False, with nothing done,
// if an undefined value is involved or another thread may be polling.
INLINED bool try_counting(const Executor *executor, const Span *span, AtomicValues *outcome,
                          Shape shape) {
    const Instruction *instruction = executor->instruction;
    if (instruction->variant != WARPSTEP_ATOMIC_ADD || shape.size != WORD ||
        span->object->space == SPACE_LOCAL || executor->warp->has_undefined ||
        executor->launch->config.kernel->polls)
        return false;
    const uint32_t *values = warp_row(executor->warp, instruction->c);
    uint32_t *results = warp_row(executor->warp, instruction->result);
    memset(outcome->found[0], 0, shape.lanes * WORD);
    bool is_run = span->contiguous && span->lanes == first_lanes(CHUNK);
    if (!(is_run ? count_in_run(span, values, outcome) : count_in_turn(span, values, outcome)))
        return false;
    LANES_ARE_INDEPENDENT
    for (size_t lane = 0; lane < shape.lanes; lane++) {
        outcome->written[0][lane] = outcome->found[0][lane] + values[lane];
        outcome->found[1][lane] = outcome->written[1][lane] = 0;
        results[lane] =
            blend(results[lane], outcome->found[0][lane], selection(executor, shape, lane));
    }
    return true;
}

// Lanes that only read and lanes that wrote are reported apart, but still in lane order.
INLINED void announce_atomics(const Executor *executor, Span *span, const AtomicValues *outcome,
                              LaneMask failed) {
    const Instruction *instruction = executor->instruction;
    uint32_t ordering = warp_row(executor->warp, instruction->ordering)[lowest_lane(span->lanes)];
    for (LaneMask rest = span->lanes; rest; rest &= ~span->lanes) {
        bool has_failed = has_lane(failed, lowest_lane(rest));
        LaneMask unlike = rest & (has_failed ? ~failed : failed);
        span->lanes = unlike ? rest & first_lanes(lowest_lane(unlike)) : rest;
        AccessKind kind = has_failed ? ACCESS_ATOMIC_READ : access_kind(instruction->variant);
        Access access = describe_atomic(executor, span, kind, instruction->size, outcome);
        access.order = WARPSTEP_ORDER_OF(ordering);
        access.scope = WARPSTEP_SCOPE_OF(ordering);
        announce_access(executor, span, &access);
    }
}

static void apply_to_span(const Executor *executor, Span *span) {
    AtomicValues outcome;
    announce_atomics(executor, span, &outcome, apply(executor, span, &outcome));
}

INLINED bool apply_to_warp(const Executor *executor, Shape shape) {
    Span span;
    if (!find_single_span(executor, &span, shape) || span.object->space == SPACE_CONSTANT)
        return false;
    AtomicValues outcome;
    if (try_counting(executor, &span, &outcome, shape))
        announce_atomics(executor, &span, &outcome, 0);
    else
        apply_to_span(executor, &span);
    return true;
}

VECTORISED static bool apply_if_single_span(const Executor *executor) {
    if (has_usual_shape(executor)) return apply_to_warp(executor, USUAL_SHAPE);
    return executor->warp->size == 32 ? apply_to_warp(executor, ANY_SHAPE(executor, 32))
                                      : apply_to_warp(executor, ANY_SHAPE(executor, 64));
}

void execute_atomic(Executor *executor) {
    if (apply_if_single_span(executor)) return;
    const Instruction *instruction = executor->instruction;
    MemoryRequest request;
    make_request(executor, access_kind(instruction->variant), &request);
    LaneMask skipped = executor->lanes;
    for (Span span; next_span(executor, &request, &span);) {
        skipped &= ~span.lanes;
        apply_to_span(executor, &span);
    }
    FOR_EACH_LANE (lane, skipped)
        for (unsigned i = 0; i < rows_for_bytes(instruction->size); i++) {
            warp_row(executor->warp, instruction->result + i)[lane] = 0;
            mark_undefined(executor->warp, instruction->result + i, lane, 0);
        }
}
