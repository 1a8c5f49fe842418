// Hooks for an optimised loop. Each access remembers a range of addresses in which it needs no
// attention, and calls the real hook only when it leaves that range.
#include "sim/front/plugin/loops.hpp"
#include "sim/runtime/hot_loops.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

using namespace llvm;

namespace warpstep {
namespace {

constexpr const char *MARKER = "warpstep.access"; // (pointer, size, HotAccess)

bool is_own_memory(Value *pointer) {
    return isa<AllocaInst, GlobalVariable>(getUnderlyingObject(pointer, 0));
}

std::vector<CallInst *> markers_in(Function &function) {
    std::vector<CallInst *> markers;
    Function *marker = function.getParent()->getFunction(MARKER);
    for (Instruction &instruction : instructions(function))
        if (auto *call = dyn_cast<CallInst>(&instruction);
            call && call->getCalledOperand() == marker)
            markers.push_back(call);
    return markers;
}

void mark_instruction(Function *marker, Instruction &instruction) {
    IRBuilder<> builder(&instruction);
    auto mark = [&](Value *pointer, Value *size, HotAccess kind) {
        if (!is_own_memory(pointer))
            builder.CreateCall(marker, {pointer, builder.CreateZExt(size, builder.getInt64Ty()),
                                        builder.getInt32(kind)});
    };
    if (Value *pointer = getLoadStorePointerOperand(&instruction)) {
        const uint64_t size =
            marker->getParent()->getDataLayout().getTypeStoreSize(getLoadStoreType(&instruction));
        mark(pointer, builder.getInt64(size), isa<LoadInst>(instruction) ? HOT_LOAD : HOT_STORE);
    }
    if (auto *copy = dyn_cast<MemTransferInst>(&instruction))
        mark(copy->getRawSource(), copy->getLength(), HOT_COPY_FROM);
    if (auto *write = dyn_cast<MemIntrinsic>(&instruction))
        mark(write->getRawDest(), write->getLength(), HOT_STORE);
}

// The range is two variables: its start, and the number of places at which the access may begin.
void expand_marker(CallInst *marker, FunctionCallee hook, std::vector<AllocaInst *> &variables) {
    IRBuilder<> builder(&marker->getFunction()->getEntryBlock().front());
    Type *word = builder.getInt64Ty();
    AllocaInst *range[] = {builder.CreateAlloca(word), builder.CreateAlloca(word)};
    for (AllocaInst *part : range) builder.CreateStore(builder.getInt64(0), part);
    variables.insert(variables.end(), std::begin(range), std::end(range));

    builder.SetInsertPoint(marker);
    Value *offset = builder.CreateSub(builder.CreatePtrToInt(marker->getArgOperand(0), word),
                                      builder.CreateLoad(word, range[0]));
    Value *leaves = builder.CreateICmpUGE(offset, builder.CreateLoad(word, range[1]));
    if (!isa<Constant>(marker->getArgOperand(1))) leaves = builder.getTrue();
    MDNode *rarely = MDBuilder(marker->getContext()).createUnlikelyBranchWeights();
    builder.SetInsertPoint(SplitBlockAndInsertIfThen(leaves, marker, false, rarely));
    builder.SetCurrentDebugLocation(marker->getDebugLoc());
    CallInst *found = builder.CreateCall(hook, SmallVector<Value *>(marker->args()));
    found->addFnAttr(Attribute::NoMerge);
    for (unsigned i = 0; i < 2; i++)
        builder.CreateStore(builder.CreateExtractValue(found, i), range[i]);
    marker->eraseFromParent();
}

} // namespace

void mark_accesses(Module &module) {
    IRBuilder<> builder(module.getContext());
    auto *marker =
        cast<Function>(module
                           .getOrInsertFunction(MARKER, builder.getVoidTy(), builder.getPtrTy(),
                                                builder.getInt64Ty(), builder.getInt32Ty())
                           .getCallee());
    marker->setOnlyAccessesInaccessibleMemory();
    marker->setDoesNotThrow();
    marker->addFnAttr(Attribute::NoMerge);
    marker->addParamAttr(0, Attribute::NoCapture);
    for (Function &function : module)
        for (Instruction &instruction : instructions(function))
            if (!instruction.hasMetadata(LLVMContext::MD_nosanitize))
                mark_instruction(marker, instruction);
}

// Inlining shows that many pointers lead to the caller's variables, which can then be registers.
bool drop_local_markers(Function &function) {
    bool has_changed = false;
    for (CallInst *marker : markers_in(function))
        if (is_own_memory(marker->getArgOperand(0))) {
            marker->eraseFromParent();
            has_changed = true;
        }
    return has_changed;
}

void expand_markers(Module &module) {
    IRBuilder<> builder(module.getContext());
    Type *word = builder.getInt64Ty();
    const FunctionCallee hook =
        module.getOrInsertFunction("__warpstep_hot_access", StructType::get(word, word),
                                   builder.getPtrTy(), word, builder.getInt32Ty());
    for (Function &function : module) {
        std::vector<AllocaInst *> variables;
        for (CallInst *marker : markers_in(function)) expand_marker(marker, hook, variables);
        if (variables.empty()) continue;
        DominatorTree dominators(function);
        PromoteMemToReg(variables, dominators);
    }
}

} // namespace warpstep
