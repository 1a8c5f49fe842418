// The compile of one hot nest: each of its loops becomes a function, and the rest of the module
// goes.
#include "sim/front/plugin/loops.hpp"
#include "sim/runtime/hot_loops.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace warpstep {
namespace {

constexpr uint64_t LARGEST_PRIVATE_OBJECT = 128;

// A small struct or array that only the loop uses, such as a temporary. In a copy of its own, LLVM
// can keep it in registers. Returns its size, or 0.
uint64_t private_size(const HostLoop &loop, Value *input) {
    auto *object = dyn_cast<AllocaInst>(input);
    if (!object || !object->isStaticAlloca()) return 0;
    std::vector<Value *> pointers{object};
    for (size_t i = 0; i < pointers.size(); i++)
        for (User *user : pointers[i]->users()) {
            auto *store = dyn_cast<StoreInst>(user);
            if (!loop.blocks.contains(cast<Instruction>(user)->getParent()) ||
                (store && store->getValueOperand() == pointers[i]))
                return 0;
            if (isa<GetElementPtrInst>(user)) pointers.push_back(user);
        }
    const auto size = object->getAllocationSize(object->getModule()->getDataLayout());
    return size && size->getFixedValue() <= LARGEST_PRIVATE_OBJECT ? size->getFixedValue() : 0;
}

// Returns what stands for the input. `leave` gets the code that hands its value back.
Value *take_input(IRBuilder<> &enter, IRBuilder<> &leave, const HostLoop &loop, unsigned index) {
    Type *type = loop.frame->getElementType(index);
    Value *frame = enter.GetInsertBlock()->getParent()->getArg(0);
    Value *field = enter.CreateStructGEP(loop.frame, frame, index);
    Value *given = enter.CreateLoad(type, field);
    const uint64_t size = private_size(loop, loop.inputs[index]);
    if (!loop.is_variable[index] && !size) return given;
    Instruction *own = enter.Insert(cast<AllocaInst>(loop.inputs[index])->clone());
    if (loop.is_variable[index]) {
        enter.CreateStore(given, own);
        leave.CreateStore(leave.CreateLoad(type, own), field);
    } else {
        enter.CreateMemCpy(own, {}, given, {}, size);
        leave.CreateMemCpy(given, {}, own, {}, size);
    }
    return own;
}

// It is a copy of the whole function, so that it keeps the line numbers, with a new way in and out.
Function *make_function(const HostLoop &loop) {
    Function *whole = loop.header->getParent();
    LLVMContext &context = whole->getContext();
    IRBuilder<> enter(context), leave(context);
    Function *function =
        Function::Create(FunctionType::get(enter.getInt32Ty(), {enter.getPtrTy()}, false),
                         GlobalValue::InternalLinkage, "loop", whole->getParent());
    ValueToValueMapTy copies;
    BasicBlock *stand_ins = BasicBlock::Create(context, "", function);
    enter.SetInsertPoint(stand_ins);
    for (Argument &argument : whole->args())
        copies[&argument] = enter.CreateFreeze(PoisonValue::get(argument.getType()));
    enter.CreateUnreachable();
    SmallVector<ReturnInst *> returns;
    CloneFunctionInto(function, whole, copies, CloneFunctionChangeType::GlobalChanges, returns);
    function->setAttributes({});
    function->setCallingConv(CallingConv::C);

    enter.SetInsertPoint(BasicBlock::Create(context, "", function, stand_ins));
    leave.SetInsertPoint(BasicBlock::Create(context, "", function));
    PHINode *exit = leave.CreatePHI(leave.getInt32Ty(), loop.exits.size());
    for (unsigned i = 0; i < loop.inputs.size(); i++)
        copies[loop.inputs[i]]->replaceAllUsesWith(take_input(enter, leave, loop, i));
    enter.CreateBr(cast<BasicBlock>(copies[loop.header]));
    leave.CreateRet(exit);
    for (unsigned i = 0; i < loop.exits.size(); i++) {
        BasicBlock *way_out = BasicBlock::Create(context, "", function);
        BranchInst::Create(exit->getParent(), way_out);
        exit->addIncoming(leave.getInt32(i), way_out);
        for (BasicBlock *block : loop.blocks)
            cast<BasicBlock>(copies[block])
                ->getTerminator()
                ->replaceSuccessorWith(cast<BasicBlock>(copies[loop.exits[i]]), way_out);
    }
    for (BasicBlock *block : {enter.GetInsertBlock(), leave.GetInsertBlock()})
        for (Instruction &instruction : *block) instruction.setNoSanitizeMetadata();
    removeUnreachableBlocks(*function);
    return function;
}

// The program's variables are not exported, so their addresses come in a table.
void use_table(Module &module, const Nest &nest) {
    IRBuilder<> builder(module.getContext());
    ArrayType *type = ArrayType::get(builder.getPtrTy(), nest.globals.size() + 1);
    auto *table = new GlobalVariable(module, type, false, GlobalValue::ExternalLinkage,
                                     Constant::getNullValue(type), HOT_ADDRESSES_SYMBOL);
    convertUsersOfConstantsToInstructions(
        std::vector<Constant *>(nest.globals.begin(), nest.globals.end()));
    for (unsigned i = 0; i < nest.globals.size(); i++)
        for (Use &use : make_early_inc_range(nest.globals[i]->uses())) {
            auto *user = dyn_cast<Instruction>(use.getUser());
            auto *call = dyn_cast<CallBase>(use.getUser());
            if (!user || (call && call->isCallee(&use))) continue;
            builder.SetInsertPoint(&user->getFunction()->getEntryBlock().front());
            LoadInst *address = builder.CreateLoad(builder.getPtrTy(),
                                                   builder.CreateConstGEP2_32(type, table, 0, i));
            address->setMetadata(LLVMContext::MD_invariant_load,
                                 MDNode::get(module.getContext(), {}));
            address->setNoSanitizeMetadata();
            use.set(address);
        }
}

// A field, element or variable that is declared as a pointer. A union's member is not one.
bool loads_declared_pointer(const Instruction &instruction) {
    const auto *load = dyn_cast<LoadInst>(&instruction);
    if (!load || !load->getType()->isPointerTy()) return false;
    if (const auto *part = dyn_cast<GetElementPtrInst>(load->getPointerOperand()))
        return part->getResultElementType()->isPointerTy();
    const auto *variable = dyn_cast<GlobalVariable>(load->getPointerOperand());
    return variable && variable->getValueType()->isPointerTy();
}

// Bytes and 64-bit integers are left out, since programs copy pointers as those.
bool stores_number(const Instruction &instruction) {
    const auto *store = dyn_cast<StoreInst>(&instruction);
    const Type *type = store ? store->getValueOperand()->getType() : nullptr;
    return type && (type->isFloatingPointTy() || type->isIntegerTy(16) || type->isIntegerTy(32));
}

// Unoptimised IR does not say that `c[i] = 1.5f` leaves the vector's own pointer alone, so a loop
// would load that again in every round. This is the only rule of C++'s on aliasing that LLVM gets.
void tell_pointers_from_numbers(Function &function) {
    MDBuilder builder(function.getContext());
    MDNode *root = builder.createTBAARoot("warpstep");
    for (Instruction &instruction : instructions(function)) {
        const bool is_pointer = loads_declared_pointer(instruction);
        if (!is_pointer && !stores_number(instruction)) continue;
        MDNode *type = builder.createTBAAScalarTypeNode(is_pointer ? "pointer" : "number", root);
        instruction.setMetadata(LLVMContext::MD_tbaa,
                                builder.createTBAAStructTagNode(type, type, 0));
    }
}

void make_optimisable(Function &function) {
    tell_pointers_from_numbers(function);
    for (const Attribute::AttrKind kind :
         {Attribute::OptimizeNone, Attribute::NoInline, Attribute::MustProgress,
          Attribute::SanitizeThread, Attribute::SanitizeAddress})
        function.removeFnAttr(kind);
    for (const char *name : {"target-cpu", "target-features", "tune-cpu"})
        function.removeFnAttr(name);
    function.addFnAttr("frame-pointer", "all");
    function.setUWTableKind(UWTableKind::Async);
    function.setLinkage(GlobalValue::InternalLinkage);
    // A program that overflows an int or never ends goes on doing what it did unoptimised.
    for (Instruction &instruction : instructions(function)) {
        instruction.setMetadata(LLVMContext::MD_loop, nullptr);
        if (instruction.getOpcode() == Instruction::Shl) instruction.dropPoisonGeneratingFlags();
    }
}

// What nothing refers to any longer, LLVM's own passes remove.
void drop_the_rest(Module &module, const SetVector<Function *> &kept) {
    for (GlobalVariable &variable : make_early_inc_range(module.globals())) {
        variable.setComdat(nullptr);
        if (variable.getName().starts_with("llvm."))
            variable.eraseFromParent();
        else if (variable.hasInitializer())
            variable.setLinkage(GlobalValue::InternalLinkage);
    }
    for (GlobalAlias &alias : make_early_inc_range(module.aliases())) {
        alias.replaceAllUsesWith(alias.getAliasee());
        alias.eraseFromParent();
    }
    for (Function &function : module) {
        function.setComdat(nullptr);
        if (kept.contains(&function)) {
            make_optimisable(function);
        } else {
            function.deleteBody();
            function.setVisibility(GlobalValue::DefaultVisibility);
            function.setDSOLocal(false);
        }
    }
    module.setModuleInlineAsm("");
    module.setModuleFlag(Module::Max, "PIE Level", 0U);
}

} // namespace

void extract_nest(Module &module, unsigned index) {
    const Nest nest = find_nests(module).at(index);
    SetVector<Function *> kept = nest.callees;
    std::vector<Constant *> loops;
    for (const HostLoop &loop : nest.loops) {
        kept.insert(make_function(loop));
        loops.push_back(kept.back());
    }
    drop_the_rest(module, kept);
    use_table(module, nest);
    ArrayType *type = ArrayType::get(loops.front()->getType(), loops.size());
    module.insertGlobalVariable(new GlobalVariable(type, true, GlobalValue::ExternalLinkage,
                                                   ConstantArray::get(type, loops),
                                                   HOT_LOOPS_SYMBOL));
}

} // namespace warpstep
