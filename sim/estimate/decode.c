// One basic block at a time, every value is written as a base plus a constant. Equal bases get
// equal numbers. That shows which arithmetic is repeated, which only adds an offset to an address,
// and which accesses are neighbours.
#include "sim/estimate/decode.h"

enum { NO_PRODUCER = -1, MERGE_WINDOW = 512, MOST_PREDICATED = 7 };

typedef struct {
    int64_t offset;
    uint32_t base;     // 0 for a constant
    int producer;      // its pc, if it is in this basic block
    uint32_t block;    // in which the above was worked out
    bool is_invariant; // the innermost loop does not change it
} Value;

typedef struct {
    int64_t opcode, parts[6];
} Expression;

typedef struct {
    unsigned uses, absorbing_uses;
    bool is_new;     // no earlier instruction has computed its base
    bool is_hoisted; // it would be done once, before the loop
    bool is_needed;  // with its offset, which is therefore not left to an address
    bool has_absorbed;
    Value address; // of an access
} Facts;

typedef struct {
    const Kernel *kernel;
    MachineInstruction *decoded;
    Facts *facts;  // by pc
    Value *values; // by row
    bool *is_constant;
    const Loop *loop;        // the innermost around this block, or NULL
    const Loop **written_in; // by row; good for `loop`
    struct {
        Expression key;
        uint32_t value;
    } *bases;
    uint32_t block, base_count, wide_loads;
} Decoder;

static Value value_of(Decoder *decoder, Row row) {
    Value *value = &decoder->values[row];
    if (value->block != decoder->block && !decoder->is_constant[row])
        *value = (Value){0, ++decoder->base_count, NO_PRODUCER, decoder->block,
                         decoder->loop && decoder->written_in[row] != decoder->loop};
    return *value;
}

static uint32_t base_of(Decoder *decoder, Expression expression, bool *is_new) {
    *is_new = hmgeti(decoder->bases, expression) < 0;
    if (*is_new) hmput(decoder->bases, expression, ++decoder->base_count);
    return hmget(decoder->bases, expression);
}

// a * factor + b.
static Value scaled_sum(Decoder *decoder, Value a, int64_t factor, Value b, bool *is_new) {
    Value sum = {.offset = (int64_t)((uint64_t)a.offset * factor + b.offset)};
    if (!a.base || (factor == 1 && !b.base))
        sum.base = a.base ? a.base : b.base;
    else
        sum.base =
            base_of(decoder, (Expression){OP_MULTIPLY_ADD, {a.base, factor, b.base}}, is_new);
    return sum;
}

// False if the result is not a sum of multiples of the operands.
static bool find_sum(Decoder *decoder, Opcode opcode, const Value *in, Value *sum, bool *is_new) {
    const Value zero = {0};
    bool shifts = opcode == OP_SHIFT_LEFT || opcode == OP_SHIFT_LEFT_64;
    // LLVM writes an addition as `or` if it carries nothing, as when it unrolls a loop.
    if (opcode == OP_ADD || opcode == OP_ADD_64 || (opcode == OP_OR && !in[1].base))
        *sum = scaled_sum(decoder, in[0], 1, in[1], is_new);
    else if (opcode == OP_MOVE || opcode == OP_MOVE_64 || opcode == OP_WIDEN_S ||
             opcode == OP_DEFINE)
        *sum = in[0];
    else if ((opcode == OP_MULTIPLY || opcode == OP_MULTIPLY_64) && !in[1].base)
        *sum = scaled_sum(decoder, in[0], in[1].offset, zero, is_new);
    else if (shifts && !in[1].base)
        *sum = scaled_sum(decoder, in[0], (int64_t)1 << (in[1].offset & 31), zero, is_new);
    else if (opcode == OP_MULTIPLY_ADD && !in[1].base)
        *sum = scaled_sum(decoder, in[0], in[1].offset, in[2], is_new);
    else if (opcode == OP_OFFSET_S && !in[2].base)
        *sum = scaled_sum(decoder, in[1], in[2].offset, in[0], is_new);
    else
        return false;
    return true;
}

