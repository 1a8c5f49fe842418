// Undefined values flow like values. Computing with one is no mistake yet: it becomes one when it
// decides a branch, an address or what is printed.
#include "sim/vm/execute.h"

void mark_undefined(Warp *warp, Row row, unsigned lane, uint8_t origin) {
    warp->undefined[row] &= ~LANE_BIT(lane);
    if (!origin) return;
    warp->has_undefined = true;
    warp->undefined[row] |= LANE_BIT(lane);
    warp->origins[(size_t)row * warp->size + lane] = origin;
}

uint8_t origin_of(const Warp *warp, Row row, unsigned rows, unsigned lane) {
    for (Row part = row; part < row + rows; part++)
        if (has_lane(warp->undefined[part], lane))
            return warp->origins[(size_t)part * warp->size + lane];
    return 0;
}

uint8_t new_origin(const Executor *executor, unsigned lane, Origin origin) {
    origin.source = executor->instruction->site;
    origin.thread = executor->warp->first_thread + lane;
    origin.block = executor->warp->block->index;
    return origins_intern(&executor->launch->machine->origins, origin);
}

void execute_undefine(Executor *executor) {
    const Instruction *instruction = executor->instruction;
    const char *name = executor->launch->machine->module->strings[instruction->immediate];
    uint8_t origin = new_origin(
        executor, lowest_lane(executor->lanes),
        (Origin){.kind = ORIGIN_VARIABLE, .name = name, .is_field = instruction->variant});
    Warp *warp = executor->warp;
    warp->has_undefined = true;
    for (Row row = instruction->result; row < instruction->result + instruction->size; row++) {
        uint32_t *values = warp_row(warp, row);
        uint8_t *origins = warp->origins + (size_t)row * warp->size;
        warp->undefined[row] |= executor->lanes;
        FOR_EACH_LANE (lane, executor->lanes) {
            values[lane] = 0;
            origins[lane] = origin;
        }
    }
}

static LaneMask undefined_lanes(const Warp *warp, Row row, unsigned rows) {
    return (rows > 0 ? warp->undefined[row] : 0) | (rows > 1 ? warp->undefined[row + 1] : 0);
}

static void define_result(const Executor *executor, unsigned rows, LaneMask lanes) {
    for (unsigned i = 0; i < rows; i++)
        executor->warp->undefined[executor->instruction->result + i] &= ~lanes;
}

// Zero times anything is zero, and so is zero AND anything.
static bool is_decided_by_zero(const Warp *warp, const Instruction *instruction, unsigned lane) {
    Opcode opcode = instruction->opcode;
    if (opcode != OP_AND && opcode != OP_MULTIPLY && opcode != OP_MULTIPLY_64 &&
        opcode != OP_MULTIPLY_ADD)
        return false;
    unsigned rows = OPCODE_SHAPES[opcode].result_rows;
    Row other = origin_of(warp, instruction->a, rows, lane) ? instruction->b : instruction->a;
    return !origin_of(warp, other, rows, lane) && !read_value(warp, other, rows, lane);
}

static uint8_t result_origin(const Warp *warp, const Instruction *instruction, OpcodeShape shape,
                             unsigned lane) {
    uint8_t a = origin_of(warp, instruction->a, shape.operand_rows[0], lane);
    uint8_t b = origin_of(warp, instruction->b, shape.operand_rows[1], lane);
    uint8_t c = origin_of(warp, instruction->c, shape.operand_rows[2], lane);
    if (instruction->opcode == OP_SELECT && !a) return warp_row(warp, instruction->a)[lane] ? b : c;
    if (is_decided_by_zero(warp, instruction, lane)) return c;
    return a ? a : b ? b : c;
}

INLINED void flow_to_result(const Executor *executor, OpcodeShape shape) {
    const Instruction *instruction = executor->instruction;
    Warp *warp = executor->warp;
    LaneMask tainted =
        executor->lanes & (undefined_lanes(warp, instruction->a, shape.operand_rows[0]) |
                           undefined_lanes(warp, instruction->b, shape.operand_rows[1]) |
                           undefined_lanes(warp, instruction->c, shape.operand_rows[2]));
    define_result(executor, shape.result_rows, executor->lanes & ~tainted);
    FOR_EACH_LANE (lane, tainted) {
        uint8_t origin = result_origin(warp, instruction, shape, lane);
        for (unsigned i = 0; i < shape.result_rows; i++)
            mark_undefined(warp, instruction->result + i, lane, origin);
    }
}

static void require_defined(const Executor *executor, Row row, unsigned rows, FaultKind kind) {
    LaneMask lanes = executor->lanes & undefined_lanes(executor->warp, row, rows);
    if (!lanes) return;
    uint8_t origin = origin_of(executor->warp, row, rows, lowest_lane(lanes));
    raise_fault(executor->launch,
                (Fault){.kind = kind, .actor = actor_of(executor, lanes), .origin = origin});
}

static void require_defined_comparison(const Executor *executor) {
    const Instruction *branch = executor->instruction;
    bool is_a = executor->warp->undefined[branch->a] & executor->lanes;
    require_defined(executor, is_a ? branch->a : branch->b, 1, FAULT_UNDEFINED_BRANCH);
}

static OpcodeShape library_shape(const Instruction *instruction) {
    OpcodeShape shape = {.result_rows = (uint8_t)instruction->size};
    for (unsigned i = 0; i < 3; i++) shape.operand_rows[i] = 1 + (instruction->variant >> i & 1);
    return shape;
}

static void flow_through_wide(const Executor *executor) {
    const Instruction *instruction = executor->instruction;
    FOR_EACH_LANE (lane, executor->lanes) {
        uint8_t origin = origin_of(executor->warp, instruction->a, WIDE_ROWS, lane);
        if (!origin) origin = origin_of(executor->warp, instruction->b, WIDE_ROWS, lane);
        for (unsigned i = 0; i < instruction->size; i++)
            mark_undefined(executor->warp, instruction->result + i, lane, origin);
    }
}

void flow_undefined(Executor *executor) {
    const Instruction *instruction = executor->instruction;
    if (instruction->opcode < ARITHMETIC_OPCODE_COUNT) {
        flow_to_result(executor, OPCODE_SHAPES[instruction->opcode]);
        return;
    }
    uint8_t index_rows = instruction->flags & HAS_INDEX ? 1 : 0;
    switch (instruction->opcode) {
    case OP_LIBRARY: flow_to_result(executor, library_shape(instruction)); break;
    case OP_WIDE: flow_through_wide(executor); break;
    case OP_BRANCH: require_defined_comparison(executor); break;
    case OP_DEFINE:
    case OP_PRINTF: define_result(executor, 1, executor->lanes); break;
    case OP_CLOCK:
    case OP_LOCAL_ADDRESS: define_result(executor, 2, executor->lanes); break;
    case OP_COPY:
        require_defined(executor, instruction->b, 2, FAULT_UNDEFINED_ADDRESS);
        // fall through
    case OP_LOAD:
    case OP_STORE:
    case OP_ATOMIC:
    case OP_FILL:
    case OP_CALL:
        require_defined(executor, instruction->a, 2, FAULT_UNDEFINED_ADDRESS);
        require_defined(executor, instruction->b, index_rows, FAULT_UNDEFINED_ADDRESS);
        break;
    default: break;
    }
}
