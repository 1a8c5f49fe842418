// Joins the device sides of a program's source files into one LLVM module.
#include "sim/front/load/loader.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/Comdat.h>
#include <llvm-c/Linker.h>

// Without a handler, LLVM prints a link error and exits.
static void note_diagnostic(LLVMDiagnosticInfoRef diagnostic, void *context) {
    Loader *loader = context;
    if (loader->error || LLVMGetDiagInfoSeverity(diagnostic) != LLVMDSError) return;
    char *description = LLVMGetDiagInfoDescription(diagnostic);
    loader->error = format_text("error: %s", description);
    LLVMDisposeMessage(description);
}

// Among several files, clang renames a static __device__ variable when it sees that host code uses
// it. Kernels that it had already compiled are left with a declaration of the old name.
static void follow_renamed_statics(LLVMModuleRef part) {
    FOR_EACH_GLOBAL (global, part) {
        const char *name = name_of(global), *suffix = strstr(name, "__static__");
        char *old_name = suffix ? strndup(name, suffix - name) : NULL;
        LLVMValueRef old = old_name ? LLVMGetNamedGlobal(part, old_name) : NULL;
        if (old && LLVMIsDeclaration(old)) {
            LLVMReplaceAllUsesWith(old, global);
            LLVMDeleteGlobal(old);
        }
        free(old_name);
    }
}

// Two files may each have a `__constant__ float taps[4]`, and the host must find both. Linking
// would drop a static one that only the host uses, so they all become external.
static void add_suffix(LLVMValueRef value, const char *suffix) {
    if (LLVMIsDeclaration(value) || starts_with(name_of(value), "llvm.") ||
        LLVMGetLinkage(value) == LLVMPrivateLinkage)
        return;
    char *name = format_text("%s%s", name_of(value), suffix);
    LLVMSetValueName2(value, name, strlen(name));
    LLVMSetComdat(value, NULL);
    LLVMSetLinkage(value, LLVMWeakAnyLinkage);
    free(name);
}

static void refuse_second_definition(Loader *loader, LLVMValueRef first, LLVMValueRef second) {
    if (loader->error || !first || LLVMIsDeclaration(first) || LLVMIsDeclaration(second) ||
        LLVMGetLinkage(first) != LLVMExternalLinkage ||
        LLVMGetLinkage(second) != LLVMExternalLinkage)
        return;
    Site sites[] = {site_of_definition(loader, first), site_of_definition(loader, second)};
    Place before = loader->module->sites[sites[0]], after = loader->module->sites[sites[1]];
    if (!before.file || !after.file) return; // the linker will say what it can
    char *other = before.file == after.file && before.line == after.line
                      ? format_text(BY_EACH_INCLUDER)
                      : format_text("first at %s:%d", before.file, before.line);
    loader->error = format_text("%s:%d: error: %s is defined twice, %s\n" HELP_ONE_COPY, after.file,
                                after.line, readable_name(loader, name_of(second)), other);
    free(other);
}

static void add_unit(Loader *loader, LLVMModuleRef part, const char *suffix) {
    follow_renamed_statics(part);
    if (*suffix) {
        FOR_EACH_GLOBAL (global, part) add_suffix(global, suffix);
        FOR_EACH_FUNCTION (function, part) add_suffix(function, suffix);
    }
    if (!loader->ir) {
        loader->ir = part;
        return;
    }
    FOR_EACH_GLOBAL (global, part)
        refuse_second_definition(loader, LLVMGetNamedGlobal(loader->ir, name_of(global)), global);
    FOR_EACH_FUNCTION (function, part)
        refuse_second_definition(loader, LLVMGetNamedFunction(loader->ir, name_of(function)),
                                 function);
    LLVMLinkModules2(loader->ir, part);
}

bool is_private_elsewhere(const Loader *loader, const char *name) {
    bool is_found = false;
    for (size_t i = 0; i < loader->options->unit_count && !is_found; i++) {
        char *own_name = format_text("%s%s", name, loader->options->units[i].suffix);
        LLVMValueRef function = LLVMGetNamedFunction(loader->ir, own_name);
        is_found = function && !LLVMIsDeclaration(function);
        free(own_name);
    }
    return is_found;
}

void link_units(Loader *loader) {
    LLVMContextSetDiagnosticHandler(loader->context, note_diagnostic, loader);
    for (size_t i = 0; i < loader->options->unit_count && !loader->error; i++) {
        const DeviceUnit *unit = &loader->options->units[i];
        LLVMMemoryBufferRef buffer =
            LLVMCreateMemoryBufferWithMemoryRange(unit->bitcode, unit->size, "", false);
        LLVMModuleRef part;
        if (!LLVMParseBitcodeInContext2(loader->context, buffer, &part))
            add_unit(loader, part, unit->suffix);
        LLVMDisposeMemoryBuffer(buffer);
    }
    if (!loader->ir) loader->ir = LLVMModuleCreateWithNameInContext("", loader->context);
}
