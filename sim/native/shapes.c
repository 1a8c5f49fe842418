// Which values are linear, and where lanes may wait. Each depends on the other: a branch on a
// varying value makes lanes wait, and a value that is written while lanes wait for it is varying.
// So this starts from "nobody waits", and repeats both until nothing changes.
#include "sim/native/plan.h"

enum { ALL_ZEROS = 64, LONGEST_STRIDE = 1 << 20 };

static const Shape VARYING = {.kind = SHAPE_VARYING}, UNIFORM = {.kind = SHAPE_LINEAR};

static Shape linear(int64_t stride, unsigned zeros) {
    if (stride < -LONGEST_STRIDE || stride > LONGEST_STRIDE) return VARYING;
    return (Shape){SHAPE_LINEAR, (uint8_t)SMALLER(zeros, ALL_ZEROS), .stride = (int32_t)stride};
}

static Shape constant(uint64_t value) {
    uint8_t zeros = value ? (uint8_t)__builtin_ctzll(value) : ALL_ZEROS;
    return (Shape){SHAPE_LINEAR, zeros, .is_constant = true, .value = value};
}

static Shape shape_of_special(const Plan *plan, Row row) {
    Shape counting = plan->width > 1 ? linear(1, __builtin_ctz(plan->width)) : constant(0);
    switch (row) {
    case WARPSTEP_THREAD_X: return plan->has_linear_threads ? counting : VARYING;
    case WARPSTEP_THREAD_Y:
        return plan->block.y == 1 ? constant(0) : plan->has_linear_threads ? UNIFORM : VARYING;
    case WARPSTEP_THREAD_Z:
        return plan->block.z == 1 ? constant(0) : plan->has_linear_threads ? UNIFORM : VARYING;
    case WARPSTEP_LANE: return counting;
    case WARPSTEP_BLOCK_SIZE_X: return constant(plan->block.x);
    case WARPSTEP_BLOCK_SIZE_Y: return constant(plan->block.y);
    case WARPSTEP_BLOCK_SIZE_Z: return constant(plan->block.z);
    case WARPSTEP_LANE_COUNT: return constant(plan->warp_size);
    default: return UNIFORM;
    }
}

static Shape shape_of_row(const Plan *plan, const Shape *shapes, Row row) {
    switch (plan->rows[row].kind) {
    case ROW_NARROW: return shapes[row];
    case ROW_LOW:
        if (shapes[row].is_constant) return constant((uint32_t)shapes[row].value);
        return shapes[row];
    case ROW_HIGH: return is_uniform(shapes[row - 1]) ? UNIFORM : VARYING;
    case ROW_CONSTANT: return constant(plan->rows[row].value);
    case ROW_ARGUMENT: return UNIFORM;
    case ROW_SPECIAL: break;
    }
    return shape_of_special(plan, row);
}

static uint32_t static_object_at(const Plan *plan, uint64_t address) {
    uint64_t index = ((address >> 32) - FIRST_STATIC_SLOT) / SLOT_SPACING;
    bool is_there = index < arrlenu(plan->module->objects) &&
                    plan->module->objects[index].address >> 32 == address >> 32;
    return is_there ? (uint32_t)index + 1 : 0;
}

Shape shape_of_rows(const Plan *plan, const Shape *shapes, RowRange rows) {
    if (!rows.count) return constant(0);
    if (rows.count == 1) return shape_of_row(plan, shapes, rows.first);
    if (plan->rows[rows.first].kind == ROW_LOW) return shapes[rows.first];
    Shape low = shape_of_row(plan, shapes, rows.first);
    Shape high = shape_of_row(plan, shapes, rows.first + 1);
    if (!low.is_constant || !high.is_constant)
        return is_uniform(low) && is_uniform(high) ? UNIFORM : VARYING;
    Shape whole = constant(low.value | high.value << 32);
    whole.object = static_object_at(plan, whole.value);
    return whole;
}

// `sign` is 1 for a sum, and -1 for a difference.
static Shape sum(Shape a, Shape b, int sign) {
    Shape result = a.kind == SHAPE_VARYING || b.kind == SHAPE_VARYING
                       ? VARYING
                       : linear(a.stride + sign * b.stride, SMALLER(a.zeros, b.zeros));
    result.object = a.object;
    return result;
}

static Shape product(Shape a, Shape b, bool is_wide) {
    if (is_uniform(a) && is_uniform(b)) return linear(0, a.zeros + b.zeros);
    if (a.is_constant) return product(b, a, is_wide);
    int64_t factor = is_wide ? (int64_t)b.value : (int32_t)b.value;
    if (a.kind == SHAPE_VARYING || !b.is_constant || factor != (int32_t)factor) return VARYING;
    return linear(a.stride * factor, a.zeros + b.zeros);
}

static Shape shifted(Shape a, Shape count, bool is_wide) {
    if (count.is_constant && count.value < 31)
        return product(a, constant((uint64_t)1 << count.value), is_wide);
    return is_uniform(a) && is_uniform(count) ? UNIFORM : VARYING;
}

