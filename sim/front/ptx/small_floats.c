// PTX's conversions and arithmetic for f16, bf16, their pairs, tf32 and the pairs of 8-bit floats.
// Each value is widened to a double, which holds any result well enough to be rounded just once.
#include "sim/front/ptx/translation.h"

#include "sim/include/warpstep/numerics.h"

typedef struct {
    const char *name;
    unsigned bits, fraction_bits; // of one value
    unsigned count;               // 2 for a pair, whose first value is in the low bits
} Format;

static const Format FORMATS[] = {
    {"f16", 16, 10, 1},   {"bf16", 16, 7, 1},  {"f16x2", 16, 10, 2},
    {"bf16x2", 16, 7, 2}, {"e4m3x2", 8, 3, 2}, {"e5m2x2", 8, 2, 2},
    {"tf32", 32, 10, 1},  {"f32", 32, 23, 1},  {"f64", 64, 52, 1},
};
enum { TF32 = 6, F32 = 7 };

// The statement's types that are among the formats. Returns how many.
static unsigned list_formats(const char *opcode, const Format *formats[2]) {
    unsigned count = 0;
    for (const char *dot = opcode; (dot = strchr(dot + 1, '.'));)
        for (size_t i = 0; i < COUNT_OF(FORMATS) && count < 2; i++)
            if (strcspn(dot + 1, ".") == strlen(FORMATS[i].name) &&
                starts_with(dot + 1, FORMATS[i].name))
                formats[count++] = &FORMATS[i];
    return count;
}

bool ptx_has_small_floats(const char *opcode) {
    const Format *formats[2];
    unsigned count = list_formats(opcode, formats);
    if (starts_with(opcode, "cvt."))
        return count == 2 && (formats[0] < &FORMATS[F32] || formats[1] < &FORMATS[F32]) &&
               !strstr(opcode, "i."); // rounding to a whole number is in arithmetic.c
    return count == 1 && formats[0]->bits == 16;
}

static LLVMTypeRef double_type(const Ptx *ptx) { return LLVMDoubleTypeInContext(ptx->context); }
static LLVMValueRef real(const Ptx *ptx, double value) {
    return LLVMConstReal(double_type(ptx), value);
}

static LLVMValueRef call_real(Ptx *ptx, const char *name, LLVMValueRef a, LLVMValueRef b) {
    return PTX_CALL(ptx, double_type(ptx), name, a, b);
}

static LLVMValueRef is_nan(Ptx *ptx, LLVMValueRef a, LLVMValueRef b) {
    return LLVMBuildFCmp(ptx->builder, LLVMRealUNO, a, b, "");
}

// A NaN stays what it is.
static LLVMValueRef clamp(Ptx *ptx, LLVMValueRef value, double low, double high) {
    LLVMValueRef limited =
        call_real(ptx, "fmin", call_real(ptx, "fmax", value, real(ptx, low)), real(ptx, high));
    return ptx_select(ptx, is_nan(ptx, value, value), value, limited);
}

// With .ftz, a half that is too small to be normal keeps only its sign.
static LLVMValueRef flush(Ptx *ptx, const Format *format, LLVMValueRef bits) {
    if (!ptx->flushes || format->fraction_bits != 10 || starts_with(ptx->statement.opcode, "cvt"))
        return bits;
    LLVMValueRef exponent = ptx_apply_number(ptx, LLVMAnd, bits, 0x7c00);
    return ptx_select(ptx, ptx_compare_number(ptx, LLVMIntEQ, exponent, 0),
                      ptx_apply_number(ptx, LLVMAnd, bits, 0x8000), bits);
}

static LLVMValueRef read_value(Ptx *ptx, unsigned operand, const Format *format, unsigned part) {
    LLVMValueRef value;
    if (format->bits >= 32) {
        value = ptx_read(ptx, operand, (PtxType){'f', format->bits});
    } else {
        LLVMValueRef bits =
            ptx_apply_number(ptx, LLVMLShr, ptx_read(ptx, operand, PTX_U32), part * format->bits);
        bits = flush(ptx, format, ptx_apply_number(ptx, LLVMAnd, bits, (1U << format->bits) - 1));
        value = PTX_CALL(ptx, LLVMFloatTypeInContext(ptx->context),
                         format->bits == 8 ? "__warpstep_widen_8" : "__warpstep_widen", bits,
                         ptx_number(ptx, 32, format->fraction_bits));
    }
    return LLVMBuildFPCast(ptx->builder, value, double_type(ptx), "");
}

static LLVMValueRef narrow(Ptx *ptx, const Format *format, LLVMValueRef value, int rounding) {
    LLVMValueRef bits = PTX_CALL(ptx, ptx_llvm_type(ptx, PTX_U32),
                                 format->bits == 8 ? "__warpstep_narrow_8" : "__warpstep_narrow",
                                 value, ptx_number(ptx, 32, format->fraction_bits),
                                 ptx_number(ptx, 32, format->bits == 8 ? true : rounding));
    return flush(ptx, format, bits);
}

