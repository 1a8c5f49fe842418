// PTX's instructions on numbers: arithmetic, comparisons and conversions.
#include "sim/front/ptx/translation.h"

// In the order of the modifiers "rn rz rp rm", and of WARPSTEP_ROUND_rn and the rest.
static const char *const ROUNDINGS[] = {"rn", "rz", "ru", "rd"};

static int take_rounding(Ptx *ptx) {
    int rounding = ptx_take_one_of(ptx, "rn rz rp rm");
    return LARGER(rounding, 0);
}

static bool is_signed(const Ptx *ptx) { return ptx->type.kind == 's'; }
static LLVMValueRef operand(Ptx *ptx, unsigned index) { return ptx_read(ptx, index, ptx->type); }

static LLVMValueRef clamp(Ptx *ptx, LLVMValueRef value, int64_t low, int64_t high) {
    unsigned width = LLVMGetIntTypeWidth(LLVMTypeOf(value));
    value = ptx_select(ptx, ptx_compare_number(ptx, LLVMIntSLT, value, low),
                       ptx_number(ptx, width, low), value);
    return ptx_select(ptx, ptx_compare_number(ptx, LLVMIntSGT, value, high),
                      ptx_number(ptx, width, high), value);
}

// a + b or a - b, for the instructions that may use and set the carry (or borrow).
static LLVMValueRef sum(Ptx *ptx, LLVMOpcode operation, LLVMValueRef a, LLVMValueRef b,
                        bool carries_in) {
    unsigned width = LLVMGetIntTypeWidth(LLVMTypeOf(a));
    LLVMValueRef carry = ptx_number(ptx, 1, 0);
    ptx_require(ptx, !carries_in || ptx->carry);
    if (carries_in && ptx->carry)
        carry = LLVMBuildLoad2(ptx->builder, LLVMTypeOf(carry), ptx->carry, "");
    LLVMValueRef partial = ptx_apply(ptx, operation, a, b), total = partial;
    if (carries_in)
        total = ptx_apply(ptx, operation, partial, ptx_to_bits(ptx, carry, width, false));
    if (!ptx_take(ptx, "cc")) return total;

    LLVMIntPredicate wrapped = operation == LLVMAdd ? LLVMIntULT : LLVMIntUGT;
    if (!ptx->carry) ptx->carry = ptx_declare(ptx, ":", 1);
    LLVMBuildStore(ptx->builder,
                   ptx_apply(ptx, LLVMOr, LLVMBuildICmp(ptx->builder, wrapped, partial, a, ""),
                             LLVMBuildICmp(ptx->builder, wrapped, total, partial, "")),
                   ptx->carry);
    return total;
}

static void add_integers(Ptx *ptx) {
    int operation = ptx->variant;
    LLVMValueRef a = operand(ptx, 1), b = operand(ptx, 2);
    if (is_signed(ptx) && ptx->type.width == 32 && ptx_take(ptx, "sat")) {
        LLVMValueRef exact =
            ptx_apply(ptx, operation, ptx_to_bits(ptx, a, 64, true), ptx_to_bits(ptx, b, 64, true));
        ptx_write(ptx, ptx->type, clamp(ptx, exact, INT32_MIN, INT32_MAX));
    } else {
        ptx_write(ptx, ptx->type, sum(ptx, operation, a, b, false));
    }
}

static void add_with_carry(Ptx *ptx) {
    int operation = ptx->variant;
    ptx_write(ptx, ptx->type, sum(ptx, operation, operand(ptx, 1), operand(ptx, 2), true));
}

enum { ADDS = 1, CARRIES = 2, OF_24_BITS = 4 };

static LLVMValueRef factor(Ptx *ptx, unsigned index, int variant) {
    LLVMValueRef value = operand(ptx, index);
    if (variant & OF_24_BITS)
        value = ptx_apply_number(ptx, is_signed(ptx) ? LLVMAShr : LLVMLShr,
                                 ptx_apply_number(ptx, LLVMShl, value, 8), 8);
    return ptx_to_bits(ptx, value, 64, is_signed(ptx));
}