static bool is_comparison(Opcode opcode) {
    return (opcode >= OP_EQUAL && opcode <= OP_AT_MOST_S) ||
           (opcode >= OP_EQUAL_64 && opcode <= OP_AT_MOST_S64) ||
           (opcode >= OP_EQUAL_F32 && opcode <= OP_AT_MOST_F32) ||
           (opcode >= OP_EQUAL_F64 && opcode <= OP_AT_MOST_F64);
}

static bool is_logic(Opcode opcode) { return opcode >= OP_AND && opcode <= OP_XOR; }

// Whether one machine instruction does the work of both: a fused multiply-add, a sum or a logical
// function of three values, a minimum, a test that also joins two conditions.
static bool can_absorb(const Instruction *user, const Instruction *producer) {
    Opcode first = producer->opcode;
    switch (user->opcode) {
    case OP_ADD_F32:
    case OP_SUBTRACT_F32: return first == OP_MULTIPLY_F32;
    case OP_ADD_F64:
    case OP_SUBTRACT_F64: return first == OP_MULTIPLY_F64;
    case OP_ADD:
    case OP_SUBTRACT: return (first >= OP_ADD && first <= OP_MULTIPLY) || first == OP_SHIFT_LEFT;
    case OP_ADD_64: return first == OP_MULTIPLY_64 || first == OP_SHIFT_LEFT_64;
    case OP_SELECT:
        return is_comparison(first) && (user->b == producer->a || user->c == producer->a);
    case OP_BRANCH: return is_comparison(first);
    // Half precision is emulated in double.
    case OP_LIBRARY: return first == OP_F32_TO_F64 && !operation_cost(user, OPERAND_VARIES).slots;
    default: return is_logic(user->opcode) && (is_logic(first) || is_comparison(first));
    }
}

static void note_use(Decoder *decoder, uint32_t pc, Value value, bool needs_offset) {
    if (value.producer == NO_PRODUCER) return;
    const Instruction *code = decoder->kernel->code;
    Facts *producer = &decoder->facts[value.producer], *user = &decoder->facts[pc];
    producer->uses++;
    producer->is_needed |= needs_offset;
    if (user->has_absorbed || producer->has_absorbed ||
        !can_absorb(&code[pc], &code[value.producer]))
        return;
    producer->absorbing_uses++;
    user->has_absorbed = true;
}

static Known what_is_known(Value value) {
    if (value.base) return value.is_invariant ? OPERAND_INVARIANT : OPERAND_VARIES;
    return __builtin_popcountll(value.offset) == 1 ? OPERAND_POWER_OF_TWO : OPERAND_CONSTANT;
}

// A float's sign is changed or cleared by the instruction that uses it.
static bool only_changes_sign(Opcode opcode, Value mask) {
    return !mask.base && ((opcode == OP_AND && (mask.offset == INT32_MAX || mask.offset == -1)) ||
                          (opcode == OP_XOR && (mask.offset == INT32_MIN || !mask.offset)));
}

static bool is_access(const Instruction *instruction) {
    return instruction->opcode >= OP_LOAD && instruction->opcode <= OP_ATOMIC;
}

static void decode_address(Decoder *decoder, uint32_t pc, const Value *in) {
    const Instruction *access = &decoder->kernel->code[pc];
    MachineInstruction *decoded = &decoder->decoded[pc];
    Value pointer = in[0], index = access->flags & HAS_INDEX ? in[1] : (Value){0};
    // Arrays with constant addresses differ in the high half.
    if (!pointer.base)
        pointer.base = UINT32_MAX - (uint32_t)value_of(decoder, access->a + 1).offset;
    bool is_new = false;
    // An unsigned index may wrap, so its offset cannot be moved into a 64-bit address.
    if (access->flags & UNSIGNED_INDEX && in[0].base && index.offset)
        index =
            (Value){.base = base_of(decoder, (Expression){OP_WIDEN_U, {index.base, index.offset}},
                                    &is_new)};
    decoded->cost.slots += (float)is_new;
    is_new = false;
    Value *address = &decoder->facts[pc].address;
    *address = scaled_sum(decoder, index, access->scale, pointer, &is_new);
    address->offset += access->immediate;
    decoded->has_own_address = is_new && !(in[0].is_invariant && in[1].is_invariant);
    decoded->cost.slots += (float)decoded->has_own_address;
    decoded->request_bytes = (uint8_t)access->size;
    decoded->has_fixed_address = access->flags & FIXED_OPERAND && !index.base;
    if (access->opcode == OP_ATOMIC)
        decoded->bank_use = bank_use(decoder->kernel, access, ACCESS_ATOMIC_UPDATE);
}

