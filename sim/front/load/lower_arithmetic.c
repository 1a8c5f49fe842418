// Arithmetic, comparisons and casts. The machine works on 32 and 64 bits, so a narrower integer is
// sign-extended where its sign matters, and its spare bits are cleared afterwards.
#include "sim/front/load/lowering.h"

static unsigned rows_of(Lowering *lowering, LLVMValueRef value) {
    return rows_of_type(lowering, LLVMTypeOf(value));
}

static Row row_by_row(Lowering *lowering, Opcode opcode, unsigned count, Row a, Row b) {
    Row result = new_rows(lowering, UNIT_TEMPORARY, count);
    for (unsigned i = 0; i < count; i++)
        emit(lowering,
             (Instruction){.opcode = opcode, .result = result + i, .a = a + i, .b = b + i});
    return result;
}

static Row select_rows(Lowering *lowering, Row condition, Row if_true, Row if_false,
                       unsigned count) {
    Row result = new_rows(lowering, UNIT_TEMPORARY, count);
    for (unsigned i = 0; i < count; i++)
        emit(lowering, (Instruction){.opcode = OP_SELECT,
                                     .result = result + i,
                                     .a = condition,
                                     .b = if_true + i,
                                     .c = if_false + i});
    return result;
}

static Row mask_with(Lowering *lowering, Opcode opcode, Row value, uint64_t mask, unsigned count) {
    return row_by_row(lowering, opcode, count, value, constant_rows(lowering, mask, count));
}

static Row clear_spare_bits(Lowering *lowering, Row value, unsigned width) {
    if (width == 32 || width >= 64) return value;
    return mask_with(lowering, OP_AND, value, ((uint64_t)1 << width) - 1, width > 32 ? 2 : 1);
}

static Row join_halves(Lowering *lowering, Row low, Row high) {
    Row result = new_rows(lowering, UNIT_TEMPORARY, WIDE_ROWS);
    emit_moves(lowering, result, low, 2);
    emit_moves(lowering, result + 2, high, 2);
    return result;
}

static Row extend_to_wide(Lowering *lowering, Row low, bool is_signed) {
    return join_halves(
        lowering, low,
        is_signed ? compute(lowering, OP_SHIFT_RIGHT_S64, low, constant_row(lowering, 63), 0)
                  : constant_rows(lowering, 0, 2));
}

// What a 64-bit opcode does, with 128-bit integers in the place of its 64-bit ones.
static Row compute_wide(Lowering *lowering, Opcode opcode, Row a, Row b) {
    unsigned count = OPCODE_SHAPES[opcode].result_rows;
    if (count == 2 && opcode != OP_U64_TO_F64 && opcode != OP_S64_TO_F64) count = WIDE_ROWS;
    Row result = new_rows(lowering, UNIT_TEMPORARY, count);
    emit(
        lowering,
        (Instruction){
            .opcode = OP_WIDE, .variant = opcode, .size = count, .result = result, .a = a, .b = b});
    return result;
}

Row extend(Lowering *lowering, LLVMValueRef value, unsigned rows, bool is_signed) {
    unsigned width = width_of(lowering, value);
    if (rows == WIDE_ROWS && width <= 64)
        return extend_to_wide(lowering, extend(lowering, value, 2, is_signed), is_signed);
    if (LLVMIsAConstantInt(value) && width <= 64)
        return constant_rows(lowering,
                             is_signed ? (uint64_t)LLVMConstIntGetSExtValue(value)
                                       : LLVMConstIntGetZExtValue(value),
                             rows);
    Row row = value_rows(lowering, value);
    if (is_signed && width % 32) {
        Row spare = constant_row(lowering, 32 - width % 32);
        row = compute(lowering, width > 32 ? OP_SHIFT_LEFT_64 : OP_SHIFT_LEFT, row, spare, 0);
        row = compute(lowering, width > 32 ? OP_SHIFT_RIGHT_S64 : OP_SHIFT_RIGHT_S, row, spare, 0);
    }
    if (rows == 1 || width > 32) return row;
    return compute(lowering, is_signed ? OP_WIDEN_S : OP_WIDEN_U, row, 0, 0);
}