static void multiply_integers(Ptx *ptx) {
    int variant = ptx->variant;
    enum { LOW, HIGH, WIDE } part = ptx_choose(ptx, "lo hi wide");
    PtxType type = ptx->type;
    ptx_require(ptx, part != WIDE || type.width < 64);
    LLVMValueRef a = factor(ptx, 1, variant), b = factor(ptx, 2, variant);
    LLVMValueRef product = ptx_apply(ptx, LLVMMul, a, b);
    if (part == HIGH && type.width == 64)
        product = PTX_CALL(ptx, LLVMTypeOf(a), is_signed(ptx) ? "__mul64hi" : "__umul64hi", a, b);
    else if (part == HIGH)
        product = ptx_apply_number(ptx, LLVMLShr, product, variant & OF_24_BITS ? 16 : type.width);
    if (part == WIDE) type.width *= 2;
    product = ptx_to_bits(ptx, product, type.width, false);
    if (variant & ADDS)
        product = sum(ptx, LLVMAdd, product, ptx_read(ptx, 3, type), variant & CARRIES);
    ptx_write(ptx, type, product);
}

static void binary(Ptx *ptx) {
    int operation = ptx->variant;
    ptx_write(ptx, ptx->type, ptx_apply(ptx, operation, operand(ptx, 1), operand(ptx, 2)));
}

static LLVMValueRef pick(Ptx *ptx, bool larger, LLVMValueRef a, LLVMValueRef b) {
    LLVMValueRef less =
        LLVMBuildICmp(ptx->builder, is_signed(ptx) ? LLVMIntSLT : LLVMIntULT, a, b, "");
    return larger ? ptx_select(ptx, less, b, a) : ptx_select(ptx, less, a, b);
}

static void pick_integer(Ptx *ptx) {
    int larger = ptx->variant;
    ptx_write(ptx, ptx->type, pick(ptx, larger, operand(ptx, 1), operand(ptx, 2)));
}

static void negate_integer(Ptx *ptx) {
    int only_if_negative = ptx->variant;
    LLVMValueRef a = operand(ptx, 1), negated = LLVMBuildNeg(ptx->builder, a, "");
    ptx_write(ptx, ptx->type, only_if_negative ? pick(ptx, true, a, negated) : negated);
}

static void sum_of_difference(Ptx *ptx) {
    LLVMValueRef a = operand(ptx, 1), b = operand(ptx, 2);
    LLVMValueRef difference =
        ptx_apply(ptx, LLVMSub, pick(ptx, true, a, b), pick(ptx, false, a, b));
    ptx_write(ptx, ptx->type, ptx_apply(ptx, LLVMAdd, difference, operand(ptx, 3)));
}

// Only the form that adds the four differences up.
static void sum_of_byte_differences(Ptx *ptx) {
    ptx_choose(ptx, "u32"); // the third type
    ptx_choose(ptx, "add");
    ptx_require(ptx, ptx->type.width == 32 && ptx->second_type.kind == 'u');
    LLVMValueRef a = operand(ptx, 1);
    LLVMValueRef bytes = PTX_CALL(ptx, LLVMTypeOf(a), "__vabsdiffu4", a, operand(ptx, 2));
    LLVMValueRef total = PTX_CALL(ptx, LLVMTypeOf(a), "__warpstep_dot_4", bytes,
                                  ptx_number(ptx, 32, 0x01010101), ptx_number(ptx, 32, 0));
    ptx_write(ptx, ptx->type, ptx_apply(ptx, LLVMAdd, total, operand(ptx, 3)));
}

static void dot_product(Ptx *ptx) {
    int count = ptx->variant;
    LLVMValueRef bytes = ptx_read(ptx, 2, PTX_U32);
    if (count == 2) bytes = ptx_apply_number(ptx, LLVMLShr, bytes, 16 * ptx_choose(ptx, "lo hi"));
    LLVMValueRef signs = ptx_number(ptx, 32, is_signed(ptx) + 2 * (ptx->second_type.kind == 's'));
    LLVMValueRef product = PTX_CALL(ptx, LLVMTypeOf(bytes), PTX_NAME("__warpstep_dot_%d", count),
                                    ptx_read(ptx, 1, PTX_U32), bytes, signs);
    ptx_write(ptx, PTX_U32, ptx_apply(ptx, LLVMAdd, product, ptx_read(ptx, 3, PTX_U32)));
}

