// PTX's instructions for the tensor cores: mma, wmma, ldmatrix, stmatrix and movmatrix.
#include "sim/front/ptx/translation.h"

#include "sim/vm/fragment.h"

enum { MOST_WORDS = 2 * WARPSTEP_FRAGMENT_WORDS };

// The types that the statement names, in order. Returns how many there are.
static unsigned take_types(Ptx *ptx, unsigned char types[4]) {
    unsigned count = 0;
    for (const char *dot = ptx->statement.opcode; (dot = strchr(dot + 1, '.'));)
        for (unsigned type = 0; type < WARPSTEP_CELL_TYPE_COUNT && count < 4; type++) {
            const char *name = cell_type_name(type);
            if (strcspn(dot + 1, ".") != strlen(name) || !starts_with(dot + 1, name)) continue;
            ptx_take(ptx, name);
            types[count++] = (unsigned char)type;
        }
    return count;
}

// One of a list such as "m16n8k8 m16n8k16".
static void take_shape(Ptx *ptx, const char *shapes, WarpstepMatrices *matrices) {
    for (int skipped = ptx_choose(ptx, shapes); skipped; skipped--)
        shapes = strchr(shapes, ' ') + 1;
    char *end;
    matrices->m = (unsigned char)strtoul(shapes + 1, &end, 10);
    matrices->n = (unsigned char)strtoul(end + 1, &end, 10);
    matrices->k = (unsigned char)strtoul(end + 1, &end, 10);
}

static void take_sync(Ptx *ptx) {
    ptx_choose(ptx, "sync");
    ptx_take(ptx, "aligned");
}

static LLVMValueRef describe(Ptx *ptx, WarpstepMatrices matrices) {
    uint64_t bits;
    memcpy(&bits, &matrices, sizeof bits);
    return ptx_number(ptx, 64, bits);
}

// Fills in `room` words, from an operand with one register for each word, or for each double.
// Registers past the fragment's end are copies, which wmma has for older GPUs.
static void read_fragment(Ptx *ptx, unsigned index, FragmentLayout layout, LLVMValueRef *words,
                          unsigned room) {
    const PtxOperand *operand = &ptx->statement.operands[index];
    unsigned parts = layout.bits == 64 ? 2 : 1;
    ptx_require(ptx, operand->term_count * parts >= layout.words && !operand->is_address);
    for (unsigned i = 0; i < room; i++) {
        words[i] = ptx_number(ptx, 32, 0);
        if (i >= layout.words || ptx->failed) continue;
        LLVMValueRef bits =
            ptx_read_term(ptx, &operand->terms[i / parts], (PtxType){'b', 32 * parts});
        if (i % parts) bits = ptx_apply_number(ptx, LLVMLShr, bits, 32);
        words[i] = ptx_to_bits(ptx, bits, 32, false);
    }
}

// Calls the built-in, and puts its result in operand 0.
static void write_fragment(Ptx *ptx, const char *builtin, LLVMValueRef *arguments,
                           FragmentLayout layout) {
    LLVMTypeRef type = LLVMArrayType2(ptx_llvm_type(ptx, PTX_U32), WARPSTEP_FRAGMENT_WORDS);
    LLVMValueRef words = ptx_call_list(ptx, type, builtin, arguments);
    const PtxOperand *operand = &ptx->statement.operands[0];
    unsigned parts = layout.bits == 64 ? 2 : 1;
    ptx_require(ptx, operand->term_count * parts >= layout.words && !operand->is_address);
    for (unsigned i = 0; i < operand->term_count && layout.words && !ptx->failed; i++) {
        LLVMValueRef bits = NULL;
        for (unsigned part = parts; part--;) {
            LLVMValueRef word =
                LLVMBuildExtractValue(ptx->builder, words, (i * parts + part) % layout.words, "");
            word = ptx_to_bits(ptx, word, 32 * parts, false);
            bits = bits ? ptx_apply(ptx, LLVMOr, ptx_apply_number(ptx, LLVMShl, bits, 32), word)
                        : word;
        }
        ptx_write_term(ptx, &operand->terms[i], (PtxType){'b', 32 * parts}, bits);
    }
}

static bool is_float_sum(WarpstepCellType type) {
    return type == WARPSTEP_F16 || type == WARPSTEP_F32;
}

