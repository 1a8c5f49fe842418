// Cuts a kernel into segments, pairs its rows into cells, and finds where each cell is live.
#include "sim/native/plan.h"

// Beyond these, compiling takes longer than it is likely to save.
enum { MOST_INSTRUCTIONS = 20000, MOST_SEGMENT_ROWS = 1 << 22 };
enum { NARROWEST_GROUP = 8, WIDEST_PART = 32 };

static bool is_self_contained(const Instruction *instruction) {
    switch (instruction->opcode) {
    case OP_LOAD:
    case OP_STORE:
    case OP_ATOMIC:
    case OP_COPY:
    case OP_FILL:
    case OP_LOCAL_ADDRESS:
    case OP_UNDEFINE:
    case OP_UNDEFINE_MEMORY:
    case OP_DEFINE:
    case OP_LIBRARY:
    case OP_WIDE:
    case OP_TEXTURE:
    case OP_SPACE_OF:
    case OP_PRINTF:
    case OP_CHECK:
    case OP_COLLECTIVE:
    case OP_MMA:
    case OP_BARRIER:
    case OP_CALL:
    case OP_RETURN:
    case OP_EXIT:
    case OP_ASSERT_FAILED:
    case OP_TRAP:
    case OP_JUMP:
    case OP_BRANCH: return true;
    default: return instruction->opcode < ARITHMETIC_OPCODE_COUNT;
    }
}

bool can_run_unchecked(const Kernel *kernel) {
    for (ptrdiff_t pc = 0; pc < arrlen(kernel->code); pc++)
        if (!is_self_contained(&kernel->code[pc])) return false;
    // The race checker would miss the links of a chain of releases, and raise a false alarm.
    return !kernel->polls && !kernel->orders_memory;
}

unsigned float_operands(const Instruction *instruction) {
    enum { IS_NO, IS_U32 = 0, IS_S32 = 0, IS_U64 = 0, IS_S64 = 0, IS_F64 = 0, IS_F32 };
    static const uint8_t FLOATS[OPCODE_COUNT] = {
#define X(name, result, a, b, c, formula) IS_##result + 2 * IS_##a + 4 * IS_##b + 8 * IS_##c,
        ARITHMETIC_OPCODES(X)
#undef X
    };
    return FLOATS[instruction->opcode];
}

static bool is_read(const Plan *plan, const Segment *segment, const Instruction *writer) {
    RowRange result = result_of(writer);
    for (const Instruction *next = writer + 1; next <= last_instruction(plan, segment); next++) {
        for (unsigned i = 0; i < OPERAND_COUNT; i++) {
            RowRange operand = operand_of(next, i);
            if (operand.count && operand.first < result.first + result.count &&
                result.first < operand.first + operand.count)
                return true;
        }
        if (next->result == result.first && result_rows(next) == result.count) return false;
    }
    return segment->live_out[cell_of(plan, result.first).first] ||
           segment->live_out[cell_of(plan, result.first + result.count - 1).first];
}

static bool ends_segment(const Plan *plan, const Instruction *instruction) {
    return has_property(instruction, STEERS | HAS_TARGET) ||
           (plan->keeps_order && has_order(instruction));
}

static void link_segments(Plan *plan, const int *segment_at) {
    for (Segment *segment = plan->segments; segment < END_OF(plan->segments); segment++) {
        const Instruction *last = last_instruction(plan, segment);
        if (has_property(last, ENDS)) continue;
        segment->targets[0] =
            segment_at[has_property(last, HAS_TARGET) ? last->target : segment->end];
        if (last->opcode == OP_BRANCH) segment->targets[1] = segment_at[last->other_target];
    }
}