// The lanes' values stay linear in 64 bits if they cannot wrap round in 32. That is sure when they
// differ only in bits that are 0 in the base.
static Shape widened(const Plan *plan, Shape a, bool is_signed) {
    if (a.is_constant) return constant(is_signed ? (uint64_t)(int32_t)a.value : a.value);
    bool cannot_wrap =
        a.stride >= 0 && (int64_t)a.stride * (plan->width - 1) < (int64_t)1 << SMALLER(a.zeros, 31);
    return a.kind != SHAPE_VARYING && cannot_wrap ? linear(a.stride, a.zeros) : VARYING;
}

static Shape offset(const Plan *plan, const Shape *operands, bool is_signed) {
    Shape index = widened(plan, operands[1], is_signed);
    return sum(operands[0], product(index, widened(plan, operands[2], is_signed), true), 1);
}

static Shape shape_of_arithmetic(const Plan *plan, Opcode opcode, const Shape *operands) {
    Shape a = operands[0], b = operands[1], c = operands[2];
    switch (opcode) {
    case OP_DEFINE:
    case OP_MOVE:
    case OP_MOVE_64: return a;
    case OP_ADD:
    case OP_ADD_64: return sum(a, b, 1);
    case OP_SUBTRACT:
    case OP_SUBTRACT_64: return sum(a, b, -1);
    case OP_MULTIPLY:
    case OP_MULTIPLY_64: return product(a, b, opcode == OP_MULTIPLY_64);
    case OP_MULTIPLY_ADD: return sum(product(a, b, false), c, 1);
    case OP_SHIFT_LEFT:
    case OP_SHIFT_LEFT_64: return shifted(a, b, opcode == OP_SHIFT_LEFT_64);
    case OP_WIDEN_U:
    case OP_WIDEN_S: return widened(plan, a, opcode == OP_WIDEN_S);
    case OP_OFFSET_U:
    case OP_OFFSET_S: return offset(plan, operands, opcode == OP_OFFSET_S);
    default: return is_uniform(a) && is_uniform(b) && is_uniform(c) ? UNIFORM : VARYING;
    }
}

// Each thread has local memory of its own at the same address. A pointer from an argument or from
// memory may have been made from such an address.
static bool may_be_local(const Plan *plan, const Instruction *load, Shape pointer) {
    if (pointer.object) return plan->module->objects[pointer.object - 1].space == SPACE_LOCAL;
    return plan->kernel->local_bytes && plan->rows[load->a].kind != ROW_ARGUMENT;
}

Shape shape_of_result(const Plan *plan, const Shape *shapes, const Instruction *instruction) {
    if (instruction->opcode == OP_UNDEFINE) return constant(0);
    if (instruction->opcode == OP_BARRIER) return UNIFORM;
    if (instruction->opcode > OP_LOAD && instruction->opcode != OP_DEFINE)
        return plan->width == 1 ? UNIFORM : VARYING;
    Shape operands[3];
    for (unsigned i = 0; i < COUNT_OF(operands); i++)
        operands[i] = shape_of_rows(plan, shapes, operand_of(instruction, i));
    if (instruction->opcode != OP_LOAD)
        return shape_of_arithmetic(plan, instruction->opcode, operands);
    bool is_one_word = is_uniform(operands[0]) && is_uniform(operands[1]) &&
                       (plan->width == 1 || !may_be_local(plan, instruction, operands[0]));
    return is_one_word ? UNIFORM : VARYING;
}

void note_write(const Plan *plan, const Segment *segment, Shape *shapes, RowRange rows,
                Shape shape) {
    RowRange cell = cell_of(plan, rows.first);
    Shape *old = &shapes[cell.first];
    if (rows.count < cell.count) shape = is_uniform(shape) && is_uniform(*old) ? UNIFORM : VARYING;
    if (segment->guarded[cell.first]) shape = (Shape){SHAPE_VARYING, .object = shape.object};
    if (shape.kind == SHAPE_UNSET) shape = UNIFORM;
    *old = shape;
}

void note_result(const Plan *plan, const Segment *segment, Shape *shapes,
                 const Instruction *instruction) {
    RowRange result = result_of(instruction);
    if (!result.count) return;
    Shape whole = shape_of_result(plan, shapes, instruction);
    Shape part = is_uniform(whole) ? UNIFORM : VARYING;
    FOR_EACH_PIECE(piece, plan, result)
    note_write(plan, segment, shapes, piece, piece.count == result.count ? whole : part);
}

// What is known about a value that may be either.
static Shape meet(Shape a, Shape b) {
    if (a.kind == SHAPE_UNSET || b.kind == SHAPE_UNSET) return a.kind == SHAPE_UNSET ? b : a;
    if (a.is_constant && b.is_constant && a.value == b.value && a.object == b.object) return a;
    bool stays_linear = a.kind == SHAPE_LINEAR && b.kind == SHAPE_LINEAR && a.stride == b.stride;
    Shape both = stays_linear ? linear(a.stride, SMALLER(a.zeros, b.zeros)) : VARYING;
    both.object = a.object == b.object ? a.object : 0;
    return both;
}

