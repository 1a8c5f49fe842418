// Finds the loops that can run apart. Such a loop must not call the CUDA runtime, nor meet another
// thread, since what the hooks have to look for is decided once, when it is entered.
#include "sim/front/plugin/loops.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/Regex.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include <map>

using namespace llvm;

namespace warpstep {
namespace {

constexpr size_t MOST_INSTRUCTIONS = 50000; // in a loop and all that it calls

// What some code refers to.
struct Summary {
    bool can_run_apart = true;
    size_t size = 0;
    SetVector<Function *> callees;
    SetVector<GlobalValue *> globals;
};

class Finder {
  public:
    explicit Finder(Module &module) : library(Triple(module.getTargetTriple())) {}
    void search(Function &function);
    std::vector<Nest> take_nests() { return std::move(nests); }

  private:
    std::vector<Nest> nests;
    bool is_harmless(const Function &callee) const;
    void add_instruction(Summary &summary, Instruction &instruction) const;
    bool add_callees(Summary &summary);
    bool add_loop(Nest &nest, const Loop &loop);

    TargetLibraryInfoImpl library;
    // The C++ library, and those parts of the C library that LLVM has no list of.
    Regex harmless{"^(_ZN?K?S[a-z]|_Z[nd][wal]|__cxa_|__assert_fail$|__errno_location$|__ctype_|"
                   "s?rand(om|_r)?$|[sdlm]rand48$|exit$|abort$|clock(_gettime)?$|sincosf?$|"
                   "(erfc?|hypot|[lt]gamma|l?lround|l?lrint|fma|fdim|nextafter)[fl]?$|"
                   "__(mul|div)[sdx]c3$|__isoc[0-9]+_)"};
    Regex harmful{"thread|condition|futex|future|atomic|guard|^llvm\\.(va_|stack|frame|return|eh)"};
    std::map<Function *, Summary> summaries;
};

bool Finder::is_harmless(const Function &callee) const {
    LibFunc known{};
    const StringRef name = callee.getName();
    return (callee.isIntrinsic() || library.getLibFunc(name, known) || harmless.match(name)) &&
           !harmful.match(name);
}

void add_globals(Summary &summary, Value *value) {
    auto *global = dyn_cast<GlobalValue>(value);
    if (global) {
        summary.can_run_apart &= !global->isThreadLocal();
        if (!can_copy(global)) summary.globals.insert(global);
    } else if (auto *constant = dyn_cast<Constant>(value)) {
        summary.can_run_apart &= !isa<BlockAddress>(constant);
        for (Value *part : constant->operand_values()) add_globals(summary, part);
    }
}

void Finder::add_instruction(Summary &summary, Instruction &instruction) const {
    summary.size++;
    summary.can_run_apart &= !instruction.isAtomic() && !instruction.isVolatile();
    // A handler for one type of exception would need that type's own address in its tables.
    if (auto *pad = dyn_cast<LandingPadInst>(&instruction))
        for (Value *clause : pad->operand_values())
            summary.can_run_apart &= isa<ConstantPointerNull>(clause);
    auto *call = dyn_cast<CallBase>(&instruction);
    for (const Use &operand : instruction.operands())
        if (!call || !call->isCallee(&operand)) add_globals(summary, operand);
    if (!call) return;
    Function *callee = call->getCalledFunction();
    if (callee && !callee->isDeclaration())
        summary.callees.insert(callee);
    else
        summary.can_run_apart &= callee && is_harmless(*callee);
}

bool Finder::add_callees(Summary &summary) {
    for (size_t i = 0; i < summary.callees.size() && summary.can_run_apart; i++) {
        auto [place, is_new] = summaries.try_emplace(summary.callees[i]);
        Summary &inner = place->second;
        if (is_new)
            for (BasicBlock &block : *place->first)
                for (Instruction &instruction : block) add_instruction(inner, instruction);
        summary.size += inner.size;
        summary.can_run_apart &= inner.can_run_apart && summary.size <= MOST_INSTRUCTIONS;
        summary.callees.set_union(inner.callees);
        summary.globals.set_union(inner.globals);
    }
    return summary.can_run_apart;
}

// False if the loop and the rest of its function share a value other than through memory.
bool find_borders(HostLoop &loop, Instruction &instruction) {
    for (Value *operand : instruction.operand_values()) {
        auto *source = dyn_cast<Instruction>(operand);
        auto *block = dyn_cast<BasicBlock>(operand);
        if (isa<Argument>(operand) || (source && !loop.blocks.contains(source->getParent())))
            loop.inputs.insert(operand);
        if (block && !loop.blocks.contains(block)) loop.exits.insert(block);
        if (block && (block == loop.header || !loop.blocks.contains(block)) &&
            (isa<PHINode>(block->front()) || block->isEHPad()))
            return false;
    }
    return !isa<AllocaInst>(instruction) && !isa<ReturnInst>(instruction) &&
           all_of(instruction.users(), [&](User *user) {
               return loop.blocks.contains(cast<Instruction>(user)->getParent());
           });
}

void lay_out_frame(HostLoop &loop) {
    std::vector<Type *> fields;
    for (Value *input : loop.inputs) {
        auto *variable = dyn_cast<AllocaInst>(input);
        loop.is_variable.push_back(variable && variable->isStaticAlloca() &&
                                   variable->getAllocatedType()->isSingleValueType() &&
                                   isAllocaPromotable(variable));
        fields.push_back(loop.is_variable.back() ? variable->getAllocatedType() : input->getType());
    }
    loop.frame = StructType::get(loop.header->getContext(), fields);
}

bool Finder::add_loop(Nest &nest, const Loop &loop) {
    HostLoop found;
    found.header = loop.getHeader();
    SmallPtrSet<BasicBlock *, 4> pads;
    for (BasicBlock *block : loop.blocks())
        if (auto *invoke = dyn_cast<InvokeInst>(block->getTerminator()))
            pads.insert(invoke->getUnwindDest());
    for (BasicBlock *block : make_pointer_range(*found.header->getParent()))
        if (loop.contains(block) || pads.contains(block)) found.blocks.insert(block);
    Summary summary;
    bool stores = false; // a loop that changes nothing waits for another thread
    for (BasicBlock *block : found.blocks)
        for (Instruction &instruction : *block) {
            add_instruction(summary, instruction);
            summary.can_run_apart = summary.can_run_apart && find_borders(found, instruction);
            stores |= instruction.mayWriteToMemory();
        }
    if (!stores || !add_callees(summary)) return false;
    lay_out_frame(found);
    nest.loops.push_back(std::move(found));
    nest.callees.set_union(summary.callees);
    nest.globals.set_union(summary.globals);
    return true;
}

void Finder::search(Function &function) {
    const LoopInfo loops{DominatorTree(function)};
    std::map<const Loop *, size_t> nest_of;
    for (const BasicBlock &block : function) {
        if (!loops.isLoopHeader(&block)) continue;
        const Loop *loop = loops.getLoopFor(&block);
        auto outer = nest_of.find(loop->getParentLoop());
        const size_t index = outer == nest_of.end() ? nests.size() : outer->second;
        if (index == nests.size()) nests.emplace_back();
        if (add_loop(nests[index], *loop))
            nest_of[loop] = index;
        else if (nests[index].loops.empty())
            nests.pop_back();
    }
}

} // namespace

bool can_copy(const GlobalValue *global) {
    const auto *variable = dyn_cast<GlobalVariable>(global);
    return variable && variable->isConstant() && variable->hasDefinitiveInitializer() &&
           variable->hasGlobalUnnamedAddr() && !variable->getInitializer()->needsRelocation();
}

std::vector<Nest> find_nests(Module &module) {
    Finder finder(module);
    for (Function &function : module)
        if (function.size() > 1) finder.search(function);
    return finder.take_nests();
}

} // namespace warpstep