static bool types_go_together(WarpstepMatrices matrices) {
    const unsigned char *types = matrices.types;
    unsigned bits = fragment_layout(matrices, WARPSTEP_A).bits;
    if (fragment_layout(matrices, WARPSTEP_B).bits != bits) return false;
    if (types[WARPSTEP_A] > WARPSTEP_S32 || types[WARPSTEP_B] > WARPSTEP_S32)
        return types[WARPSTEP_C] == WARPSTEP_S32 && types[WARPSTEP_D] == WARPSTEP_S32;
    if (bits == 64) return types[WARPSTEP_C] == WARPSTEP_F64 && types[WARPSTEP_D] == WARPSTEP_F64;
    return is_float_sum(types[WARPSTEP_C]) && is_float_sum(types[WARPSTEP_D]);
}

static void multiply(Ptx *ptx, WarpstepMatrices matrices) {
    if (ptx_take(ptx, "satfinite")) matrices.options |= WARPSTEP_SATURATES;
    ptx_take(ptx, "rn");
    ptx_require(ptx, ptx->statement.operand_count == 4 && types_go_together(matrices));
    LLVMValueRef arguments[2 + 3 * MOST_WORDS] = {describe(ptx, matrices)};
    for (unsigned i = 0; i < 3; i++)
        read_fragment(ptx, 1 + i, fragment_layout(matrices, i), &arguments[1 + i * MOST_WORDS],
                      MOST_WORDS);
    write_fragment(ptx, "__warpstep_mma", arguments, fragment_layout(matrices, WARPSTEP_D));
}

// PTX names the types of D, A, B and C. wmma leaves out the middle two if they are halves.
static WarpstepMatrices take_product_types(Ptx *ptx) {
    unsigned char named[4] = {0};
    unsigned count = take_types(ptx, named);
    ptx_require(ptx, count == 4 || count == 2);
    if (count == 4) return (WarpstepMatrices){.types = {named[1], named[2], named[3], named[0]}};
    return (WarpstepMatrices){.types = {WARPSTEP_F16, WARPSTEP_F16, named[1], named[0]}};
}

static void mma(Ptx *ptx) {
    take_sync(ptx);
    ptx_require(ptx, strstr(ptx->modifiers, ".row.col.") && ptx_take(ptx, "row.col"));
    WarpstepMatrices matrices = take_product_types(ptx);
    static const char *const SHAPES[WARPSTEP_CELL_TYPE_COUNT] = {
        [WARPSTEP_F16] = "m16n8k8 m16n8k16",
        [WARPSTEP_BF16] = "m16n8k8 m16n8k16",
        [WARPSTEP_TF32] = "m16n8k4 m16n8k8",
        [WARPSTEP_F64] = "m8n8k4 m16n8k4 m16n8k8 m16n8k16",
        [WARPSTEP_E4M3] = "m16n8k16 m16n8k32",
        [WARPSTEP_E5M2] = "m16n8k16 m16n8k32",
        [WARPSTEP_S8] = "m8n8k16 m16n8k16 m16n8k32",
        [WARPSTEP_U8] = "m8n8k16 m16n8k16 m16n8k32",
        [WARPSTEP_S4] = "m8n8k32 m16n8k32 m16n8k64",
        [WARPSTEP_U4] = "m8n8k32 m16n8k32 m16n8k64"};
    const char *shapes = SHAPES[matrices.types[WARPSTEP_A]];
    ptx_require(ptx, shapes);
    if (!shapes) return;
    take_shape(ptx, shapes, &matrices);
    multiply(ptx, matrices);
}

// Operand `address` says where the matrix is, and the other of the first two is the fragment.
static void move_matrix(Ptx *ptx, WarpstepMatrices matrices, bool stores, LLVMValueRef stride) {
    FragmentLayout layout = fragment_layout(matrices, matrices.options & WARPSTEP_OPERAND_BITS);
    LLVMValueRef arguments[4 + WARPSTEP_FRAGMENT_WORDS] = {
        describe(ptx, matrices), ptx_read_address(ptx, !stores, ptx_take_space(ptx), 0), stride};
    ptx_require(ptx, layout.words && layout.words <= WARPSTEP_FRAGMENT_WORDS);
    if (!stores) {
        write_fragment(ptx, "__warpstep_load_matrix", arguments, layout);
        return;
    }
    read_fragment(ptx, 1, layout, &arguments[3], WARPSTEP_FRAGMENT_WORDS);
    ptx_call_list(ptx, LLVMVoidTypeInContext(ptx->context), "__warpstep_store_matrix", arguments);
}

static const char *wmma_shapes(WarpstepCellType type) {
    switch (type) {
    case WARPSTEP_F64: return "m8n8k4";
    case WARPSTEP_TF32: return "m16n16k8";
    case WARPSTEP_F32: return "m16n16k16 m32n8k16 m8n32k16 m16n16k8";
    default: return "m16n16k16 m32n8k16 m8n32k16";
    }
}

