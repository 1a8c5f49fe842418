// The estimate of a kernel's time follows what a GPU's compiler would make of it. For that the
// program is loaded a second time, with nothing hidden from LLVM, and these passes run on each
// kernel.
#include "sim/front/load/loader.h"

#include "sim/vm/library.h"

#include <llvm-c/Support.h>

// Those of -O2 that matter on a GPU, without any that would make vectors or widen loop counters.
#define CLEAN "instcombine<no-verify-fixpoint>,simplifycfg"
static const char FOLDING_PASSES[] =
    "cgscc(function(sroa,early-cse,simplifycfg,loop(loop-rotate,loop-unroll-full),sroa,early-cse))";
static const char PASSES[] =
    "cgscc(function(early-cse<memssa>," CLEAN ",reassociate,"
    "loop-mssa(loop-instsimplify,loop-simplifycfg,loop-rotate,licm,simple-loop-unswitch)," CLEAN ","
    "loop(loop-unroll-full),sroa," CLEAN ",gvn,sccp,dse,adce,loop-mssa(licm),"
    "loop-unroll<O3;partial;runtime;no-peeling>,sroa," CLEAN ",early-cse<memssa>,loop-mssa(licm),"
    "infer-address-spaces,infer-alignment,dce))";

enum { SHARED_ADDRESS_SPACE = 3, SHARED_ALIGNMENT = 16 };

static bool depends_only_on_arguments(const char *name) {
    return !strcmp(name, "__warpstep_special") || starts_with(name, MARK_ARGUMENT) ||
           (!starts_with(name, "llvm.") && library_find(name) >= 0);
}

static void declare_pure(LLVMValueRef function) {
    remove_attribute(function, "convergent");
    // With the value 0, `memory` says that it uses none.
    static const char *const ATTRIBUTES[] = {"memory", "nounwind", "willreturn", "speculatable"};
    for (size_t i = 0; i < COUNT_OF(ATTRIBUTES); i++) add_attribute(function, ATTRIBUTES[i]);
}

void prepare_to_optimise(LLVMValueRef function) {
    FOR_EACH_BLOCK (block, function)
        for (LLVMValueRef each = LLVMGetFirstInstruction(block), next; each; each = next) {
            next = LLVMGetNextInstruction(each);
            const char *name = called_name(each);
            if (starts_with(name, "llvm.dbg."))
                LLVMInstructionEraseFromParent(each);
            else if (*name && LLVMIsDeclaration(LLVMGetCalledValue(each)) &&
                     depends_only_on_arguments(name))
                declare_pure(LLVMGetCalledValue(each));
        }
}

// LLVM can prove that a counter which doubles is a power of two, and divide by it with a shift.
// nvcc really divides, which is why the first kernel of every lecture on reductions is so slow.
static void hide_divisors(Loader *loader, LLVMValueRef kernel) {
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(loader->context);
    LLVMTypeRef word = LLVMInt32TypeInContext(loader->context);
    FOR_EACH_BLOCK (block, kernel)
        FOR_EACH_INSTRUCTION (each, block) {
            LLVMOpcode opcode = opcode_of(each);
            if (opcode < LLVMUDiv || opcode > LLVMSRem || LLVMTypeOf(each) != word ||
                LLVMIsAConstant(LLVMGetOperand(each, 1)))
                continue;
            LLVMPositionBuilderBefore(builder, each);
            LLVMValueRef hidden =
                build_mark(loader, builder, MARK_DEFINE, word, LLVMGetOperand(each, 1), NULL);
            declare_pure(LLVMGetCalledValue(hidden));
            LLVMSetOperand(each, 1, hidden);
        }
    LLVMDisposeBuilder(builder);
}

// LLVM widens an index with zeros once it knows that it is not negative. Lowering would take that
// for an unsigned index, which may wrap, and whose constant part therefore cannot become an offset.
static void restore_signed_indices(Loader *loader, LLVMValueRef kernel) {
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(loader->context);
    FOR_EACH_BLOCK (block, kernel)
        FOR_EACH_INSTRUCTION (each, block) {
            if (opcode_of(each) != LLVMZExt || !LLVMGetNNeg(each)) continue;
            LLVMPositionBuilderBefore(builder, each);
            LLVMReplaceAllUsesWith(
                each, LLVMBuildSExt(builder, LLVMGetOperand(each, 0), LLVMTypeOf(each), ""));
        }
    LLVMDisposeBuilder(builder);
}

void optimise_kernel(Loader *loader, LLVMValueRef kernel) {
    run_passes(loader, kernel, FOLDING_PASSES);
    hide_divisors(loader, kernel);
    run_passes(loader, kernel, PASSES);
    restore_signed_indices(loader, kernel);
}

bool module_restricts(const Loader *loader, const Kernel *kernel, unsigned parameter) {
    LLVMValueRef function = loader->kernels[kernel - loader->module->kernels].key;
    unsigned kind = LLVMGetEnumAttributeKindForName("noalias", strlen("noalias"));
    return LLVMGetEnumAttributeAtIndex(function, parameter + 1, kind) &&
           kernel->parameters[parameter].size == sizeof(uint64_t);
}

void module_optimise(Loader *loader) {
    LLVMModuleRef ir = loader->ir;
    loader->optimises = true;
    // With no target to ask, LLVM must be told that a plain pointer may lead to shared memory.
    const char *const arguments[] = {"warpstep", "--assume-default-is-flat-addrspace"};
    LLVMParseCommandLineOptions(COUNT_OF(arguments), arguments, NULL);
    // The assembler decides where shared arrays lie, so it knows which elements it can merge.
    for (LLVMValueRef global = LLVMGetFirstGlobal(ir); global; global = LLVMGetNextGlobal(global))
        if (LLVMGetPointerAddressSpace(LLVMTypeOf(global)) == SHARED_ADDRESS_SPACE)
            LLVMSetAlignment(global, LARGER(LLVMGetAlignment(global), SHARED_ALIGNMENT));
}
