#include "sim/front/load/loader.h"

#include "sim/vm/memory.h"

#include <llvm-c/Comdat.h>
#include <llvm-c/Support.h>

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
    char *plain = strndup(symbol, strcspn(symbol, "$")); // without its unit's suffix
    char *name = starts_with(plain, "_Z") ? __cxa_demangle(plain, NULL, NULL, NULL) : NULL;
    if (name) name[strcspn(name, "(")] = '\0';
    const char *kept = keep_string(loader, name && *name ? name : plain);
    free(name);
    free(plain);
    return kept;
}

Kernel *kernel_of(Loader *loader, LLVMValueRef function) {
    ptrdiff_t index = hmgeti(loader->kernels, function);
    return index < 0 ? NULL : &loader->module->kernels[index];
}

static Kernel *find_or_add_kernel(Loader *loader, LLVMValueRef function) {
    if (kernel_of(loader, function)) return kernel_of(loader, function);
    Kernel kernel = {.symbol = keep_string(loader, name_of(function))};
    LLVMMetadataRef subprogram = LLVMGetSubprogram(function);
    kernel.name = subprogram
                      ? keep_string(loader, node_text(loader->context, subprogram, SCOPE_NAME))
                      : readable_name(loader, kernel.symbol);
    kernel.declared = site_of_function(loader, subprogram);
    describe_parameters(loader, function, &kernel);
    hmput(loader->kernels, function, NULL);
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
        if (!strcmp(what, "kernel")) find_or_add_kernel(loader, function);
        if (!strcmp(what, "maxntidx"))
            find_or_add_kernel(loader, function)->max_threads =
                (uint32_t)LLVMConstIntGetZExtValue(node_value(loader->context, note, 2));
    }
    free(notes);
}

// `__cluster_dims__` leaves an entry {kernel, "cluster", file, line, sizes} in a list of LLVM's.
static void find_clusters(Loader *loader) {
    LLVMValueRef list = LLVMGetNamedGlobal(loader->ir, "llvm.global.annotations");
    LLVMValueRef entries = list ? LLVMGetInitializer(list) : NULL;
    for (int i = 0; entries && i < LLVMGetNumOperands(entries); i++) {
        LLVMValueRef entry = LLVMGetOperand(entries, i);
        Kernel *kernel = kernel_of(loader, base_pointer(LLVMGetOperand(entry, 0)));
        LLVMValueRef text = LLVMGetInitializer(base_pointer(LLVMGetOperand(entry, 1)));
        LLVMValueRef sizes = base_pointer(LLVMGetOperand(entry, 4));
        size_t length;
        if (!kernel || !LLVMIsAGlobalVariable(sizes) ||
            strcmp(LLVMGetAsString(text, &length), "cluster") != 0)
            continue;
        for (unsigned axis = 0; axis < 3; axis++) {
            LLVMValueRef size = LLVMGetAggregateElement(LLVMGetInitializer(sizes), axis);
            kernel->cluster[axis] =
                size && LLVMIsAConstantInt(size) ? (uint32_t)LLVMConstIntGetZExtValue(size) : 1;
        }
    }
}

// LLVM's passes must find no function but the one that inline.c shows them.
static void hide_functions(LLVMModuleRef ir) {
    static const char *const LISTS[] = {"llvm.used", "llvm.compiler.used",
                                        "__clang_gpu_used_external"};
    for (size_t i = 0; i < COUNT_OF(LISTS); i++) {
        LLVMValueRef list = LLVMGetNamedGlobal(ir, LISTS[i]);
        if (list) LLVMSetInitializer(list, LLVMConstNull(LLVMGlobalGetValueType(list)));
    }
    FOR_EACH_FUNCTION (function, ir) {
        if (LLVMIsDeclaration(function)) continue;
        LLVMSetComdat(function, NULL);
        LLVMSetLinkage(function, LLVMInternalLinkage);
    }
}

// The older form keeps debug information in calls, which the C API can read. Left alone, LLVM would
// convert the whole module to the newer form and back each time that it runs a pass.
// The limits on unrolling, for optimise.c, are close to what nvcc does.
static void choose_llvm_options(void) {
    static bool is_chosen;
    const char *const arguments[] = {"warpstep", "--experimental-debuginfo-iterators=false",
                                     "--unroll-threshold=1200", "--unroll-partial-threshold=200",
                                     "--unroll-max-count=16"};
    if (!is_chosen) LLVMParseCommandLineOptions(COUNT_OF(arguments), arguments, NULL);
    is_chosen = true;
}

Module *module_load(const LoadOptions *options, ModuleLoader **result, char **error) {
    choose_llvm_options();
    Module *module = allocate(1, sizeof *module);
    arrput(module->sites, (Place){0});
    arrput(module->site_kinds, SITE_USERS);
    arrsetcap(module->objects, MAX_STATIC_OBJECTS); // so that they never move
    Loader *loader = *result = allocate(1, sizeof *loader);
    *loader = (Loader){.options = options, .context = LLVMContextCreate(), .module = module};
    link_units(loader);
    if (!loader->error) {
        LLVMSetIsNewDbgInfoFormat(loader->ir, false);
        loader->layout = LLVMGetModuleDataLayout(loader->ir);
        find_kernels(loader);
        find_clusters(loader);
        module->uses_device_runtime =
            LLVMGetNamedFunction(loader->ir, "__cudaPushCallConfiguration") ||
            LLVMGetNamedFunction(loader->ir, "__warpstep_runtime_call");
        hide_functions(loader->ir);
        load_global_variables(loader);
    }
    *error = loader->error;
    if (!loader->error) return module;
    module_loader_free(loader);
    *result = NULL;
    module_free(module);
    return NULL;
}

void module_loader_free(Loader *loader) {
    if (!loader) return;
    for (ptrdiff_t i = 0; i < hmlen(loader->kernels); i++) free(loader->kernels[i].value);
    hmfree(loader->kernels);
    arrfree(loader->variables);
    hmfree(loader->parameters);
    hmfree(loader->addresses);
    hmfree(loader->sites);
    hmfree(loader->files);
    hmfree(loader->types);
    shfree(loader->strings);
    LLVMContextDispose(loader->context);
    free(loader);
}

const char *module_refusal(const Loader *loader, const Kernel *kernel) {
    return loader->kernels[kernel - loader->module->kernels].value;
}

bool module_lower(Loader *loader, const Kernel *kernel, StopCheck stop) {
    ptrdiff_t index = kernel - loader->module->kernels;
    if (module_refusal(loader, kernel)) return false;
    if (kernel->code) return true;
    LLVMValueRef function = loader->kernels[index].key;
    if (!inline_calls(loader, function, stop)) return false;
    lower_kernel(loader, function, &loader->module->kernels[index]);
    loader->kernels[index].value = loader->error;
    loader->error = NULL;
    return !module_refusal(loader, kernel);
}

static bool is_small(LLVMModuleRef ir) {
    enum { MOST_INSTRUCTIONS = 1000 };
    size_t count = 0;
    FOR_EACH_FUNCTION (function, ir)
        FOR_EACH_BLOCK (block, function)
            FOR_EACH_INSTRUCTION (instruction, block)
                if (++count > MOST_INSTRUCTIONS) return false;
    return true;
}

void module_lower_if_small(Loader *loader, StopCheck stop) {
    if (!loader || !is_small(loader->ir)) return;
    const Kernel *kernels = loader->module->kernels;
    for (const Kernel *kernel = kernels; kernel != END_OF(kernels); kernel++)
        module_lower(loader, kernel, stop);
}
