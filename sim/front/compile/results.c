// Whether host code looks at the result of a call, as its IR tells.
#include "sim/files.h"
#include "sim/front/compile.h"
#include "sim/front/load/ir.h"

#include <llvm-c/BitReader.h>

static bool is_call_at(LLVMValueRef instruction, Place place) {
    if (!LLVMIsACallInst(instruction) && !LLVMIsAInvokeInst(instruction)) return false;
    if ((int)LLVMGetDebugLocLine(instruction) != place.line) return false;
    if (place.column && (int)LLVMGetDebugLocColumn(instruction) != place.column) return false;
    unsigned length = 0;
    const char *file = LLVMGetDebugLocFilename(instruction, &length);
    char *path = format_text("%.*s", (int)length, file);
    bool same = !strcmp(path_name(path), path_name(place.file));
    free(path);
    return same && LLVMGetTypeKind(LLVMTypeOf(instruction)) == LLVMIntegerTypeKind;
}

// A macro puts all of its calls at one place, such as CHECK(cudaMalloc(...)) and the fprintf in it.
static bool calls_api(LLVMValueRef call) {
    const char *name = name_of(LLVMGetCalledValue(call));
    return strstr(name, "cuda") || strstr(name, "hip") || strstr(name, "cublas") ||
           strstr(name, "curand");
}

// `cudaError_t status = cudaMalloc(...);` looks at the result only if it goes on to read `status`.
static bool is_used(LLVMValueRef value) {
    FOR_EACH_USE (use, value) {
        LLVMValueRef user = LLVMGetUser(use);
        if (!LLVMIsAStoreInst(user)) return true;
        LLVMValueRef variable = LLVMGetOperand(user, 1);
        if (LLVMIsAAllocaInst(value) ? variable != value
                                     : !LLVMIsAAllocaInst(variable) || is_used(variable))
            return true;
    }
    return false;
}

static void count_calls(LLVMModuleRef module, Place place, unsigned *calls, unsigned *used) {
    FOR_EACH_FUNCTION (function, module)
        FOR_EACH_BLOCK (block, function)
            FOR_EACH_INSTRUCTION (call, block) {
                if (!is_call_at(call, place) || !calls_api(call)) continue;
                ++*calls;
                *used += is_used(call);
            }
}

bool program_ignores_result(const Program *program, Place call) {
    unsigned calls = 0, used = 0;
    LLVMContextRef context = LLVMContextCreate();
    for (size_t i = 0; call.file && i < arrlenu(program->packages); i++) {
        const Package *package = &program->packages[i];
        if (!package->host_size) continue;
        LLVMMemoryBufferRef bitcode = LLVMCreateMemoryBufferWithMemoryRange(
            package->host_bitcode, package->host_size, "", false);
        LLVMModuleRef module = NULL;
        if (!LLVMParseBitcodeInContext2(context, bitcode, &module)) {
            count_calls(module, call, &calls, &used);
            LLVMDisposeModule(module);
        }
        LLVMDisposeMemoryBuffer(bitcode);
    }
    LLVMContextDispose(context);
    return calls && !used;
}