static Value find_result(Decoder *decoder, uint32_t pc, const Value *in, bool *is_sum) {
    Opcode opcode = decoder->kernel->code[pc].opcode;
    bool *is_new = &decoder->facts[pc].is_new;
    Value result = {0};
    *is_sum = find_sum(decoder, opcode, in, &result, is_new);
    if (*is_sum) return result;
    Expression expression = {
        opcode, {in[0].base, in[0].offset, in[1].base, in[1].offset, in[2].base, in[2].offset}};
    if (opcode >= OP_LOAD) expression = (Expression){opcode, {pc}};
    return (Value){.base = base_of(decoder, expression, is_new)};
}

static void decode_instruction(Decoder *decoder, uint32_t pc) {
    const Instruction *instruction = &decoder->kernel->code[pc];
    MachineInstruction *decoded = &decoder->decoded[pc];
    Value in[OPERAND_COUNT];
    bool is_invariant = decoder->loop && instruction->opcode < ARITHMETIC_OPCODE_COUNT;
    for (unsigned i = 0; i < OPERAND_COUNT; i++) {
        RowRange operand = operand_of(instruction, i);
        in[i] = operand.count ? value_of(decoder, operand.first)
                              : (Value){.producer = NO_PRODUCER, .is_invariant = true};
        is_invariant &= in[i].is_invariant;
        if (operand.count && !decoder->is_constant[operand.first])
            decoded->operands[decoded->operand_count++] = operand;
    }
    decoded->result = (RowRange){instruction->result, result_rows(instruction)};
    decoded->cost = operation_cost(instruction, what_is_known(in[1]));
    decoded->flops = (float)count_flops(instruction);
    if (is_access(instruction)) decode_address(decoder, pc, in);

    bool is_sum;
    Value result = find_result(decoder, pc, in, &is_sum);
    bool moves = has_property(instruction, BOOKKEEPING);
    for (unsigned i = 0; i < OPERAND_COUNT; i++)
        note_use(decoder, pc, in[i], moves || !(is_sum || (is_access(instruction) && i < 2)));
    decoder->facts[pc].is_hoisted = is_invariant || only_changes_sign(instruction->opcode, in[1]);
    for (unsigned i = 0; i < decoded->result.count; i++)
        decoder->values[instruction->result + i] =
            (Value){i ? 0 : result.offset, i ? ++decoder->base_count : result.base, (int)pc,
                    decoder->block, is_invariant};
}

static void drop_needless(Decoder *decoder, CodeRange block) {
    for (uint32_t pc = block.first; pc < block.end; pc++) {
        const Facts *facts = &decoder->facts[pc];
        bool is_only_offset = !facts->is_new && !facts->is_needed && facts->uses;
        bool is_absorbed = facts->uses && facts->absorbing_uses == facts->uses;
        if (facts->is_hoisted || is_only_offset || is_absorbed)
            decoder->decoded[pc].cost = (OperationCost){0};
    }
}