typedef struct {
    int ir; // an opcode or a predicate of LLVM's
    Opcode narrow, wide;
    bool is_signed, is_swapped;
} Rule;

static const Rule *find_rule(const Rule *rules, size_t count, int ir) {
    for (size_t i = 0; i < count; i++)
        if (rules[i].ir == ir) return &rules[i];
    return NULL;
}

static Row apply_rule(Lowering *lowering, const Rule *rule, LLVMValueRef a, LLVMValueRef b) {
    unsigned rows = rows_of(lowering, a);
    Row left = extend(lowering, rule->is_swapped ? b : a, rows, rule->is_signed);
    Row right = extend(lowering, rule->is_swapped ? a : b, rows, rule->is_signed);
    if (rows == WIDE_ROWS) return compute_wide(lowering, rule->wide, left, right);
    return compute(lowering, rows > 1 ? rule->wide : rule->narrow, left, right, 0);
}

static const Rule BINARY_RULES[] = {
    {LLVMAdd, OP_ADD, OP_ADD_64, false, false},
    {LLVMSub, OP_SUBTRACT, OP_SUBTRACT_64, false, false},
    {LLVMMul, OP_MULTIPLY, OP_MULTIPLY_64, false, false},
    {LLVMUDiv, OP_DIVIDE_U, OP_DIVIDE_U64, false, false},
    {LLVMSDiv, OP_DIVIDE_S, OP_DIVIDE_S64, true, false},
    {LLVMURem, OP_REMAINDER_U, OP_REMAINDER_U64, false, false},
    {LLVMSRem, OP_REMAINDER_S, OP_REMAINDER_S64, true, false},
    {LLVMShl, OP_SHIFT_LEFT, OP_SHIFT_LEFT_64, false, false},
    {LLVMLShr, OP_SHIFT_RIGHT_U, OP_SHIFT_RIGHT_U64, false, false},
    {LLVMAShr, OP_SHIFT_RIGHT_S, OP_SHIFT_RIGHT_S64, true, false},
    {LLVMFAdd, OP_ADD_F32, OP_ADD_F64, false, false},
    {LLVMFSub, OP_SUBTRACT_F32, OP_SUBTRACT_F64, false, false},
    {LLVMFMul, OP_MULTIPLY_F32, OP_MULTIPLY_F64, false, false},
    {LLVMFDiv, OP_DIVIDE_F32, OP_DIVIDE_F64, false, false},
};

static const Rule INTEGER_COMPARISONS[] = {
    {LLVMIntEQ, OP_EQUAL, OP_EQUAL_64, false, false},
    {LLVMIntNE, OP_NOT_EQUAL, OP_NOT_EQUAL_64, false, false},
    {LLVMIntULT, OP_LESS_U, OP_LESS_U64, false, false},
    {LLVMIntUGT, OP_LESS_U, OP_LESS_U64, false, true},
    {LLVMIntULE, OP_AT_MOST_U, OP_AT_MOST_U64, false, false},
    {LLVMIntUGE, OP_AT_MOST_U, OP_AT_MOST_U64, false, true},
    {LLVMIntSLT, OP_LESS_S, OP_LESS_S64, true, false},
    {LLVMIntSGT, OP_LESS_S, OP_LESS_S64, true, true},
    {LLVMIntSLE, OP_AT_MOST_S, OP_AT_MOST_S64, true, false},
    {LLVMIntSGE, OP_AT_MOST_S, OP_AT_MOST_S64, true, true},
};

static const Rule FLOAT_COMPARISONS[] = {
    {LLVMRealOEQ, OP_EQUAL_F32, OP_EQUAL_F64, false, false},
    {LLVMRealOLT, OP_LESS_F32, OP_LESS_F64, false, false},
    {LLVMRealOGT, OP_LESS_F32, OP_LESS_F64, false, true},
    {LLVMRealOLE, OP_AT_MOST_F32, OP_AT_MOST_F64, false, false},
    {LLVMRealOGE, OP_AT_MOST_F32, OP_AT_MOST_F64, false, true},
};

