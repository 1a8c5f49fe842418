// PTX's instructions that move, shift and count bits.
#include "sim/front/ptx/translation.h"

static LLVMValueRef operand(Ptx *ptx, unsigned index) { return ptx_read(ptx, index, ptx->type); }
static LLVMValueRef word(Ptx *ptx, unsigned index) { return ptx_read(ptx, index, PTX_U32); }

// Either side may be a vector, {low, high}, that is packed or unpacked.
static void move(Ptx *ptx) {
    const PtxOperand *to = &ptx->statement.operands[0], *from = &ptx->statement.operands[1];
    unsigned count = LARGER(to->term_count, from->term_count);
    if (count == 1) {
        ptx_write(ptx, ptx->type, operand(ptx, 1));
        return;
    }
    PtxType piece = {'b', ptx->type.width / count};
    ptx_require(ptx, ptx->type.kind == 'b' && count != 3 && piece.width >= 8);
    if (ptx->failed) return;
    LLVMValueRef whole = to->term_count > 1 ? operand(ptx, 1) : ptx_number(ptx, ptx->type.width, 0);
    for (unsigned i = 0; i < count; i++) {
        if (to->term_count > 1) {
            ptx_write_term(ptx, &to->terms[i], piece,
                           ptx_apply_number(ptx, LLVMLShr, whole, i * piece.width));
        } else {
            LLVMValueRef bits = ptx_to_bits(ptx, ptx_read_term(ptx, &from->terms[i], piece),
                                            ptx->type.width, false);
            whole = ptx_apply(ptx, LLVMOr, whole,
                              ptx_apply_number(ptx, LLVMShl, bits, i * piece.width));
        }
    }
    if (to->term_count == 1) ptx_write(ptx, ptx->type, whole);
}

static void invert(Ptx *ptx) {
    int as_in_c = ptx->variant;
    LLVMValueRef a = operand(ptx, 1);
    ptx_write(ptx, ptx->type,
              as_in_c ? ptx_compare_number(ptx, LLVMIntEQ, a, 0)
                      : LLVMBuildNot(ptx->builder, a, ""));
}

// Bit i of the table is the result where the bits of a, b and c spell i.
static void three_way_logic(Ptx *ptx) {
    LLVMValueRef table = word(ptx, 4), result = ptx_number(ptx, 32, 0);
    ptx_require(ptx, LLVMIsAConstantInt(table));
    for (int row = 0; row < 8 && !ptx->failed; row++) {
        if (!(LLVMConstIntGetZExtValue(table) >> row & 1)) continue;
        LLVMValueRef matches = ptx_number(ptx, 32, UINT32_MAX);
        for (int source = 1; source <= 3; source++) {
            uint32_t flip = row >> (3 - source) & 1 ? 0 : UINT32_MAX;
            matches = ptx_apply(ptx, LLVMAnd, matches,
                                ptx_apply_number(ptx, LLVMXor, word(ptx, source), flip));
        }
        result = ptx_apply(ptx, LLVMOr, result, matches);
    }
    ptx_write(ptx, PTX_U32, result);
}

// In LLVM a shift past the width is poison; in PTX it shifts everything out.
static void shift(Ptx *ptx) {
    int operation = ptx->variant;
    unsigned width = ptx->type.width;
    LLVMValueRef count = word(ptx, 2), fits = ptx_compare_number(ptx, LLVMIntULT, count, width);
    count = ptx_select(ptx, fits, count, ptx_number(ptx, 32, width - 1));
    LLVMValueRef result =
        ptx_apply(ptx, operation, operand(ptx, 1), ptx_to_bits(ptx, count, width, false));
    if (operation != LLVMAShr) result = ptx_select(ptx, fits, result, ptx_number(ptx, width, 0));
    ptx_write(ptx, ptx->type, result);
}

// An operand as 64 bits, where one over 32 counts as 32 or wraps round.
static LLVMValueRef shift_count(Ptx *ptx, unsigned index, bool wraps) {
    LLVMValueRef count = word(ptx, index);
    count = wraps ? ptx_apply_number(ptx, LLVMAnd, count, 31)
                  : ptx_select(ptx, ptx_compare_number(ptx, LLVMIntULT, count, 32), count,
                               ptx_number(ptx, 32, 32));
    return ptx_to_bits(ptx, count, 64, false);
}

// b ones, from bit a upwards.
static void bit_mask(Ptx *ptx) {
    bool wraps = ptx_choose(ptx, "clamp wrap") == 1;
    LLVMValueRef ones = ptx_apply(ptx, LLVMShl, ptx_number(ptx, 64, 1), shift_count(ptx, 2, wraps));
    ones = ptx_apply_number(ptx, LLVMSub, ones, 1);
    ptx_write(
        ptx, PTX_U32,
        ptx_to_bits(ptx, ptx_apply(ptx, LLVMShl, ones, shift_count(ptx, 1, wraps)), 32, false));
}

