#include "sim/front/load/loader.h"

#include "sim/front/ptx.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/Linker.h>

// From the C++ runtime, which LLVM brings with it.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
char *__cxa_demangle(const char *symbol, char *buffer, size_t *length, int *status);

void refuse_construct(Loader *loader, Site site, const char *format, ...) {
    if (loader->error) return;
    va_list arguments;
    va_start(arguments, format);
    char *what = format_text_list(format, arguments);
    va_end(arguments);
    Place place = loader->module->sites[site];
    loader->error = place.file ? format_text("%s:%d:%d: error: %s is not supported", place.file,
                                             place.line, LARGER(place.column, 1), what)
                               : format_text("error: %s is not supported", what);
    free(what);
}

uint32_t string_number(Loader *loader, const char *text) {
    ptrdiff_t found = shgeti(loader->strings, text);
    if (found >= 0) return (uint32_t)loader->strings[found].value;
    char *copy = duplicate(text, strlen(text) + 1);
    uint32_t number = (uint32_t)arrlen(loader->module->strings);
    arrput(loader->module->strings, copy);
    shput(loader->strings, copy, number);
    return number;
}

const char *keep_string(Loader *loader, const char *text) {
    uint32_t number = string_number(loader, text);
    return loader->module->strings[number];
}

const char *readable_name(Loader *loader, const char *symbol) {
    char *name = starts_with(symbol, "_Z") ? __cxa_demangle(symbol, NULL, NULL, NULL) : NULL;
    if (!name) return keep_string(loader, symbol);
    name[strcspn(name, "(")] = '\0';
    const char *kept = keep_string(loader, *name ? name : symbol);
    free(name);
    return kept;
}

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
    for (LLVMValueRef global = LLVMGetFirstGlobal(part); global;
         global = LLVMGetNextGlobal(global)) {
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

static void add_bitcode(Loader *loader, const char *path) {
    LLVMMemoryBufferRef buffer;
    char *message;
    if (LLVMCreateMemoryBufferWithContentsOfFile(path, &buffer, &message)) {
        loader->error = format_text("error: cannot read %s: %s", path, message);
        LLVMDisposeMessage(message);
        return;
    }
    LLVMModuleRef part;
    if (!LLVMParseBitcodeInContext2(loader->context, buffer, &part)) {
        follow_renamed_statics(part);
        if (loader->ir)
            LLVMLinkModules2(loader->ir, part);
        else
            loader->ir = part;
    }
    LLVMDisposeMemoryBuffer(buffer);
}

static Kernel *kernel_of(Loader *loader, LLVMValueRef function) {
    for (ptrdiff_t i = 0; i < arrlen(loader->kernel_functions); i++)
        if (loader->kernel_functions[i] == function) return &loader->module->kernels[i];
    Kernel kernel = {.symbol = keep_string(loader, name_of(function))};
    LLVMMetadataRef subprogram = LLVMGetSubprogram(function);
    kernel.name = subprogram
                      ? keep_string(loader, node_text(loader->context, subprogram, SCOPE_NAME))
                      : readable_name(loader, kernel.symbol);
    kernel.declared = site_of_function(loader, subprogram);
    describe_parameters(loader, function, &kernel);
    arrput(loader->kernel_functions, function);
    arrput(loader->module->kernels, kernel);
    return &arrlast(loader->module->kernels);
}

// clang lists kernels, and their launch bounds, as notes of the form {function, "what", number}.
static void find_kernels(Loader *loader) {
    unsigned count = LLVMGetNamedMetadataNumOperands(loader->ir, "nvvm.annotations");
    LLVMValueRef *notes = allocate(count, sizeof *notes);
    LLVMGetNamedMetadataOperands(loader->ir, "nvvm.annotations", notes);
    for (unsigned i = 0; i < count; i++) {
        LLVMMetadataRef note = LLVMValueAsMetadata(notes[i]);
        LLVMValueRef function = node_value(loader->context, note, 0);
        if (!function || !LLVMIsAFunction(function) || LLVMIsDeclaration(function)) continue;
        const char *what = node_text(loader->context, note, 1);
        if (!strcmp(what, "kernel")) kernel_of(loader, function);
        if (!strcmp(what, "maxntidx"))
            kernel_of(loader, function)->max_threads =
                (uint32_t)LLVMConstIntGetZExtValue(node_value(loader->context, note, 2));
    }
    free(notes);
}

static void translate(Loader *loader) {
    // The older form keeps debug information in calls, which the C API can read.
    LLVMSetIsNewDbgInfoFormat(loader->ir, false);
    loader->layout = LLVMGetModuleDataLayout(loader->ir);
    ptx_expand(loader->ir);
    find_kernels(loader);
    prepare_module(loader);
    load_global_variables(loader);
    for (ptrdiff_t i = 0; i < arrlen(loader->kernel_functions) && !loader->error; i++)
        lower_kernel(loader, loader->kernel_functions[i], &loader->module->kernels[i]);
    place_shared_objects(loader->module);
}

Module *module_load(const LoadOptions *options, char **error) {
    Loader loader = {.options = options, .context = LLVMContextCreate()};
    loader.module = allocate(1, sizeof(Module));
    arrput(loader.module->sites, (Place){0});
    LLVMContextSetDiagnosticHandler(loader.context, note_diagnostic, &loader);
    for (size_t i = 0; i < options->file_count && !loader.error; i++)
        add_bitcode(&loader, options->bitcode_files[i]);
    if (loader.ir && !loader.error) translate(&loader);

    arrfree(loader.kernel_functions);
    arrfree(loader.variables);
    hmfree(loader.addresses);
    hmfree(loader.sites);
    hmfree(loader.types);
    shfree(loader.strings);
    LLVMContextDispose(loader.context);
    *error = loader.error;
    if (!loader.error) return loader.module;
    module_free(loader.module);
    return NULL;
}
