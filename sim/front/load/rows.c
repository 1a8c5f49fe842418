// Which rows hold which IR value, and how drafts are written.
#include "sim/front/load/lowering.h"

enum { MAX_VALUE_ROWS = 4096 };

unsigned rows_of_type(Lowering *lowering, LLVMTypeRef type) {
    switch (LLVMGetTypeKind(type)) {
    case LLVMVoidTypeKind: return 0;
    case LLVMFloatTypeKind: return 1;
    case LLVMDoubleTypeKind:
    case LLVMPointerTypeKind: return 2;
    case LLVMIntegerTypeKind:
        if (LLVMGetIntTypeWidth(type) <= 64) return LLVMGetIntTypeWidth(type) <= 32 ? 1 : 2;
        if (is_wide_integer(type)) return WIDE_ROWS;
        refuse_construct(lowering->loader, lowering->site, "an integer of %u bits",
                         LLVMGetIntTypeWidth(type));
        return 2;
    case LLVMStructTypeKind:
    case LLVMArrayTypeKind: {
        unsigned rows = 0;
        for (unsigned i = 0; i < member_count(type) && rows <= MAX_VALUE_ROWS; i++)
            rows += rows_of_type(lowering, member_type(type, i));
        if (rows > MAX_VALUE_ROWS)
            refuse_construct(lowering->loader, lowering->site,
                             "returning a struct of more than 16 KB");
        return rows;
    }
    default: {
        char *name = LLVMPrintTypeToString(type);
        refuse_construct(lowering->loader, lowering->site, "the compiler's own type '%s'", name);
        LLVMDisposeMessage(name);
        return 2;
    }
    }
}

unsigned width_of(const Lowering *lowering, LLVMValueRef value) {
    return (unsigned)LLVMSizeOfTypeInBits(lowering->loader->layout, LLVMTypeOf(value));
}

Row new_rows(Lowering *lowering, UnitKind kind, unsigned count) {
    Row first = (Row)arrlen(lowering->rows);
    count = LARGER(count, 1);
    for (unsigned i = 0; i < count; i++)
        arrput(lowering->rows, ((DraftRow){.kind = kind, .first = first, .count = count}));
    return first;
}

Row constant_rows(Lowering *lowering, uint64_t value, unsigned count) {
    if (count == 1) value = (uint32_t)value;
    Row row = hmget(lowering->constants[count - 1], value);
    if (row) return row;
    row = new_rows(lowering, UNIT_CONSTANT, count);
    for (unsigned i = 0; i < count; i++)
        lowering->rows[row + i].value = (uint32_t)(i ? value >> 32 : value);
    hmput(lowering->constants[count - 1], value, row);
    return row;
}

Row constant_row(Lowering *lowering, uint32_t value) { return constant_rows(lowering, value, 1); }

Row argument_rows(Lowering *lowering, uint32_t offset, LLVMTypeRef type) {
    unsigned count = rows_of_type(lowering, type);
    uint32_t size = (uint32_t)LLVMStoreSizeOfType(lowering->loader->layout, type);
    Row row = new_rows(lowering, UNIT_ARGUMENT, count);
    for (unsigned i = 0; i < count; i++) {
        lowering->rows[row + i].value = offset + 4 * i;
        lowering->rows[row + i].size = SMALLER(size - 4 * i, 4);
    }
    return row;
}

static void note_shared_object(Lowering *lowering, LLVMValueRef constant) {
    if (LLVMIsAConstantExpr(constant))
        for (int i = 0; i < LLVMGetNumOperands(constant); i++)
            note_shared_object(lowering, LLVMGetOperand(constant, i));
    const void *key = constant;
    uint64_t address =
        LLVMIsAGlobalVariable(constant) ? hmget(lowering->loader->addresses, key) : 0;
    if (!address) return;
    uint32_t object = static_object_index(address), **used = &lowering->kernel->shared_objects;
    if (lowering->loader->module->objects[object].space != SPACE_SHARED) return;
    size_t place = 0;
    while (place < arrlenu(*used) && (*used)[place] < object) place++;
    if (place < arrlenu(*used) && (*used)[place] == object) return;
    arrput(*used, object);
    memmove(*used + place + 1, *used + place, (arrlenu(*used) - 1 - place) * sizeof object);
    (*used)[place] = object;
}

// Returns the row after those that it filled.
static Row fill_constant(Lowering *lowering, LLVMValueRef constant, Row row) {
    LLVMTypeRef type = LLVMTypeOf(constant);
    if (is_aggregate(type)) {
        for (unsigned i = 0; i < member_count(type) && !lowering->loader->error; i++)
            row = fill_constant(lowering, LLVMGetAggregateElement(constant, i), row);
        return row;
    }
    uint32_t words[WIDE_ROWS] = {0};
    write_constant(lowering->loader, constant, (uint8_t *)words, lowering->site);
    for (unsigned i = 0; i < rows_of_type(lowering, type); i++)
        lowering->rows[row++].value = words[i];
    return row;
}

Row value_rows(Lowering *lowering, LLVMValueRef value) {
    const void *key = value;
    ptrdiff_t found = hmgeti(lowering->values, key);
    if (found >= 0) return (Row)lowering->values[found].value;
    unsigned count = rows_of_type(lowering, LLVMTypeOf(value));
    if (LLVMIsAConstant(value)) note_shared_object(lowering, value);
    if (LLVMIsAConstant(value) && !is_aggregate(LLVMTypeOf(value)) && count < WIDE_ROWS)
        return constant_rows(lowering, constant_bits(lowering->loader, value, lowering->site),
                             count);
    // An instruction gets here only if a `goto` has put a use of it earlier in the code.
    Row row = new_rows(lowering, LLVMIsAConstant(value) ? UNIT_CONSTANT : UNIT_JOINED, count);
    if (LLVMIsAConstant(value)) fill_constant(lowering, value, row);
    hmput(lowering->values, key, row);
    return row;
}

Row operand_rows(Lowering *lowering, LLVMValueRef instruction, unsigned index) {
    return value_rows(lowering, LLVMGetOperand(instruction, index));
}

void bind_result(Lowering *lowering, LLVMValueRef instruction, Row rows) {
    const void *key = instruction;
    unsigned count = rows_of_type(lowering, LLVMTypeOf(instruction));
    if (hmgeti(lowering->values, key) < 0)
        hmput(lowering->values, key, rows);
    else
        emit_moves(lowering, value_rows(lowering, instruction), rows, count);
}

Instruction *emit(Lowering *lowering, Instruction instruction) {
    instruction.site = lowering->site;
    arrput(lowering->drafts, ((Draft){instruction, lowering->location, false}));
    return &arrlast(lowering->drafts).instruction;
}

Row compute(Lowering *lowering, Opcode opcode, Row a, Row b, Row c) {
    Row result = new_rows(lowering, UNIT_TEMPORARY, OPCODE_SHAPES[opcode].result_rows);
    emit(lowering, (Instruction){.opcode = opcode, .result = result, .a = a, .b = b, .c = c});
    return result;
}

void emit_moves(Lowering *lowering, Row to, Row from, unsigned count) {
    if (count == 2)
        emit(lowering, (Instruction){.opcode = OP_MOVE_64, .result = to, .a = from});
    else
        for (unsigned i = 0; i < count; i++)
            emit(lowering, (Instruction){.opcode = OP_MOVE, .result = to + i, .a = from + i});
}