Row compare_integers(Lowering *lowering, LLVMIntPredicate predicate, LLVMValueRef a,
                     LLVMValueRef b) {
    return apply_rule(lowering,
                      find_rule(INTEGER_COMPARISONS, COUNT_OF(INTEGER_COMPARISONS), (int)predicate),
                      a, b);
}

// A predicate is four bits: true if equal, if greater, if less, and if either is a NaN.
static Row compare_floats(Lowering *lowering, unsigned predicate, LLVMValueRef a, LLVMValueRef b) {
    if (predicate == LLVMRealPredicateFalse) return constant_row(lowering, 0);
    if (predicate & LLVMRealUNO)
        return mask_with(lowering, OP_XOR,
                         compare_floats(lowering, LLVMRealPredicateTrue - predicate, a, b), 1, 1);
    const Rule *rule = find_rule(FLOAT_COMPARISONS, COUNT_OF(FLOAT_COMPARISONS), (int)predicate);
    if (rule) return apply_rule(lowering, rule, a, b);
    Row less = compare_floats(lowering, LLVMRealOLT, a, b);
    return compute(lowering, OP_OR, less, compare_floats(lowering, predicate & ~LLVMRealOLT, a, b),
                   0);
}

static Row lower_binary(Lowering *lowering, LLVMValueRef instruction, const Rule *rule) {
    LLVMValueRef a = LLVMGetOperand(instruction, 0), b = LLVMGetOperand(instruction, 1);
    unsigned rows = rows_of(lowering, a), width = width_of(lowering, a);
    uint64_t divisor = LLVMIsAConstantInt(b) && width <= 64 ? LLVMConstIntGetZExtValue(b) : 0;
    bool is_power_of_two = __builtin_popcountll(divisor) == 1;
    if (is_power_of_two && rule->ir == LLVMURem)
        return mask_with(lowering, OP_AND, value_rows(lowering, a), divisor - 1, rows);
    if (is_power_of_two && rule->ir == LLVMUDiv)
        return compute(lowering, rows > 1 ? OP_SHIFT_RIGHT_U64 : OP_SHIFT_RIGHT_U,
                       value_rows(lowering, a), constant_row(lowering, __builtin_ctzll(divisor)),
                       0);
    return clear_spare_bits(lowering, apply_rule(lowering, rule, a, b), width);
}

static Row integer_to_float(Lowering *lowering, LLVMValueRef instruction, bool is_signed) {
    static const Opcode BY_SIGN_SOURCE_AND_RESULT[2][2][2] = {
        {{OP_U32_TO_F32, OP_U32_TO_F64}, {OP_U64_TO_F32, OP_U64_TO_F64}},
        {{OP_S32_TO_F32, OP_S32_TO_F64}, {OP_S64_TO_F32, OP_S64_TO_F64}}};
    LLVMValueRef source = LLVMGetOperand(instruction, 0);
    unsigned rows = rows_of(lowering, source);
    Opcode opcode =
        BY_SIGN_SOURCE_AND_RESULT[is_signed][rows > 1][rows_of(lowering, instruction) > 1];
    Row number = extend(lowering, source, rows, is_signed);
    if (rows == WIDE_ROWS) return compute_wide(lowering, opcode, number, number);
    return compute(lowering, opcode, number, 0, 0);
}

static Row float_to_integer(Lowering *lowering, LLVMValueRef instruction, bool is_signed) {
    Row source = operand_rows(lowering, instruction, 0);
    bool is_double = rows_of(lowering, LLVMGetOperand(instruction, 0)) > 1;
    unsigned width = width_of(lowering, instruction);
    Opcode opcode = is_signed ? OP_F32_TO_S32 : OP_F32_TO_U32;
    if (is_double) opcode = is_signed ? OP_F64_TO_S32 : OP_F64_TO_U32;
    if (width > 32) opcode = is_signed ? OP_F64_TO_S64 : OP_F64_TO_U64;
    if (width > 32 && !is_double) source = compute(lowering, OP_F32_TO_F64, source, 0, 0);
    if (width <= 64)
        return clear_spare_bits(lowering, compute(lowering, opcode, source, 0, 0), width);
    source = extend_to_wide(lowering, source, false);
    return compute_wide(lowering, opcode, source, source);
}