static void wmma(Ptx *ptx) {
    enum { LOAD, STORE, MULTIPLY } kind = ptx_choose(ptx, "load store mma");
    take_sync(ptx);
    bool by_columns = ptx_choose(ptx, "row col");
    WarpstepMatrices matrices = {0};
    if (kind == MULTIPLY)
        matrices = take_product_types(ptx);
    else
        ptx_require(ptx, take_types(ptx, matrices.types) == 1);
    WarpstepCellType type = matrices.types[WARPSTEP_A];
    ptx_require(ptx, type != WARPSTEP_S4 && type != WARPSTEP_U4);
    take_shape(ptx, wmma_shapes(type), &matrices);
    if (kind == MULTIPLY) {
        ptx_choose(ptx, "row col");
        ptx_require(ptx, type != WARPSTEP_F32 && type != WARPSTEP_S32);
        multiply(ptx, matrices);
        return;
    }
    WarpstepOperand operand = ptx_choose(ptx, "a b c d");
    ptx_require(ptx, (kind == STORE) == (operand == WARPSTEP_D));
    memset(matrices.types, (int)type, sizeof matrices.types);
    matrices.options = operand | by_columns * WARPSTEP_BY_COLUMNS;
    FragmentLayout layout = fragment_layout(matrices, operand);
    move_matrix(ptx, matrices, kind == STORE,
                ptx->statement.operand_count > 2
                    ? ptx_read(ptx, 2, PTX_U32)
                    : ptx_number(ptx, 32, by_columns ? layout.rows : layout.columns));
}

// One, two or four matrices of 8 by 8 are treated as one, side by side.
static void move_rows(Ptx *ptx) {
    int stores = ptx->variant;
    take_sync(ptx);
    ptx_choose(ptx, "m8n8");
    WarpstepMatrices matrices = {TILE_LINES,
                                 TILE_LINES,
                                 TILE_LINES << ptx_choose(ptx, "x1 x2 x4"),
                                 {WARPSTEP_F16},
                                 WARPSTEP_A | WARPSTEP_ROW_POINTERS};
    if (ptx_take(ptx, "trans")) matrices.options |= WARPSTEP_BY_COLUMNS;
    move_matrix(ptx, matrices, stores, ptx_number(ptx, 32, 0));
}

// Lane 4 i + j wants cell i of rows 2 j and 2 j + 1, which two other lanes hold.
static void transpose(Ptx *ptx) {
    take_sync(ptx);
    ptx_choose(ptx, "m8n8");
    ptx_choose(ptx, "trans");
    LLVMValueRef lane = ptx_apply_number(ptx, LLVMAnd, ptx_special_register(ptx, "%laneid"), 31);
    LLVMValueRef source =
        ptx_apply(ptx, LLVMOr, ptx_apply_number(ptx, LLVMLShr, lane, 3),
                  ptx_apply_number(ptx, LLVMShl, ptx_apply_number(ptx, LLVMAnd, lane, 3), 3));
    LLVMValueRef shift = ptx_apply_number(ptx, LLVMShl, ptx_apply_number(ptx, LLVMAnd, lane, 4), 2);
    LLVMValueRef cells[2];
    for (unsigned i = 0; i < 2; i++) {
        LLVMValueRef pair = PTX_CALL(
            ptx, ptx_llvm_type(ptx, PTX_U64), "__warpstep_collective",
            ptx_number(ptx, 32, WARPSTEP_SHUFFLE_INDEX), ptx_number(ptx, 64, UINT64_MAX),
            ptx_to_bits(ptx, ptx_read(ptx, 1, PTX_U32), 64, false),
            ptx_apply_number(ptx, LLVMAdd, source, i * LANES_PER_LINE), ptx_number(ptx, 32, 32));
        cells[i] = ptx_apply(ptx, LLVMLShr, ptx_to_bits(ptx, pair, 32, false), shift);
    }
    ptx_write(ptx, PTX_U32,
              ptx_apply(ptx, LLVMOr, ptx_apply_number(ptx, LLVMAnd, cells[0], 0xffff),
                        ptx_apply_number(ptx, LLVMShl, cells[1], 16)));
}

const PtxInstruction PTX_MATRICES[] = {
    {"mma", "*", 4, mma, 0},
    {"wmma", "*", 0, wmma, 0},
    {"ldmatrix", "b", 2, move_rows, false},
    {"stmatrix", "b", 2, move_rows, true},
    {"movmatrix", "b", 2, transpose, 0},
    {0},
};