// Whether accesses like the one at `pc` may be moved across the instruction at `other`.
static bool can_cross(const Decoder *decoder, uint32_t pc, uint32_t other) {
    const Instruction *access = &decoder->kernel->code[pc],
                      *between = &decoder->kernel->code[other];
    if (between->opcode < ARITHMETIC_OPCODE_COUNT || has_property(between, COMPUTES)) return true;
    if ((between->opcode != OP_LOAD && between->opcode != OP_STORE) || between->flags & IS_VOLATILE)
        return false;
    Value here = decoder->facts[pc].address, there = decoder->facts[other].address;
    return (access->opcode == OP_LOAD && between->opcode == OP_LOAD) ||
           (here.base == there.base && here.offset != there.offset);
}

// Notes which instruction accesses each of the bytes that follow those at `pc`, by pc + 1.
static void find_neighbours(const Decoder *decoder, uint32_t pc, CodeRange block, int step,
                            uint32_t parts[WIDEST_REQUEST]) {
    const Instruction *code = decoder->kernel->code;
    Value start = decoder->facts[pc].address;
    for (uint32_t other = pc + step, seen = 0;
         other >= block.first && other < block.end && seen < MERGE_WINDOW; other += step, seen++) {
        Value address = decoder->facts[other].address;
        uint64_t distance = (uint64_t)address.offset - start.offset;
        const MachineInstruction *decoded = &decoder->decoded[other];
        bool is_part = code[other].opcode == code[pc].opcode && address.base == start.base &&
                       distance < WIDEST_REQUEST && code[other].size == code[pc].size &&
                       decoded->request_bytes == code[other].size;
        if (is_part && !parts[distance]) parts[distance] = other + 1;
        if (!is_part && !can_cross(decoder, pc, other)) return;
    }
}

// A store must fill its request. A load may fetch up to a quarter for nothing.
static unsigned widest_request(const Instruction *access, const uint32_t *parts) {
    for (unsigned width = access->alignment; width > access->size; width /= 2) {
        unsigned used = 0;
        for (unsigned i = 0; i < width; i++) used += parts[i] ? access->size : 0;
        if (used >= (access->opcode == OP_LOAD ? width * 3 / 4 : width)) return width;
    }
    return 0;
}

static void merge_from(Decoder *decoder, uint32_t pc, CodeRange block) {
    const Instruction *access = &decoder->kernel->code[pc];
    uint32_t parts[WIDEST_REQUEST] = {pc + 1}, first = pc;
    find_neighbours(decoder, pc, block, -1, parts);
    find_neighbours(decoder, pc, block, 1, parts);
    unsigned width = widest_request(access, parts);
    if (!width) return;
    for (unsigned i = 0; i < width; i++)
        if (parts[i]) first = SMALLER(first, parts[i] - 1);
    Row wide_row = decoder->kernel->row_count + decoder->wide_loads++ % WIDE_LOAD_ROWS;
    for (unsigned i = 0; i < width; i++) {
        if (!parts[i]) continue;
        MachineInstruction *part = &decoder->decoded[parts[i] - 1];
        part->request_bytes = parts[i] - 1 == first ? (uint8_t)width : 0;
        part->request_shift = (uint8_t)i;
        part->wide_row = access->opcode == OP_LOAD ? wide_row : 0;
        if (part->request_bytes) continue;
        part->cost = (OperationCost){0};
        if (!part->wide_row) continue;
        part->operands[0] = (RowRange){wide_row, 1};
        part->operand_count = 1;
    }
}

static void decode_accesses(Decoder *decoder, CodeRange block) {
    uint32_t stored_base = 0; // if all stores so far had one
    bool has_one_base = true;
    for (uint32_t pc = block.first; pc < block.end; pc++) {
        const Instruction *access = &decoder->kernel->code[pc];
        if (!is_access(access)) continue;
        uint32_t base = decoder->facts[pc].address.base;
        has_one_base &= access->opcode == OP_LOAD || !stored_base || stored_base == base;
        if (access->opcode != OP_LOAD) stored_base = base;
        if (access->opcode == OP_ATOMIC || access->flags & IS_VOLATILE) continue;
        decoder->decoded[pc].passes_stores =
            access->opcode == OP_LOAD && has_one_base && stored_base == base;
        if (access->alignment > access->size && decoder->decoded[pc].request_bytes == access->size)
            merge_from(decoder, pc, block);
    }
}

