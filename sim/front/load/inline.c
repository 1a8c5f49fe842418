// Has LLVM inline all that a kernel calls, from the innermost call outwards, and tidy each function
// before it is copied into its callers. That takes time in proportion to the result.
//
// LLVM's passes start from a module's external functions and follow their calls. So every function
// here is internal, and the one at hand is made external for a moment.
#include "sim/front/load/loader.h"

#include <llvm-c/Error.h>
#include <llvm-c/Transforms/PassBuilder.h>

// `devirt` goes round again when tidying has made a call through a pointer direct.
static const char PASSES[] = "cgscc(devirt<4>(inline<only-mandatory>,function("
                             "lower-constant-intrinsics,sroa<preserve-cfg>,sccp,dce)))";

// All three count IR instructions.
enum {
    // The passes cannot be interrupted, so they run whenever this much has piled up.
    BATCH_SIZE = 20000,
    // A function that calls another twice, twenty levels deep, would be a million copies. One that
    // would add more than MOST_GROWTH stays a real call, unless it is small: our headers' built-ins
    // must be inlined for their constants.
    MOST_GROWTH = 100000,
    SMALL_FUNCTION = 1000,
};

// Functions go by name, since the passes delete those that nobody calls any more.
typedef struct {
    char *key;
    uint64_t value; // what a call of it adds to the caller
} Size;

typedef struct {
    Loader *loader;
    Size *sizes;        // of every function met so far
    const char **order; // callees before their callers
} Inliner;

static LLVMValueRef defined_callee(LLVMValueRef instruction) {
    LLVMValueRef callee = LLVMIsACallInst(instruction) ? LLVMGetCalledValue(instruction) : NULL;
    while (callee && LLVMIsAGlobalAlias(callee)) callee = LLVMAliasGetAliasee(callee);
    return callee && LLVMIsAFunction(callee) && !LLVMIsDeclaration(callee) ? callee : NULL;
}

static void visit(Inliner *inliner, LLVMValueRef function) {
    if (shgeti(inliner->sizes, name_of(function)) >= 0) return;
    shput(inliner->sizes, name_of(function), 1);
    const char *name = shgetp(inliner->sizes, name_of(function))->key;
    prepare_function(inliner->loader, function);
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INSTRUCTION (instruction, block)
            if (defined_callee(instruction)) visit(inliner, defined_callee(instruction));
    arrput(inliner->order, name);
}

static uint64_t inlined_size(Inliner *inliner, LLVMValueRef function) {
    uint64_t size = 0;
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INSTRUCTION (instruction, block) {
            LLVMValueRef callee = defined_callee(instruction);
            size += callee ? shget(inliner->sizes, name_of(callee)) : 1;
        }
    return size;
}

void run_passes(Loader *loader, LLVMValueRef function, const char *passes) {
    LLVMSetLinkage(function, LLVMExternalLinkage);
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMErrorRef error = LLVMRunPasses(loader->ir, passes, NULL, options);
    LLVMDisposePassBuilderOptions(options);
    LLVMSetLinkage(function, LLVMInternalLinkage);
    if (!error) return;
    char *message = LLVMGetErrorMessage(error);
    refuse_construct(loader, 0, "this version of LLVM (%s)", message);
    LLVMDisposeErrorMessage(message);
}

static void inline_into(Inliner *inliner, LLVMValueRef function) {
    uint64_t size = inlined_size(inliner, function), copies = 0;
    FOR_EACH_USE (use, function) copies++;
    bool stays = kernel_of(inliner->loader, function) || is_address_taken(function);
    if (stays || size > BATCH_SIZE || size * copies > MOST_GROWTH) {
        if (stays || size > SMALL_FUNCTION) run_passes(inliner->loader, function, PASSES);
        size = inlined_size(inliner, function);
    }
    if (copies > 1 && size > SMALL_FUNCTION && size * copies > MOST_GROWTH)
        remove_attribute(function, "alwaysinline");
    else
        shput(inliner->sizes, name_of(function), size);
}

// A function that could not be inlined is lowered as it stands, so its own calls must be inlined
// too. The passes have seen to that, since they follow calls.
bool inline_calls(Loader *loader, LLVMValueRef kernel, StopCheck stop) {
    Inliner inliner = {.loader = loader};
    sh_new_arena(inliner.sizes);
    // Any kernel may be handed a pointer to one of these, and the passes reach those in tables.
    if (!loader->has_inlined_pointed_functions)
        FOR_EACH_FUNCTION (function, loader->ir)
            if (!LLVMIsDeclaration(function) && is_address_taken(function))
                visit(&inliner, function);
    visit(&inliner, kernel);

    bool is_stopped = false;
    for (size_t i = 0; i < arrlenu(inliner.order) && !is_stopped; i++) {
        LLVMValueRef function = LLVMGetNamedFunction(loader->ir, inliner.order[i]);
        if (function) inline_into(&inliner, function);
        is_stopped = stop.must_stop && stop.must_stop(stop.context);
    }
    if (loader->optimises && !is_stopped && inlined_size(&inliner, kernel) < BATCH_SIZE)
        optimise_kernel(loader, kernel);
    loader->has_inlined_pointed_functions |= !is_stopped;
    shfree(inliner.sizes);
    arrfree(inliner.order);
    return !is_stopped;
}