static Row resize(Lowering *lowering, LLVMValueRef instruction, bool is_signed) {
    LLVMValueRef source = LLVMGetOperand(instruction, 0);
    Row row = extend(lowering, source, rows_of(lowering, instruction), is_signed);
    unsigned width = width_of(lowering, instruction);
    return is_signed || width < width_of(lowering, source) ? clear_spare_bits(lowering, row, width)
                                                           : row;
}

static Row change_sign_bit(Lowering *lowering, LLVMValueRef value, Opcode opcode) {
    unsigned rows = rows_of(lowering, value);
    uint64_t sign = (uint64_t)1 << (32 * rows - 1);
    return mask_with(lowering, opcode, value_rows(lowering, value), opcode == OP_AND ? ~sign : sign,
                     rows);
}

enum { NOT_ARITHMETIC = -1 };

static int64_t lower_to_rows(Lowering *lowering, LLVMValueRef instruction) {
    LLVMOpcode opcode = opcode_of(instruction);
    int operands = LLVMGetNumOperands(instruction);
    if (!operands) return NOT_ARITHMETIC;
    LLVMValueRef a = LLVMGetOperand(instruction, 0), b = LLVMGetOperand(instruction, operands > 1);
    unsigned rows = rows_of(lowering, instruction);
    const Rule *rule = find_rule(BINARY_RULES, COUNT_OF(BINARY_RULES), (int)opcode);
    if (rule) return lower_binary(lowering, instruction, rule);
    switch (opcode) {
    case LLVMAnd:
    case LLVMOr:
    case LLVMXor:
        return row_by_row(lowering,
                          opcode == LLVMAnd  ? OP_AND
                          : opcode == LLVMOr ? OP_OR
                                             : OP_XOR,
                          rows, value_rows(lowering, a), value_rows(lowering, b));
    case LLVMSelect:
        return select_rows(lowering, value_rows(lowering, a), value_rows(lowering, b),
                           operand_rows(lowering, instruction, 2), rows);
    case LLVMICmp: return compare_integers(lowering, LLVMGetICmpPredicate(instruction), a, b);
    case LLVMFCmp: return compare_floats(lowering, LLVMGetFCmpPredicate(instruction), a, b);
    case LLVMFNeg: return change_sign_bit(lowering, a, OP_XOR);
    case LLVMFRem: return call_library(lowering, instruction, rows > 1 ? "fmod" : "fmodf", 2);
    case LLVMSExt: return resize(lowering, instruction, true);
    case LLVMZExt:
    case LLVMTrunc:
    case LLVMPtrToInt:
    case LLVMIntToPtr: return resize(lowering, instruction, false);
    case LLVMBitCast:
    case LLVMAddrSpaceCast:
    case LLVMFreeze: return value_rows(lowering, a);
    case LLVMFPExt: return compute(lowering, OP_F32_TO_F64, value_rows(lowering, a), 0, 0);
    case LLVMFPTrunc: return compute(lowering, OP_F64_TO_F32, value_rows(lowering, a), 0, 0);
    case LLVMSIToFP:
    case LLVMUIToFP: return integer_to_float(lowering, instruction, opcode == LLVMSIToFP);
    case LLVMFPToSI:
    case LLVMFPToUI: return float_to_integer(lowering, instruction, opcode == LLVMFPToSI);
    default: return NOT_ARITHMETIC;
    }
}

bool lower_arithmetic(Lowering *lowering, LLVMValueRef instruction) {
    int64_t result = lower_to_rows(lowering, instruction);
    if (result != NOT_ARITHMETIC) bind_result(lowering, instruction, (Row)result);
    return result != NOT_ARITHMETIC;
}