static void enter_loop_of(Decoder *decoder, uint32_t pc) {
    const Loop *loops = decoder->kernel->loops, *inner = NULL;
    for (const Loop *loop = loops; loop < END_OF(loops); loop++)
        if (loop->code.first <= pc && pc < loop->code.end) inner = loop;
    if (inner == decoder->loop) return;
    decoder->loop = inner;
    for (uint32_t each = inner ? inner->code.first : 0; inner && each < inner->code.end; each++)
        for (unsigned i = 0; i < result_rows(&decoder->kernel->code[each]); i++)
            decoder->written_in[decoder->kernel->code[each].result + i] = inner;
}

static void decode_block(Decoder *decoder, CodeRange block) {
    decoder->block++;
    hmfree(decoder->bases);
    enter_loop_of(decoder, block.first);
    for (uint32_t pc = block.first; pc < block.end; pc++) decode_instruction(decoder, pc);
    drop_needless(decoder, block);
    decode_accesses(decoder, block);
}

// A short `if` gets no branch. Its instructions are *predicated*: every warp issues them, and they
// do nothing in lanes whose condition is false. So the branch pays for them.
static void predicate(Decoder *decoder, uint32_t pc) {
    const Instruction *code = decoder->kernel->code, *branch = &code[pc];
    uint32_t join = LARGER(branch->target, branch->other_target);
    if (SMALLER(branch->target, branch->other_target) != pc + 1) return;
    float slots = 0;
    for (uint32_t each = pc + 1; each < join; each++) {
        bool rejoins = code[each].opcode == OP_JUMP && code[each].target == join;
        slots += decoder->decoded[each].cost.slots;
        if (slots > MOST_PREDICATED || (!rejoins && has_property(&code[each], HAS_TARGET | STEERS)))
            return;
    }
    decoder->decoded[pc].cost.slots += slots - 1;
    for (uint32_t each = pc + 1; each < join; each++) decoder->decoded[each].is_predicated = true;
}

// By pc, and one more for the end.
static bool *find_block_starts(const Kernel *kernel) {
    size_t count = arrlenu(kernel->code);
    bool *starts = allocate(count + 1, sizeof *starts);
    starts[count] = true;
    for (size_t pc = 0; pc < count; pc++) {
        const Instruction *instruction = &kernel->code[pc];
        if (has_property(instruction, HAS_TARGET | ENDS)) starts[pc + 1] = true;
        if (has_property(instruction, HAS_TARGET)) starts[instruction->target] = true;
        if (instruction->opcode == OP_BRANCH) starts[instruction->other_target] = true;
    }
    return starts;
}

MachineInstruction *decode_kernel(const Kernel *kernel) {
    size_t count = arrlenu(kernel->code), rows = kernel->row_count;
    Decoder decoder = {kernel,
                       allocate(count, sizeof(MachineInstruction)),
                       allocate(count, sizeof(Facts)),
                       allocate(rows, sizeof(Value)),
                       allocate(rows, sizeof(bool)),
                       .written_in = allocate(rows, sizeof(Loop *))};
    for (const Constant *each = kernel->constants; each < END_OF(kernel->constants); each++) {
        decoder.is_constant[each->row] = true;
        decoder.values[each->row] = (Value){(int32_t)each->value, 0, NO_PRODUCER, 0, true};
    }
    bool *starts = find_block_starts(kernel);
    for (uint32_t first = 0, end = 1; end <= count; end++) {
        if (!starts[end]) continue;
        decode_block(&decoder, (CodeRange){first, end});
        first = end;
    }
    for (uint32_t pc = 0; pc < count; pc++)
        if (kernel->code[pc].opcode == OP_BRANCH) predicate(&decoder, pc);
    free(starts);
    hmfree(decoder.bases);
    free(decoder.facts);
    free(decoder.values);
    free(decoder.is_constant);
    free(decoder.written_in);
    return decoder.decoded;
}
