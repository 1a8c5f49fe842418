// Atomics. The lanes of a warp take their turns in order, and each sees what the last one left.
#include "sim/vm/atomic.h"

#include "sim/vm/address.h"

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

typedef struct {
    uint32_t found[2][MAX_LANES], written[2][MAX_LANES];
} Outcome;

// Returns the lanes whose comparison failed.
static LaneMask apply(const Executor *executor, const Span *span, Outcome *outcome) {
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

// Counting is by far the commonest use, so it has a short loop to itself. False, with nothing done,
// if an undefined value is involved or another thread may be polling.
VECTORISED static bool try_counting(const Executor *executor, const Span *span, Outcome *outcome) {
    const Instruction *instruction = executor->instruction;
    if (instruction->variant != WARPSTEP_ATOMIC_ADD || instruction->size != sizeof(uint32_t) ||
        span->object->space == SPACE_LOCAL || executor->warp->has_undefined ||
        executor->launch->config.kernel->polls)
        return false;
    uint8_t *bytes = span->storage.bytes;
    const LaneMask lanes = span->lanes;
    uint32_t defined = UINT32_MAX;
    FOR_EACH_LANE (lane, lanes)
        defined &= read_bytes(span->storage.definedness + span->offsets[lane], sizeof defined);
    if (defined != UINT32_MAX) return false;
    const uint32_t *values = warp_row(executor->warp, instruction->c);
    uint32_t *results = warp_row(executor->warp, instruction->result);
    FOR_EACH_LANE (lane, lanes) {
        uint8_t *cell = bytes + span->offsets[lane];
        uint32_t old = read_bytes(cell, sizeof old), sum = old + values[lane];
        memcpy(cell, &sum, sizeof sum);
        results[lane] = outcome->found[0][lane] = old;
        outcome->written[0][lane] = sum;
    }
    memset(outcome->found[1], 0, sizeof outcome->found[1]);
    memset(outcome->written[1], 0, sizeof outcome->written[1]);
    return true;
}

static void apply_to_span(const Executor *executor, Span *span) {
    const Instruction *instruction = executor->instruction;
    Outcome outcome;
    LaneMask failed = try_counting(executor, span, &outcome) ? 0 : apply(executor, span, &outcome);
    uint32_t ordering = warp_row(executor->warp, instruction->ordering)[lowest_lane(span->lanes)];
    Access access = {.size = instruction->size,
                     .written = {outcome.written[0], outcome.written[1]},
                     .found = {outcome.found[0], outcome.found[1]},
                     .order = WARPSTEP_ORDER_OF(ordering),
                     .scope = WARPSTEP_SCOPE_OF(ordering)};
    // Lanes that only read and lanes that wrote are reported apart, but still in lane order.
    for (LaneMask rest = span->lanes; rest; rest &= ~span->lanes) {
        bool has_failed = has_lane(failed, lowest_lane(rest));
        LaneMask unlike = rest & (has_failed ? ~failed : failed);
        span->lanes = unlike ? rest & first_lanes(lowest_lane(unlike)) : rest;
        access.kind = has_failed ? ACCESS_ATOMIC_READ : access_kind(instruction->variant);
        announce_access(executor, span, &access);
    }
}

void execute_atomic(Executor *executor) {
    Span span;
    if (try_single_span(executor, &span) && span.object->space != SPACE_CONSTANT) {
        apply_to_span(executor, &span);
        return;
    }
    const Instruction *instruction = executor->instruction;
    MemoryRequest request;
    make_request(executor, access_kind(instruction->variant), &request);
    LaneMask skipped = executor->lanes;
    while (next_span(executor, &request, &span)) {
        skipped &= ~span.lanes;
        apply_to_span(executor, &span);
    }
    FOR_EACH_LANE (lane, skipped)
        for (unsigned i = 0; i < rows_for_bytes(instruction->size); i++) {
            warp_row(executor->warp, instruction->result + i)[lane] = 0;
            mark_undefined(executor->warp, instruction->result + i, lane, 0);
        }
}