// Of the video instructions, only the form that CUB uses: shift a whole word, and add c.
static void shift_and_add(Ptx *ptx) {
    ptx_require(ptx, ptx_take(ptx, "u32") && ptx_take(ptx, "add"));
    bool wraps = ptx_choose(ptx, "clamp wrap") == 1;
    LLVMValueRef shifted = ptx_apply(ptx, ptx->variant, ptx_to_bits(ptx, word(ptx, 1), 64, false),
                                     shift_count(ptx, 2, wraps));
    ptx_write(ptx, PTX_U32,
              ptx_apply(ptx, LLVMAdd, ptx_to_bits(ptx, shifted, 32, false), word(ptx, 3)));
}

static void call_with_three_words(Ptx *ptx, const char *name) {
    ptx_write(
        ptx, PTX_U32,
        PTX_CALL(ptx, ptx_llvm_type(ptx, PTX_U32), name, word(ptx, 1), word(ptx, 2), word(ptx, 3)));
}

static void funnel_shift(Ptx *ptx) {
    char direction = "lr"[ptx_choose(ptx, "l r")];
    call_with_three_words(
        ptx, PTX_NAME("__funnelshift_%c%s", direction, ptx_choose(ptx, "wrap clamp") ? "c" : ""));
}

static void pick_bits(Ptx *ptx) {
    int whole_bytes = ptx->variant;
    call_with_three_words(ptx, whole_bytes ? "ptx.prmt.b32" : "__fns");
}

static LLVMValueRef leading_zeros(Ptx *ptx, LLVMValueRef value) {
    ptx_require(ptx, ptx->type.width >= 32);
    return PTX_CALL(ptx, ptx_llvm_type(ptx, PTX_U32), ptx->type.width == 64 ? "__clzll" : "__clz",
                    value);
}

static void count_zeros(Ptx *ptx) { ptx_write(ptx, PTX_U32, leading_zeros(ptx, operand(ptx, 1))); }

static void count_or_reverse(Ptx *ptx) {
    int reverses = ptx->variant;
    LLVMValueRef a = operand(ptx, 1);
    const char *name = PTX_NAME("llvm.%s.i%u", reverses ? "bitreverse" : "ctpop", ptx->type.width);
    ptx_write(ptx, ptx->type, PTX_CALL(ptx, LLVMTypeOf(a), name, a));
}

// The place of the highest bit that differs from the sign; all ones if there is none.
static void find_top_bit(Ptx *ptx) {
    unsigned top = ptx->type.width - 1;
    LLVMValueRef a = operand(ptx, 1);
    if (ptx->type.kind == 's')
        a = ptx_apply(ptx, LLVMXor, a, ptx_apply_number(ptx, LLVMAShr, a, top));
    LLVMValueRef place = leading_zeros(ptx, a);
    if (!ptx_take(ptx, "shiftamt"))
        place = ptx_apply(ptx, LLVMSub, ptx_number(ptx, 32, top), place);
    ptx_write(ptx, PTX_U32,
              ptx_select(ptx, ptx_compare_number(ptx, LLVMIntEQ, a, 0),
                         ptx_number(ptx, 32, UINT32_MAX), place));
}

// PTX reads only the low byte of a field's start, but a GPU reads all of it for a 64-bit value.
static LLVMValueRef field_start(Ptx *ptx, unsigned index) {
    LLVMValueRef start = word(ptx, index);
    if (ptx->type.width == 32) return ptx_apply_number(ptx, LLVMAnd, start, 0xff);
    return ptx_select(ptx, ptx_compare_number(ptx, LLVMIntUGT, start, 0xff),
                      ptx_number(ptx, 32, 0xff), start);
}

static void bit_field(Ptx *ptx) {
    int inserts = ptx->variant;
    ptx_require(ptx, ptx->type.width >= 32);
    const char *name =
        PTX_NAME("ptx.bf%c.%c%u", inserts ? 'i' : 'e', ptx->type.kind, ptx->type.width);
    LLVMValueRef second = inserts ? operand(ptx, 2) : field_start(ptx, 2), third = word(ptx, 3);
    if (inserts)
        third = ptx_apply(ptx, LLVMOr, field_start(ptx, 3),
                          ptx_apply_number(ptx, LLVMShl, word(ptx, 4), 8));
    ptx_write(ptx, ptx->type,
              PTX_CALL(ptx, ptx_llvm_type(ptx, ptx->type), name, operand(ptx, 1), second, third));
}

const PtxInstruction PTX_BITS[] = {
    {"mov", "busfp", 2, move, 0},
    {"not", "bp", 2, invert, false},
    {"cnot", "b", 2, invert, true},
    {"lop3", "b", 5, three_way_logic, 0},
    {"shl", "b", 3, shift, LLVMShl},
    {"shr", "bu", 3, shift, LLVMLShr},
    {"shr", "s", 3, shift, LLVMAShr},
    {"vshl", "u", 4, shift_and_add, LLVMShl},
    {"vshr", "u", 4, shift_and_add, LLVMLShr},
    {"bmsk", "b", 3, bit_mask, 0},
    {"shf", "b", 4, funnel_shift, 0},
    {"prmt", "b", 4, pick_bits, true},
    {"fns", "b", 4, pick_bits, false},
    {"clz", "b", 2, count_zeros, 0},
    {"popc", "b", 2, count_or_reverse, false},
    {"brev", "b", 2, count_or_reverse, true},
    {"bfind", "us", 2, find_top_bit, 0},
    {"bfe", "us", 4, bit_field, false},
    {"bfi", "b", 5, bit_field, true},
    {0},
};
