// The program's own compile. Each round of a loop comes to start with:
//
//     if (--nest.countdown < 0 && (fast = __warpstep_hot_loop(&nest, index)))
//         switch (fast(&frame)) { case 0: goto first_exit; ... }
#include "sim/front/plugin/loops.hpp"
#include "sim/runtime/hot_loops.h"

#include <llvm/Bitcode/BitcodeWriter.h>

using namespace llvm;

namespace warpstep {
namespace {

GlobalVariable *add_global(Module &module, Constant *value, bool is_constant) {
    return new GlobalVariable(module, value->getType(), is_constant, GlobalValue::PrivateLinkage,
                              value, "warpstep.loops");
}

// The fields are those of a HotNest.
GlobalVariable *describe_nest(Module &module, const Nest &nest, size_t index,
                              GlobalVariable *bitcode) {
    IRBuilder<> builder(module.getContext());
    const std::vector<Constant *> globals(nest.globals.begin(), nest.globals.end());
    Constant *table =
        ConstantArray::get(ArrayType::get(builder.getPtrTy(), globals.size()), globals);
    Constant *fields[] = {builder.getInt64(ROUNDS_BETWEEN_REQUESTS),
                          bitcode,
                          builder.getInt64(bitcode->getValueType()->getArrayNumElements()),
                          builder.getInt64(index),
                          add_global(module, table, true),
                          builder.getInt64(globals.size()),
                          ConstantPointerNull::get(builder.getPtrTy())};
    return add_global(module, ConstantStruct::getAnon(fields), false);
}

void move_inputs(IRBuilder<> &builder, const HostLoop &loop, Value *frame, bool is_entering) {
    for (unsigned i = 0; i < loop.inputs.size(); i++) {
        if (!is_entering && !loop.is_variable[i]) continue;
        Value *field = builder.CreateStructGEP(loop.frame, frame, i), *input = loop.inputs[i];
        Type *type = loop.frame->getElementType(i);
        if (!loop.is_variable[i])
            builder.CreateStore(input, field);
        else if (is_entering)
            builder.CreateStore(builder.CreateLoad(type, input), field);
        else
            builder.CreateStore(builder.CreateLoad(type, field), input);
    }
}

void add_counter(const HostLoop &loop, GlobalVariable *nest, unsigned index) {
    Function *function = loop.header->getParent();
    LLVMContext &context = function->getContext();
    IRBuilder<> builder(&function->getEntryBlock().front());
    Value *frame = builder.CreateAlloca(loop.frame);
    BasicBlock *round = loop.header->splitBasicBlock(loop.header->begin());
    BasicBlock *ask = BasicBlock::Create(context, "", function);
    BasicBlock *enter = BasicBlock::Create(context, "", function);
    loop.header->getTerminator()->eraseFromParent();

    builder.SetInsertPoint(loop.header);
    builder.SetCurrentDebugLocation(round->getTerminator()->getDebugLoc());
    Value *left =
        builder.CreateSub(builder.CreateLoad(builder.getInt64Ty(), nest), builder.getInt64(1));
    builder.CreateStore(left, nest);
    builder.CreateCondBr(builder.CreateIsNeg(left), ask, round);

    builder.SetInsertPoint(ask);
    const FunctionCallee hot_loop = function->getParent()->getOrInsertFunction(
        "__warpstep_hot_loop", builder.getPtrTy(), builder.getPtrTy(), builder.getInt32Ty());
    Value *fast = builder.CreateCall(hot_loop, {nest, builder.getInt32(index)});
    builder.CreateCondBr(builder.CreateIsNotNull(fast), enter, round);

    builder.SetInsertPoint(enter);
    move_inputs(builder, loop, frame, true);
    FunctionType *type = FunctionType::get(builder.getInt32Ty(), {builder.getPtrTy()}, false);
    Value *exit = builder.CreateCall(type, fast, {frame});
    move_inputs(builder, loop, frame, false);
    SwitchInst *exits = builder.CreateSwitch(exit, round);
    for (unsigned i = 0; i < loop.exits.size(); i++)
        exits->addCase(builder.getInt32(i), loop.exits[i]);

    // None of this is the user's, so it gets no hooks.
    for (BasicBlock *block : {loop.header, ask, enter})
        for (Instruction &instruction : *block) instruction.setNoSanitizeMetadata();
}

} // namespace

void add_counters(Module &module) {
    std::vector<Nest> nests = find_nests(module);
    if (nests.empty()) return;
    std::string bytes;
    raw_string_ostream stream(bytes);
    WriteBitcodeToFile(module, stream);
    GlobalVariable *bitcode =
        add_global(module, ConstantDataArray::getString(module.getContext(), bytes, false), true);
    for (size_t index = 0; index < nests.size(); index++) {
        GlobalVariable *nest = describe_nest(module, nests[index], index, bitcode);
        for (unsigned i = 0; i < nests[index].loops.size(); i++)
            add_counter(nests[index].loops[i], nest, i);
    }
}

} // namespace warpstep
