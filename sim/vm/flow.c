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
static bool can_be_decided_by_zero(const Instruction *instruction) {
    Opcode opcode = instruction->opcode;
    return opcode == OP_AND || opcode == OP_MULTIPLY || opcode == OP_MULTIPLY_64 ||
           opcode == OP_MULTIPLY_ADD;
}

static bool is_decided_by_zero(const Warp *warp, const Instruction *instruction, unsigned lane) {
    if (!can_be_decided_by_zero(instruction)) return false;
    unsigned rows = OPCODE_SHAPES[instruction->opcode].result_rows;
    Row other = origin_of(warp, instruction->a, rows, lane) ? instruction->b : instruction->a;
    return !origin_of(warp, other, rows, lane) && !read_value(warp, other, rows, lane);
}

static uint8_t result_origin(const Warp *warp, const Instruction *instruction,
                             const OpcodeShape *shape, unsigned lane) {
    uint8_t a = origin_of(warp, instruction->a, shape->operand_rows[0], lane);
    uint8_t b = origin_of(warp, instruction->b, shape->operand_rows[1], lane);
    uint8_t c = origin_of(warp, instruction->c, shape->operand_rows[2], lane);
    if (instruction->opcode == OP_SELECT && !a) return warp_row(warp, instruction->a)[lane] ? b : c;
    if (is_decided_by_zero(warp, instruction, lane)) return c;
    return a ? a : b ? b : c;
}

// A kernel that works on buffers that nobody filled has whole rows undefined. If the first operand
// that is undefined anywhere is so in every lane, its origins are the result's.
static bool flow_whole_row(const Executor *executor, const OpcodeShape *shape) {
    const Instruction *instruction = executor->instruction;
    Warp *warp = executor->warp;
    LaneMask lanes = executor->lanes;
    bool is_a = undefined_lanes(warp, instruction->a, shape->operand_rows[0]) & lanes;
    Row source = is_a ? instruction->a : instruction->b;
    if (lanes != first_lanes(warp->size) || instruction->opcode == OP_SELECT ||
        can_be_decided_by_zero(instruction) || !shape->operand_rows[!is_a] ||
        warp->undefined[source] != lanes)
        return false;
    for (Row row = instruction->result; row < instruction->result + shape->result_rows; row++) {
        memmove(warp->origins + (size_t)row * warp->size,
                warp->origins + (size_t)source * warp->size, warp->size);
        warp->undefined[row] = lanes;
    }
    return true;
}

INLINED void flow_through_arithmetic(const Executor *executor) {
    const Instruction *instruction = executor->instruction;
    const OpcodeShape *shape = &OPCODE_SHAPES[instruction->opcode];
    Warp *warp = executor->warp;
    LaneMask tainted =
        executor->lanes & (undefined_lanes(warp, instruction->a, shape->operand_rows[0]) |
                           undefined_lanes(warp, instruction->b, shape->operand_rows[1]) |
                           undefined_lanes(warp, instruction->c, shape->operand_rows[2]));
    if (tainted && flow_whole_row(executor, shape)) return;
    define_result(executor, shape->result_rows, executor->lanes & ~tainted);
    FOR_EACH_LANE (lane, tainted) {
        uint8_t origin = result_origin(warp, instruction, shape, lane);
        for (unsigned i = 0; i < shape->result_rows; i++)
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

// The result is undefined in each lane where any operand is.
static void flow_through_operands(const Executor *executor) {
    const Instruction *instruction = executor->instruction;
    Warp *warp = executor->warp;
    uint8_t origins[MAX_LANES];
    LaneMask tainted = 0;
    for (unsigned i = 0; i < OPERAND_COUNT; i++) {
        RowRange operand = operand_of(instruction, i);
        for (Row row = operand.first; row < operand.first + operand.count; row++) {
            LaneMask added = executor->lanes & warp->undefined[row] & ~tainted;
            FOR_EACH_LANE (lane, added) origins[lane] = origin_of(warp, row, 1, lane);
            tainted |= added;
        }
    }
    unsigned rows = result_rows(instruction);
    define_result(executor, rows, executor->lanes);
    FOR_EACH_LANE (lane, tainted)
        for (unsigned i = 0; i < rows; i++)
            mark_undefined(warp, instruction->result + i, lane, origins[lane]);
}

void flow_undefined(Executor *executor) {
    const Instruction *instruction = executor->instruction;
    if (instruction->opcode < ARITHMETIC_OPCODE_COUNT) {
        flow_through_arithmetic(executor);
        return;
    }
    unsigned properties = OPCODE_SHAPES[instruction->opcode].properties;
    if (instruction->opcode == OP_BRANCH) require_defined_comparison(executor);
    if (properties & ADDRESS_IN_B)
        require_defined(executor, instruction->b, 2, FAULT_UNDEFINED_ADDRESS);
    if (properties & ADDRESS_IN_A)
        require_defined(executor, instruction->a, 2, FAULT_UNDEFINED_ADDRESS);
    if (instruction->flags & HAS_INDEX)
        require_defined(executor, instruction->b, 1, FAULT_UNDEFINED_ADDRESS);
    if (properties & COMPUTES) flow_through_operands(executor);
    if (properties & DEFINES) define_result(executor, result_rows(instruction), executor->lanes);
}