// The library's function for each instruction on floats. A rounding mode follows a final "_".
// X(instruction, operands, for a float, for a double)
#define REAL_INSTRUCTIONS(X)                                                                       \
    X(add, 3, "__fadd_", "__dadd_")                                                                \
    X(sub, 3, "__fsub_", "__dsub_")                                                                \
    X(mul, 3, "__fmul_", "__dmul_")                                                                \
    X(div, 3, "__fdiv_", "__ddiv_")                                                                \
    X(fma, 4, "__fmaf_", "__fma_")                                                                 \
    X(mad, 4, "__fmaf_", "__fma_")                                                                 \
    X(rcp, 2, "__frcp_", "__drcp_")                                                                \
    X(sqrt, 2, "__fsqrt_", "__dsqrt_")                                                             \
    X(rsqrt, 2, "rsqrtf", "rsqrt")                                                                 \
    X(min, 3, "fminf", "fmin")                                                                     \
    X(max, 3, "fmaxf", "fmax")                                                                     \
    X(abs, 2, "llvm.fabs.f32", "llvm.fabs.f64")                                                    \
    X(sin, 2, "sinf", "sin")                                                                       \
    X(cos, 2, "cosf", "cos")                                                                       \
    X(tanh, 2, "tanhf", "tanh") X(ex2, 2, "exp2f", "exp2") X(lg2, 2, "log2f", "log2")

#define AS_ENUMERATOR(name, ...) REAL_##name,
#define AS_NAMES(name, operands, single, twice) {single, twice},
#define AS_ROW(name, operands, ...) {#name, "f", operands, real_function, REAL_##name},
enum { REAL_INSTRUCTIONS(AS_ENUMERATOR) };
static const char *const REAL_FUNCTIONS[][2] = {REAL_INSTRUCTIONS(AS_NAMES)};

static void real_function(Ptx *ptx) {
    int which = ptx->variant;
    const char *name = REAL_FUNCTIONS[which][ptx->type.width == 64];
    const char *rounding = name[strlen(name) - 1] == '_' ? ROUNDINGS[take_rounding(ptx)] : "";
    ptx_take_one_of(ptx, "approx full");
    LLVMValueRef arguments[4] = {0};
    for (unsigned i = 1; i < ptx->statement.operand_count; i++) arguments[i - 1] = operand(ptx, i);
    ptx_write(ptx, ptx->type,
              ptx_call_list(ptx, ptx_llvm_type(ptx, ptx->type), PTX_NAME("%s%s", name, rounding),
                            arguments));
}

static void negate_real(Ptx *ptx) {
    ptx_write(ptx, ptx->type, LLVMBuildFNeg(ptx->builder, operand(ptx, 1), ""));
}

// Unlike C's, PTX's copysign takes the sign from its first source.
static void copy_sign(Ptx *ptx) {
    ptx_write(ptx, ptx->type,
              PTX_CALL(ptx, ptx_llvm_type(ptx, ptx->type),
                       PTX_NAME("llvm.copysign.f%u", ptx->type.width), operand(ptx, 2),
                       operand(ptx, 1)));
}

static LLVMValueRef comparison(Ptx *ptx, PtxType type) {
    static const LLVMRealPredicate reals[] = {
        LLVMRealOEQ, LLVMRealONE, LLVMRealOLT, LLVMRealOLE, LLVMRealOGT, LLVMRealOGE, LLVMRealUEQ,
        LLVMRealUNE, LLVMRealULT, LLVMRealULE, LLVMRealUGT, LLVMRealUGE, LLVMRealORD, LLVMRealUNO};
    static const LLVMIntPredicate integers[] = {LLVMIntEQ,  LLVMIntNE,  LLVMIntSLT, LLVMIntSLE,
                                                LLVMIntSGT, LLVMIntSGE, LLVMIntULT, LLVMIntULE,
                                                LLVMIntUGT, LLVMIntUGE};
    LLVMValueRef a = ptx_read(ptx, 1, type), b = ptx_read(ptx, 2, type);
    if (type.kind == 'f') {
        int which = ptx_choose(ptx, "eq ne lt le gt ge equ neu ltu leu gtu geu num nan");
        return LLVMBuildFCmp(ptx->builder, reals[which], a, b, "");
    }
    int which = ptx_choose(ptx, "eq ne lt le gt ge lo ls hi hs");
    if (type.kind != 's' && which >= 2 && which < 6) which += 4;
    return LLVMBuildICmp(ptx->builder, integers[which], a, b, "");
}

