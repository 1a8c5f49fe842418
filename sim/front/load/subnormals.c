// With -ftz=true, which --use_fast_math implies, a GPU's arithmetic on floats takes a subnormal
// number for zero and never gives one. Here a mark goes round each operand and result.
#include "sim/front/load/loader.h"

static bool flushes_subnormals(LLVMValueRef function) {
    static const char MODE[] = "denormal-fp-math-f32";
    return LLVMGetStringAttributeAtIndex(function, (LLVMAttributeIndex)LLVMAttributeFunctionIndex,
                                         MODE, strlen(MODE)) != NULL;
}

static bool is_float(LLVMValueRef value) {
    return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMFloatTypeKind;
}

static bool is_arithmetic(LLVMValueRef instruction) {
    if (!LLVMIsACallInst(instruction))
        return LLVMIsABinaryOperator(instruction) || LLVMIsAFCmpInst(instruction) ||
               LLVMIsAFPExtInst(instruction) || LLVMIsAFPTruncInst(instruction);
    // The math library is only declared. Our marks and built-ins pass values on as they are.
    const char *name = called_name(instruction);
    return *name && LLVMIsDeclaration(LLVMGetCalledValue(instruction)) &&
           !starts_with(name, "__warpstep") && !starts_with(name, "llvm.copysign");
}

static void flush_around(Loader *loader, LLVMBuilderRef builder, LLVMValueRef instruction) {
    LLVMPositionBuilderBefore(builder, instruction);
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
        LLVMValueRef operand = LLVMGetOperand(instruction, i);
        if (is_float(operand) && !starts_with(called_name(operand), MARK_FLUSH))
            LLVMSetOperand(
                instruction, i,
                build_mark(loader, builder, MARK_FLUSH, LLVMTypeOf(operand), operand, NULL));
    }
    if (!is_float(instruction)) return;
    LLVMPositionBuilderBefore(builder, LLVMGetNextInstruction(instruction));
    LLVMSetCurrentDebugLocation2(builder, LLVMInstructionGetDebugLoc(instruction));
    LLVMValueRef flushed =
        build_mark(loader, builder, MARK_FLUSH, LLVMTypeOf(instruction), instruction, NULL);
    LLVMReplaceAllUsesWith(instruction, flushed);
    LLVMSetOperand(flushed, 0, instruction);
}

void flush_subnormals(Loader *loader, LLVMValueRef function) {
    if (!flushes_subnormals(function)) return;
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(loader->context);
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INSTRUCTION (instruction, block)
            if (is_arithmetic(instruction)) flush_around(loader, builder, instruction);
    LLVMDisposeBuilder(builder);
}
