// The built-ins of the tensor cores. Their first argument is a WarpstepMatrices, and each fragment
// is passed as 32-bit words, of which only as many as its layout needs are looked at.
#include "sim/front/load/lowering.h"

#include "sim/vm/fragment.h"

static Instruction start_instruction(Lowering *lowering, LLVMValueRef call, Opcode opcode) {
    constant_argument(lowering, call, 0);
    return (Instruction){.opcode = opcode,
                         .variant = WARPSTEP_MATRIX,
                         .flags = FIXED_OPERAND,
                         .a = constant_rows(lowering, UINT64_MAX, 2),
                         .immediate = lowering->loader->error ? 0 : constant_operand(call, 0)};
}

// Moves `count` arguments into the rows from `to`, and returns the row after them.
static Row pack_words(Lowering *lowering, LLVMValueRef call, unsigned first, unsigned count,
                      Row to) {
    for (unsigned i = 0; i < count; i++)
        emit_moves(lowering, to + i, operand_rows(lowering, call, first + i), 1);
    return to + count;
}

static void emit_with_result(Lowering *lowering, LLVMValueRef call, Instruction instruction,
                             WarpstepOperand operand) {
    instruction.size = (uint16_t)fragment_layout(matrices_of(&instruction), operand).words;
    instruction.result = new_rows(lowering, UNIT_TEMPORARY, WARPSTEP_FRAGMENT_WORDS);
    bind_result(lowering, call, emit(lowering, instruction)->result);
}

// The fragments of A, B and C each take a third of the remaining arguments.
void lower_mma(Lowering *lowering, LLVMValueRef call) {
    Instruction mma = start_instruction(lowering, call, OP_MMA);
    if (lowering->loader->error) return;
    unsigned words[3], third = (LLVMGetNumArgOperands(call) - 1) / 3;
    for (unsigned i = 0; i < 3; i++) {
        words[i] = fragment_layout(matrices_of(&mma), i).words;
        mma.scale += words[i];
    }
    Row next = mma.b = new_rows(lowering, UNIT_TEMPORARY, mma.scale);
    for (unsigned i = 0; i < 3; i++)
        next = pack_words(lowering, call, 1 + i * third, words[i], next);
    emit_with_result(lowering, call, mma, WARPSTEP_D);
}

void lower_matrix_access(Lowering *lowering, LLVMValueRef call) {
    bool stores = LLVMGetTypeKind(LLVMTypeOf(call)) == LLVMVoidTypeKind;
    Instruction access =
        start_instruction(lowering, call, stores ? OP_STORE_MATRIX : OP_LOAD_MATRIX);
    if (lowering->loader->error) return;
    WarpstepMatrices matrices = matrices_of(&access);
    WarpstepOperand operand = matrices.options & WARPSTEP_OPERAND_BITS;
    access.b = operand_rows(lowering, call, 1);
    access.c = operand_rows(lowering, call, 2);
    lowering->kernel->syncs_warps = true;
    if (!stores) {
        emit_with_result(lowering, call, access, operand);
        return;
    }
    access.scale = fragment_layout(matrices, operand).words;
    access.d = new_rows(lowering, UNIT_TEMPORARY, access.scale);
    pack_words(lowering, call, 3, access.scale, access.d);
    emit(lowering, access);
}