// Gives the comparison and its opposite, each combined with a last operand if there is one.
static void compare(Ptx *ptx, PtxType type, LLVMValueRef results[2]) {
    static const LLVMOpcode combinations[] = {LLVMAnd, LLVMOr, LLVMXor};
    int combination = ptx_take_one_of(ptx, "and or xor");
    ptx_require(ptx, ptx->statement.operand_count == (combination < 0 ? 3 : 4));
    results[0] = comparison(ptx, type);
    results[1] = LLVMBuildNot(ptx->builder, results[0], "");
    for (int i = 0; i < 2 && combination >= 0; i++)
        results[i] =
            ptx_apply(ptx, combinations[combination], results[i], ptx_read(ptx, 3, PTX_PREDICATE));
}

static void set_predicate(Ptx *ptx) {
    LLVMValueRef results[2];
    compare(ptx, ptx->type, results);
    ptx_write_pair(ptx, PTX_PREDICATE, results[0], results[1]);
}

static bool has_plain_second_type(Ptx *ptx) {
    PtxType type = ptx->second_type;
    ptx_require(ptx, type.kind && type.kind != 'p' && (type.kind != 'f' || type.width > 16));
    return !ptx->failed;
}

// True is all ones, or 1.0.
static void set_value(Ptx *ptx) {
    if (!has_plain_second_type(ptx)) return;
    LLVMValueRef results[2];
    compare(ptx, ptx->second_type, results);
    LLVMTypeRef type = ptx_llvm_type(ptx, ptx->type);
    LLVMValueRef yes = ptx->type.kind == 'f' ? LLVMConstReal(type, 1) : LLVMConstAllOnes(type);
    ptx_write(ptx, ptx->type, ptx_select(ptx, results[0], yes, LLVMConstNull(type)));
}

static void select_value(Ptx *ptx) {
    int by_sign = ptx->variant;
    if (by_sign && !has_plain_second_type(ptx)) return;
    LLVMValueRef first = ptx_read(ptx, 3, by_sign ? ptx->second_type : PTX_PREDICATE);
    if (by_sign && ptx->second_type.kind == 'f')
        first =
            LLVMBuildFCmp(ptx->builder, LLVMRealOGE, first, LLVMConstNull(LLVMTypeOf(first)), "");
    else if (by_sign)
        first = ptx_compare_number(ptx, LLVMIntSGE, first, 0);
    ptx_write(ptx, ptx->type, ptx_select(ptx, first, operand(ptx, 1), operand(ptx, 2)));
}

// An integer of 64 bits, which is signed or not, limited to what `type` can hold.
static LLVMValueRef saturate(Ptx *ptx, LLVMValueRef value, bool value_is_signed, PtxType type) {
    uint64_t high = UINT64_MAX >> (64 - type.width + (type.kind == 's'));
    if (value_is_signed)
        return clamp(ptx, value, type.kind == 's' ? ~high : 0, SMALLER(high, INT64_MAX));
    return ptx_select(ptx, ptx_compare_number(ptx, LLVMIntUGT, value, high),
                      ptx_number(ptx, 64, high), value);
}

static LLVMValueRef real_to_integer(Ptx *ptx, LLVMValueRef value, const char *source) {
    unsigned width = LARGER(ptx->type.width, 32);
    const char *name =
        PTX_NAME("__%s2%s%s_%s", source, is_signed(ptx) ? "" : "u", width == 64 ? "ll" : "int",
                 ROUNDINGS[ptx_choose(ptx, "rni rzi rpi rmi")]);
    ptx_take(ptx, "sat");
    value = PTX_CALL(ptx, LLVMIntTypeInContext(ptx->context, width), name, value);
    return saturate(ptx, ptx_to_bits(ptx, value, 64, is_signed(ptx)), is_signed(ptx), ptx->type);
}