static bool is_same_shape(Shape a, Shape b) {
    return a.kind == b.kind && a.zeros == b.zeros && a.is_constant == b.is_constant &&
           a.stride == b.stride && a.object == b.object;
}

// Returns whether that told the segment anything new.
static bool flow_into(Plan *plan, int index, const Shape *shapes) {
    if (index == NOWHERE) return false;
    Segment *segment = &plan->segments[index];
    bool has_changed = !segment->shapes;
    if (!segment->shapes) segment->shapes = allocate(plan->kernel->row_count, sizeof(Shape));
    for (Row row = 0; row < plan->kernel->row_count; row++) {
        if (!segment->live_in[row] && !segment->guarded[row]) continue;
        Shape both = meet(segment->shapes[row], shapes[row]);
        has_changed |= !is_same_shape(both, segment->shapes[row]);
        segment->shapes[row] = both;
    }
    return has_changed;
}

int next_segment(const Segment *segment, int target) {
    if (target == NOWHERE || segment->next_waiting == NOWHERE)
        return LARGER(target, segment->next_waiting);
    return SMALLER(target, segment->next_waiting);
}

// Shapes follow the group's own way through the code, which visits both sides of a branch.
static bool flow_through(Plan *plan, Segment *segment, Shape *shapes) {
    const Instruction *last = last_instruction(plan, segment);
    bool has_changed = false;
    if (segment->waits_from != NOWHERE)
        has_changed |= flow_into(plan, segment->next_waiting, segment->shapes);
    memcpy(shapes, segment->shapes, plan->kernel->row_count * sizeof(Shape));
    for (uint32_t pc = segment->first; pc < segment->end; pc++)
        note_result(plan, segment, shapes, &plan->kernel->code[pc]);
    if (last->opcode == OP_BRANCH)
        segment->diverges |= !is_uniform(shape_of_rows(plan, shapes, operand_of(last, 0))) ||
                             !is_uniform(shape_of_rows(plan, shapes, operand_of(last, 1)));
    // If the lanes stop here, those that wait go on.
    if (has_property(last, STEERS) || last->opcode == OP_JUMP)
        has_changed |= flow_into(plan, segment->next_waiting, shapes);
    for (unsigned i = 0; i < 2 && segment->targets[i] != NOWHERE; i++) {
        int target = segment->targets[i];
        if (last->opcode != OP_BARRIER) target = next_segment(segment, target);
        has_changed |= flow_into(plan, target, shapes);
    }
    return has_changed;
}

static void flow_shapes(Plan *plan) {
    for (Segment *segment = plan->segments; segment < END_OF(plan->segments); segment++) {
        free(segment->shapes);
        segment->shapes = NULL;
    }
    Shape *shapes = allocate(plan->kernel->row_count, sizeof(Shape));
    for (bool has_changed = flow_into(plan, 0, shapes); has_changed;) {
        has_changed = false;
        for (Segment *segment = plan->segments; segment < END_OF(plan->segments); segment++)
            if (segment->shapes) has_changed |= flow_through(plan, segment, shapes);
    }
    free(shapes);
}

// Lanes wait at `target` while the segments from `first` run, and any loop that those go round.
static bool wait_at(Plan *plan, int target, int first) {
    for (int index = target - 1; index >= first; index--) {
        int next = plan->segments[index].targets[0];
        if (next != NOWHERE && next < first) first = next;
    }
    Segment *waiting = &plan->segments[target];
    if (waiting->waits_from != NOWHERE && waiting->waits_from <= first) return false;
    waiting->waits_from = first;
    for (Segment *segment = &plan->segments[first]; segment < waiting; segment++) {
        segment->next_waiting = next_segment(segment, target);
        for (Row row = 0; row < plan->kernel->row_count; row++)
            segment->guarded[row] |= waiting->live_in[row];
    }
    return true;
}

// Lanes wait where a branch has split them, and where they jump past others that wait.
static bool find_waiting(Plan *plan) {
    bool has_changed = false;
    for (int index = 0; index < arrlen(plan->segments); index++) {
        const Segment *segment = &plan->segments[index];
        if (last_instruction(plan, segment)->opcode == OP_BARRIER) continue;
        for (unsigned i = 0; i < 2; i++) {
            int target = segment->targets[i];
            if (target > index && (segment->diverges || next_segment(segment, target) != target))
                has_changed |= wait_at(plan, target, index + 1);
        }
    }
    return has_changed;
}

void find_shapes(Plan *plan) {
    for (bool has_changed = true; has_changed;) {
        flow_shapes(plan);
        has_changed = false;
        while (find_waiting(plan)) has_changed = true;
    }
}