static void cut_segments(Plan *plan) {
    const Instruction *code = plan->kernel->code;
    uint32_t length = (uint32_t)arrlen(code);
    bool *starts = allocate(length + 1, sizeof *starts);
    int *segment_at = allocate(length + 1, sizeof *segment_at);
    for (uint32_t pc = 0; pc < length; pc++) {
        plan->has_barrier |= code[pc].opcode == OP_BARRIER;
        starts[pc + 1] |= ends_segment(plan, &code[pc]);
        if (has_property(&code[pc], HAS_TARGET)) starts[code[pc].target] = true;
        if (code[pc].opcode == OP_BRANCH) starts[code[pc].other_target] = true;
    }
    for (uint32_t pc = 0; pc < length; pc++) {
        if (!pc || starts[pc])
            arrput(plan->segments, ((Segment){pc, .targets = {NOWHERE, NOWHERE},
                                              .waits_from = NOWHERE, .next_waiting = NOWHERE}));
        arrlast(plan->segments).end = pc + 1;
        segment_at[pc] = (int)arrlen(plan->segments) - 1;
    }
    segment_at[length] = NOWHERE;
    link_segments(plan, segment_at);
    free(starts);
    free(segment_at);
}

static void pair_rows(Plan *plan, RowRange rows) {
    RowFacts *low = &plan->rows[rows.first];
    if (rows.count != 2 || low[0].kind != ROW_NARROW || low[1].kind != ROW_NARROW) return;
    low[0].kind = ROW_LOW;
    low[1].kind = ROW_HIGH;
}

static bool leaves_a_float(const Plan *plan, const Instruction *instruction) {
    const RowFacts *source = &plan->rows[instruction->a];
    if (instruction->opcode == OP_MOVE)
        return source->kind == ROW_CONSTANT && (source->value & INT32_MAX) <= 0x7f800000;
    return instruction->opcode == OP_UNDEFINE || float_operands(instruction) & 1;
}

static void classify_rows(Plan *plan) {
    const Kernel *kernel = plan->kernel;
    RowFacts *rows = plan->rows = allocate(kernel->row_count + 1, sizeof *rows);
    for (Row row = 0; row < WARPSTEP_SPECIAL_COUNT; row++) rows[row].kind = ROW_SPECIAL;
    for (ptrdiff_t i = 0; i < arrlen(kernel->constants); i++)
        rows[kernel->constants[i].row] =
            (RowFacts){ROW_CONSTANT, .value = kernel->constants[i].value};
    for (ptrdiff_t i = 0; i < arrlen(kernel->argument_rows); i++)
        rows[kernel->argument_rows[i].row].kind = ROW_ARGUMENT;
    for (const Instruction *each = kernel->code; each < END_OF(kernel->code); each++) {
        pair_rows(plan, result_of(each));
        if (float_operands(each) & 1) rows[each->result].holds_floats = true;
    }
    for (const Instruction *each = kernel->code; each < END_OF(kernel->code); each++)
        for (Row row = each->result; row < each->result + result_rows(each); row++)
            rows[row].holds_floats &= rows[row].kind == ROW_NARROW && leaves_a_float(plan, each);
}

// From what is live after an instruction to what is live before it.
static void step_back(Plan *plan, const Instruction *instruction, bool *live) {
    FOR_EACH_PIECE(piece, plan, result_of(instruction)) {
        RowRange cell = cell_of(plan, piece.first);
        plan->rows[cell.first].is_used = true;
        if (piece.count == cell.count) live[cell.first] = false;
    }
    for (unsigned i = 0; i < OPERAND_COUNT; i++)
        FOR_EACH_PIECE(piece, plan, operand_of(instruction, i)) {
            Row first = cell_of(plan, piece.first).first;
            if (is_cell(plan, first)) plan->rows[first].is_used = live[first] = true;
        }
}

static bool update_liveness(Plan *plan, Segment *segment, bool *live) {
    size_t rows = plan->kernel->row_count;
    for (unsigned i = 0; i < 2 && segment->targets[i] != NOWHERE; i++)
        for (Row row = 0; row < rows; row++)
            segment->live_out[row] |= plan->segments[segment->targets[i]].live_in[row];
    memcpy(live, segment->live_out, rows);
    for (uint32_t pc = segment->end; pc-- > segment->first;)
        step_back(plan, &plan->kernel->code[pc], live);
    bool has_changed = memcmp(live, segment->live_in, rows) != 0;
    memcpy(segment->live_in, live, rows);
    return has_changed;
}