static LLVMValueRef real_to_real(Ptx *ptx, LLVMValueRef value, bool from_double) {
    static const char *const wholes[] = {"rint", "trunc", "ceil", "floor"};
    int whole = ptx_take_one_of(ptx, "rni rzi rpi rmi"), rounding = take_rounding(ptx);
    LLVMTypeRef type = ptx_llvm_type(ptx, ptx->type), twice = LLVMDoubleTypeInContext(ptx->context);
    if (whole >= 0)
        value = PTX_CALL(ptx, LLVMTypeOf(value),
                         PTX_NAME("%s%s", wholes[whole], from_double ? "" : "f"), value);
    if (ptx->type.width == 16)
        return PTX_CALL(ptx, ptx_llvm_type(ptx, PTX_U32), "__warpstep_narrow",
                        LLVMBuildFPCast(ptx->builder, value, twice, ""), ptx_number(ptx, 32, 10),
                        ptx_number(ptx, 32, rounding));
    if (ptx->type.width == 32 && from_double)
        return PTX_CALL(ptx, type, PTX_NAME("__double2float_%s", ROUNDINGS[rounding]), value);
    return LLVMBuildFPCast(ptx->builder, value, type, "");
}

static LLVMValueRef from_integer(Ptx *ptx, LLVMValueRef value, bool value_is_signed) {
    value = ptx_to_bits(ptx, value, 64, value_is_signed);
    if (ptx->type.kind != 'f')
        return ptx_take(ptx, "sat") ? saturate(ptx, value, value_is_signed, ptx->type) : value;
    ptx_require(ptx, ptx->type.width > 16);
    const char *name =
        PTX_NAME("__%sll2%s_%s", value_is_signed ? "" : "u",
                 ptx->type.width == 64 ? "double" : "float", ROUNDINGS[take_rounding(ptx)]);
    return PTX_CALL(ptx, ptx_llvm_type(ptx, ptx->type), name, value);
}

static void convert(Ptx *ptx) {
    PtxType from = ptx->second_type;
    ptx_require(ptx, from.kind && from.kind != 'p');
    if (ptx->failed) return;
    LLVMValueRef value = ptx_read(ptx, 1, from);
    if (from.kind == 'f' && from.width == 16)
        value = PTX_CALL(ptx, LLVMFloatTypeInContext(ptx->context), "__warpstep_widen",
                         ptx_to_bits(ptx, value, 32, false), ptx_number(ptx, 32, 10));
    if (from.kind != 'f')
        value = from_integer(ptx, value, from.kind == 's');
    else if (ptx->type.kind == 'f')
        value = real_to_real(ptx, value, from.width == 64);
    else
        value = real_to_integer(ptx, value, from.width == 64 ? "double" : "float");
    ptx_write(ptx, ptx->type, value);
}

const PtxInstruction PTX_ARITHMETIC[] = {
    {"add", "us", 3, add_integers, LLVMAdd},
    {"sub", "us", 3, add_integers, LLVMSub},
    {"addc", "us", 3, add_with_carry, LLVMAdd},
    {"subc", "us", 3, add_with_carry, LLVMSub},
    {"mul", "us", 3, multiply_integers, 0},
    {"mad", "us", 4, multiply_integers, ADDS},
    {"madc", "us", 4, multiply_integers, ADDS | CARRIES},
    {"mul24", "us", 3, multiply_integers, OF_24_BITS},
    {"mad24", "us", 4, multiply_integers, OF_24_BITS | ADDS},
    {"div", "u", 3, binary, LLVMUDiv},
    {"div", "s", 3, binary, LLVMSDiv},
    {"rem", "u", 3, binary, LLVMURem},
    {"rem", "s", 3, binary, LLVMSRem},
    {"and", "bp", 3, binary, LLVMAnd},
    {"or", "bp", 3, binary, LLVMOr},
    {"xor", "bp", 3, binary, LLVMXor},
    {"min", "us", 3, pick_integer, false},
    {"max", "us", 3, pick_integer, true},
    {"neg", "s", 2, negate_integer, false},
    {"abs", "s", 2, negate_integer, true},
    {"sad", "us", 4, sum_of_difference, 0},
    {"vabsdiff4", "u", 4, sum_of_byte_differences, 0},
    {"dp4a", "us", 4, dot_product, 4},
    {"dp2a", "us", 4, dot_product, 2},
    {"neg", "f", 2, negate_real, 0},
    {"copysign", "f", 3, copy_sign, 0},
    {"setp", "busf", 0, set_predicate, 0},
    {"set", "usf", 0, set_value, 0},
    {"selp", "busf", 4, select_value, false},
    {"slct", "busf", 4, select_value, true},
    {"cvt", "usfh", 2, convert, 0},
    REAL_INSTRUCTIONS(AS_ROW){0},
};
