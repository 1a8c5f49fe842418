#include "sim/front/compile/host.h"

#include "sim/files.h"
#include "sim/front/compile.h"
#include "sim/front/load/ir.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/Object.h>

typedef struct {
    LLVMMemoryBufferRef bytes;
    LLVMBinaryRef binary; // NULL if the file cannot be read
} ObjectFile;

static ObjectFile object_open(const char *path) {
    ObjectFile object = {0};
    char *message = NULL;
    if (!LLVMCreateMemoryBufferWithContentsOfFile(path, &object.bytes, &message))
        object.binary = LLVMCreateBinary(object.bytes, NULL, &message);
    LLVMDisposeMessage(message);
    return object;
}

static void object_close(ObjectFile object) {
    if (object.binary) LLVMDisposeBinary(object.binary);
    if (object.bytes) LLVMDisposeMemoryBuffer(object.bytes);
}

// gcc starts in a millisecond, and clang in tens of them.
const char LINKER_COMMAND[] = "gcc";

void host_link(Job *job, char **objects, const char *library) {
    static const char *const FLAGS[] = {LINKER_COMMAND, "-pie", "-pthread",
                                        "-fno-use-linker-plugin", "-Wl,--build-id=none"};
    job_add_all(job, FLAGS, COUNT_OF(FLAGS));
    // An object's path names its cache entry, and so stands for its contents.
    job_add_all(job, (const char *const *)objects, arrlenu(objects));
    job_add(job, "-Wl,--whole-archive");
    job_add(job, "%s", library);
    job_add(job, "-Wl,--no-whole-archive");
    arrput(job->inputs, format_text("%s", library));
}

bool host_link_complete(Job *job, char **objects) {
    bool has_main = false, needs_cxx = false;
    for (size_t i = 0; i < arrlenu(objects); i++) {
        ObjectFile object = object_open(objects[i]);
        LLVMSymbolIteratorRef symbol =
            object.binary ? LLVMObjectFileCopySymbolIterator(object.binary) : NULL;
        for (; symbol && !LLVMObjectFileIsSymbolIteratorAtEnd(object.binary, symbol);
             LLVMMoveToNextSymbol(symbol)) {
            const char *name = LLVMGetSymbolName(symbol);
            bool defined = LLVMGetSymbolSize(symbol) > 0;
            has_main |= defined && !strcmp(name, "main");
            needs_cxx |= !defined && (starts_with(name, "_Z") || starts_with(name, "__cxa") ||
                                      starts_with(name, "__gxx") || starts_with(name, "__dyn") ||
                                      starts_with(name, "__once"));
            // Each of several files registers its kernels through a name of its own.
            if (starts_with(name, "__cudaRegisterLinkedBinary"))
                job_add_unrecorded(job, "-Wl,--defsym=%s=__cudaRegisterLinkedBinary", name);
        }
        if (symbol) LLVMDisposeSymbolIterator(symbol);
        object_close(object);
    }
    // Reading the C++ library's symbols takes longer than all the rest of the link.
    if (needs_cxx) job_add_unrecorded(job, "-lstdc++");
    job_add_unrecorded(job, "-lm");
    return has_main;
}

static LLVMModuleRef embedded_ir(ObjectFile object, LLVMContextRef context) {
    LLVMModuleRef module = NULL;
    LLVMSectionIteratorRef section = LLVMObjectFileCopySectionIterator(object.binary);
    for (; section && !LLVMObjectFileIsSectionIteratorAtEnd(object.binary, section);
         LLVMMoveToNextSection(section)) {
        const char *name = LLVMGetSectionName(section);
        if (!name || strcmp(name, ".llvmbc") != 0) continue;
        LLVMMemoryBufferRef bitcode = LLVMCreateMemoryBufferWithMemoryRange(
            LLVMGetSectionContents(section), LLVMGetSectionSize(section), name, false);
        LLVMParseBitcodeInContext2(context, bitcode, &module);
        LLVMDisposeMemoryBuffer(bitcode);
        break;
    }
    if (section) LLVMDisposeSectionIterator(section);
    return module;
}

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
    return strstr(name, "cuda") || strstr(name, "hip");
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
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
         function = LLVMGetNextFunction(function))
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
    for (size_t i = 0; call.file && i < arrlenu(program->host_objects); i++) {
        ObjectFile object = object_open(program->host_objects[i]);
        LLVMModuleRef module = object.binary ? embedded_ir(object, context) : NULL;
        if (module) count_calls(module, call, &calls, &used);
        if (module) LLVMDisposeModule(module);
        object_close(object);
    }
    LLVMContextDispose(context);
    return calls && !used;
}