// Applies the statement's limits and rounding to `format->count` values, and writes operand 0.
static void write_values(Ptx *ptx, const Format *format, LLVMValueRef *values) {
    int rounding = ptx_take_one_of(ptx, "rn rz rp rm");
    bool saturates = ptx_take(ptx, "sat"), is_relu = ptx_take(ptx, "relu");
    bool stays_finite = ptx_take(ptx, "satfinite");
    double largest = format->fraction_bits == 10 ? 65504 : 0x1.fep127;
    LLVMValueRef result = ptx_number(ptx, 32, 0);
    for (unsigned part = 0; part < format->count; part++) {
        LLVMValueRef value = values[part];
        if (saturates) value = clamp(ptx, call_real(ptx, "fmax", value, real(ptx, 0)), 0, 1);
        if (is_relu) value = clamp(ptx, value, 0, INFINITY);
        if (stays_finite) value = clamp(ptx, value, -largest, largest);
        value = narrow(ptx, format, value, LARGER(rounding, 0));
        result = ptx_apply(ptx, LLVMOr, result,
                           ptx_apply_number(ptx, LLVMShl, value, part * format->bits));
    }
    ptx_write(ptx, PTX_U32, result);
}

static void convert_to_tf32(Ptx *ptx) {
    static const int ROUNDINGS[] = {WARPSTEP_ROUND_rn, WARPSTEP_ROUND_rz, WARPSTEP_ROUND_rna};
    int rounding = ROUNDINGS[ptx_choose(ptx, "rn rz rna")];
    LLVMValueRef bits = ptx_read(ptx, 1, PTX_U32);
    ptx_write(ptx, PTX_U32,
              PTX_CALL(ptx, LLVMTypeOf(bits), "__warpstep_narrow_tf32", bits,
                       ptx_number(ptx, 32, rounding)));
}

static void convert(Ptx *ptx) {
    const Format *formats[2];
    list_formats(ptx->statement.opcode, formats);
    const Format *to = formats[0], *from = formats[1];
    ptx_take(ptx, to->name);
    ptx_take(ptx, from->name);
    // Two single values make a pair, of which the first operand is the high half.
    bool joins = to->count > from->count;
    ptx_require(ptx, ptx->statement.operand_count == 2U + joins && from != &FORMATS[TF32] &&
                         to->count >= from->count);
    if (to == &FORMATS[TF32]) {
        ptx_require(ptx, from == &FORMATS[F32]);
        convert_to_tf32(ptx);
        return;
    }
    LLVMValueRef values[2] = {0};
    for (unsigned part = 0; part < to->count; part++)
        values[part] = read_value(ptx, joins ? 2 - part : 1, from, joins ? 0 : part);
    if (to->bits < 32) {
        write_values(ptx, to, values);
        return;
    }
    PtxType type = {'f', to->bits};
    ptx_write(ptx, type, LLVMBuildFPCast(ptx->builder, values[0], ptx_llvm_type(ptx, type), ""));
}

enum { ADD, SUBTRACT, MULTIPLY, FUSE, NEGATE, ABSOLUTE, MINIMUM, MAXIMUM, POWER_OF_TWO, TANH };

static LLVMValueRef compute(Ptx *ptx, const LLVMValueRef *in, bool keeps_nan) {
    switch (ptx->variant) {
    case ADD: return ptx_apply(ptx, LLVMFAdd, in[0], in[1]);
    case SUBTRACT: return ptx_apply(ptx, LLVMFSub, in[0], in[1]);
    case MULTIPLY: return ptx_apply(ptx, LLVMFMul, in[0], in[1]);
    case FUSE:
        return call_real(ptx, "__warpstep_add_to_odd", ptx_apply(ptx, LLVMFMul, in[0], in[1]),
                         in[2]);
    case NEGATE: return LLVMBuildFNeg(ptx->builder, in[0], "");
    case ABSOLUTE: return call_real(ptx, "llvm.fabs.f64", in[0], NULL);
    case POWER_OF_TWO: return call_real(ptx, "exp2", in[0], NULL);
    case TANH: return call_real(ptx, "tanh", in[0], NULL);
    default: {
        LLVMValueRef value =
            call_real(ptx, ptx->variant == MINIMUM ? "fmin" : "fmax", in[0], in[1]);
        return keeps_nan ? ptx_select(ptx, is_nan(ptx, in[0], in[1]), real(ptx, NAN), value)
                         : value;
    }
    }
}

static void arithmetic(Ptx *ptx) {
    const Format *formats[2] = {&FORMATS[0]};
    list_formats(ptx->statement.opcode, formats);
    ptx_take(ptx, formats[0]->name);
    ptx_take(ptx, "approx");
    bool keeps_nan = ptx_take(ptx, "NaN");
    LLVMValueRef results[2] = {0};
    for (unsigned part = 0; part < formats[0]->count; part++) {
        LLVMValueRef inputs[3] = {0};
        for (unsigned i = 1; i < ptx->statement.operand_count; i++)
            inputs[i - 1] = read_value(ptx, i, formats[0], part);
        results[part] = compute(ptx, inputs, keeps_nan);
    }
    write_values(ptx, formats[0], results);
}

const PtxInstruction PTX_SMALL_FLOATS[] = {
    {"cvt", "*", 0, convert, 0},           {"add", "*", 3, arithmetic, ADD},
    {"sub", "*", 3, arithmetic, SUBTRACT}, {"mul", "*", 3, arithmetic, MULTIPLY},
    {"fma", "*", 4, arithmetic, FUSE},     {"neg", "*", 2, arithmetic, NEGATE},
    {"abs", "*", 2, arithmetic, ABSOLUTE}, {"min", "*", 3, arithmetic, MINIMUM},
    {"max", "*", 3, arithmetic, MAXIMUM},  {"ex2", "*", 2, arithmetic, POWER_OF_TWO},
    {"tanh", "*", 2, arithmetic, TANH},    {0},
};