static Row choose_integer(Lowering *lowering, LLVMValueRef call, LLVMIntPredicate predicate) {
    LLVMValueRef a = LLVMGetOperand(call, 0), b = LLVMGetOperand(call, 1);
    Row prefers_a = compare_integers(lowering, predicate, a, b);
    return select_rows(lowering, prefers_a, value_rows(lowering, a), value_rows(lowering, b),
                       rows_of(lowering, call));
}

// The 64-bit result and then whether it overflowed, as `new T[count]` asks of its size.
static Row compute_with_overflow(Lowering *lowering, LLVMValueRef call, Opcode opcode) {
    Row exact =
        compute_wide(lowering, opcode, extend(lowering, LLVMGetOperand(call, 0), WIDE_ROWS, false),
                     extend(lowering, LLVMGetOperand(call, 1), WIDE_ROWS, false));
    Row overflows = compute(lowering, OP_NOT_EQUAL_64, exact + 2, constant_rows(lowering, 0, 2), 0);
    Row result = new_rows(lowering, UNIT_TEMPORARY, 3);
    emit_moves(lowering, result, exact, 2);
    emit_moves(lowering, result + 2, overflows, 1);
    return result;
}

static int64_t lower_intrinsic_to_rows(Lowering *lowering, LLVMValueRef call, const char *name) {
    bool is_wide = rows_of(lowering, call) > 1;
    if (starts_with(name, "llvm.smin.")) return choose_integer(lowering, call, LLVMIntSLT);
    if (starts_with(name, "llvm.smax.")) return choose_integer(lowering, call, LLVMIntSGT);
    if (starts_with(name, "llvm.umin.")) return choose_integer(lowering, call, LLVMIntULT);
    if (starts_with(name, "llvm.umax.")) return choose_integer(lowering, call, LLVMIntUGT);
    if (!strcmp(name, "llvm.umul.with.overflow.i64"))
        return compute_with_overflow(lowering, call, OP_MULTIPLY_64);
    if (!strcmp(name, "llvm.uadd.with.overflow.i64"))
        return compute_with_overflow(lowering, call, OP_ADD_64);
    if (starts_with(name, "llvm.expect")) return operand_rows(lowering, call, 0);
    if (starts_with(name, "llvm.is.constant.")) return constant_row(lowering, 0);
    if (starts_with(name, "llvm.fabs."))
        return change_sign_bit(lowering, LLVMGetOperand(call, 0), OP_AND);
    bool is_minimum = !strcmp(name, "fminf") || !strcmp(name, "llvm.minnum.f32");
    if (is_minimum || !strcmp(name, "fmaxf") || !strcmp(name, "llvm.maxnum.f32"))
        return compute(lowering, is_minimum ? OP_SMALLER_F32 : OP_LARGER_F32,
                       operand_rows(lowering, call, 0), operand_rows(lowering, call, 1), 0);
    if (starts_with(name, "llvm.sqrt.") || !strcmp(name, "sqrtf") || !strcmp(name, "sqrt"))
        return compute(lowering, is_wide ? OP_ROOT_F64 : OP_ROOT_F32,
                       operand_rows(lowering, call, 0), 0, 0);
    if (starts_with(name, "llvm.fma.") || starts_with(name, "llvm.fmuladd.") ||
        !strcmp(name, "fmaf") || !strcmp(name, "fma"))
        return compute(lowering, is_wide ? OP_FUSED_F64 : OP_FUSED_F32,
                       operand_rows(lowering, call, 0), operand_rows(lowering, call, 1),
                       operand_rows(lowering, call, 2));
    return NOT_ARITHMETIC;
}

bool lower_arithmetic_intrinsic(Lowering *lowering, LLVMValueRef call, const char *name) {
    int64_t result = lower_intrinsic_to_rows(lowering, call, name);
    if (result != NOT_ARITHMETIC) bind_result(lowering, call, (Row)result);
    return result != NOT_ARITHMETIC;
}