static void find_liveness(Plan *plan) {
    size_t rows = plan->kernel->row_count;
    for (Segment *segment = plan->segments; segment < END_OF(plan->segments); segment++) {
        segment->live_in = allocate(3, rows);
        segment->live_out = segment->live_in + rows;
        segment->guarded = segment->live_out + rows;
    }
    bool *live = allocate(rows, 1);
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (ptrdiff_t i = arrlen(plan->segments); i--;)
            has_changed |= update_liveness(plan, &plan->segments[i], live);
    }
    free(live);
}

static void free_segments(Plan *plan) {
    for (Segment *segment = plan->segments; segment < END_OF(plan->segments); segment++) {
        free(segment->live_in);
        free(segment->shapes);
    }
    arrfree(plan->segments);
}

static void find_ignored_results(Plan *plan) {
    const Instruction *code = plan->kernel->code;
    plan->ignores_result = allocate(arrlenu(code), sizeof(bool));
    for (const Segment *segment = plan->segments; segment < END_OF(plan->segments); segment++)
        for (uint32_t pc = segment->first; pc < segment->end; pc++)
            plan->ignores_result[pc] =
                code[pc].opcode == OP_ATOMIC && !is_read(plan, segment, &code[pc]);
}

// Counting and its like give one result in any order, if nobody looks at the old value.
static bool depends_on_order(const Plan *plan) {
    for (ptrdiff_t pc = 0; pc < arrlen(plan->kernel->code); pc++) {
        const Instruction *instruction = &plan->kernel->code[pc];
        bool commutes = plan->ignores_result[pc] && instruction->variant >= WARPSTEP_ATOMIC_ADD &&
                        instruction->variant <= WARPSTEP_ATOMIC_MAX_UNSIGNED;
        if (has_order(instruction) && !commutes) return true;
    }
    return false;
}

static bool needs_whole_warps(const Plan *plan) {
    for (const Instruction *each = plan->kernel->code; each < END_OF(plan->kernel->code); each++)
        if (each->opcode == OP_COLLECTIVE || each->opcode == OP_MMA || each->flags & IS_VOLATILE)
            return true;
    return plan->keeps_order;
}

// A warp of a 16 x 16 block spans two rows of a matrix. Each half of it reads one run of words.
static void choose_width(Plan *plan) {
    uint64_t threads = extent_volume(plan->block);
    bool is_flat = threads == plan->block.x;
    plan->width = plan->warp_size;
    if (threads == 1) plan->width = 1;
    for (unsigned width = WIDEST_PART; width >= NARROWEST_GROUP; width /= 2) {
        if (needs_whole_warps(plan) || threads == 1) break;
        if (is_flat ? threads <= width / 2 && width > NARROWEST_GROUP : plan->block.x % width != 0)
            continue;
        plan->width = width;
        break;
    }
    plan->has_linear_threads = is_flat || plan->block.x % plan->width == 0;
}

// Only a `goto` makes a branch that leads back.
static bool branches_back(const Kernel *kernel) {
    for (uint32_t pc = 0; pc < arrlenu(kernel->code); pc++) {
        const Instruction *branch = &kernel->code[pc];
        if (branch->opcode == OP_BRANCH && SMALLER(branch->target, branch->other_target) <= pc)
            return true;
    }
    return false;
}

bool plan_kernel(Plan *plan, const Launch *launch) {
    const Kernel *kernel = launch->config.kernel;
    *plan = (Plan){kernel, launch->machine->module, launch->config.block,
                   .warp_size = launch->machine->options.warp_size};
    if (arrlen(kernel->functions) || arrlen(kernel->code) > MOST_INSTRUCTIONS ||
        branches_back(kernel))
        return false;
    classify_rows(plan);
    cut_segments(plan);
    if (arrlenu(plan->segments) * kernel->row_count > MOST_SEGMENT_ROWS) return false;
    find_liveness(plan);
    find_ignored_results(plan);
    if (depends_on_order(plan)) {
        plan->keeps_order = true;
        free_segments(plan);
        cut_segments(plan);
        find_liveness(plan);
    }
    choose_width(plan);
    find_shapes(plan);
    return true;
}

void plan_free(Plan *plan) {
    free_segments(plan);
    free(plan->rows);
    free(plan->ignores_result);
}
