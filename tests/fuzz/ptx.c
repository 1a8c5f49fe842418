// Fuzzes the PTX translator. Whatever the text, what it leaves must be valid IR with no asm in it.
#include "sim/front/ptx.h"
#include "tests/support/fuzz.h"

#include <llvm-c/Analysis.h>

// { $0: i32, $1: i64, $2: float } = asm($3: i32, $4: pointer, $5: double, $6: constant)
static LLVMValueRef add_asm_call(LLVMModuleRef module, const char *text, size_t size) {
    static const char constraints[] = "=r,=l,=f,r,l,d,n,0,~{memory}";
    LLVMContextRef context = LLVMGetModuleContext(module);
    LLVMTypeRef word = LLVMInt32TypeInContext(context);
    LLVMTypeRef outputs[] = {word, LLVMInt64TypeInContext(context),
                             LLVMFloatTypeInContext(context)};
    LLVMTypeRef inputs[] = {word, LLVMPointerTypeInContext(context, 0),
                            LLVMDoubleTypeInContext(context), word, word};
    LLVMTypeRef type =
        LLVMFunctionType(LLVMStructTypeInContext(context, outputs, COUNT_OF(outputs), false),
                         inputs, COUNT_OF(inputs), false);
    LLVMValueRef function = LLVMAddFunction(module, "caller", type), arguments[COUNT_OF(inputs)];
    LLVMGetParams(function, arguments);
    arguments[3] = LLVMConstInt(word, 4, false);

    LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
    LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlockInContext(context, function, ""));
    LLVMValueRef assembly = LLVMGetInlineAsm(type, text, size, constraints, strlen(constraints),
                                             true, false, LLVMInlineAsmDialectATT, false);
    LLVMValueRef call = LLVMBuildCall2(builder, type, assembly, arguments, COUNT_OF(inputs), "");
    LLVMBuildRet(builder, call);
    LLVMDisposeBuilder(builder);
    return call;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    LLVMContextRef context = LLVMContextCreate();
    LLVMModuleRef module = LLVMModuleCreateWithNameInContext("fuzz", context);
    LLVMValueRef call = add_asm_call(module, (const char *)data, size);
    ptx_expand(LLVMGetBasicBlockParent(LLVMGetInstructionParent(call)));
    if (!LLVMIsAFunction(LLVMGetCalledValue(call))) abort();
    LLVMVerifyModule(module, LLVMAbortProcessAction, NULL);
    LLVMDisposeModule(module);
    LLVMContextDispose(context);
    return 0;
}
