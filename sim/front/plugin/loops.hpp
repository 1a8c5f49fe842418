// A plug-in for clang that lets the host's hot loops be optimised while the program runs.
//
// Host code is compiled without optimisation and with a hook at every access, which is quick to
// compile and keeps every finding exact. Each loop also counts its rounds. When one gets hot, the
// simulator has clang compile that loop alone, optimised, and the program jumps into the result
// between two rounds. That is easy, because unoptimised code keeps all of its variables in memory.
//
// The plug-in thus sees the same IR twice: to add the counters (counters.cpp), and later to cut
// a loop out (extract.cpp). It is C++ because LLVM's C interface knows nothing of loops.
#pragma once

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include <vector>

namespace warpstep {

// A loop that can run apart from its function.
struct HostLoop {
    llvm::BasicBlock *header = nullptr;
    llvm::SetVector<llvm::BasicBlock *> blocks; // with the landing pads of its calls
    llvm::SetVector<llvm::BasicBlock *> exits;  // the optimised loop returns an index into these
    llvm::SetVector<llvm::Value *> inputs;      // what it uses of the function's values
    // The inputs travel in this struct. A plain variable has its value there, both ways.
    llvm::StructType *frame = nullptr;
    std::vector<bool> is_variable;
};

// An outermost such loop, and then those inside it. They are compiled together.
struct Nest {
    std::vector<HostLoop> loops;
    llvm::SetVector<llvm::Function *> callees;    // direct and indirect, that the module defines
    llvm::SetVector<llvm::GlobalValue *> globals; // whose addresses the program must supply
};

// In an order that depends on the IR alone.
std::vector<Nest> find_nests(llvm::Module &module);
// A constant whose address does not matter, so that the optimised code can have its own.
bool can_copy(const llvm::GlobalValue *global);

void add_counters(llvm::Module &module);
// Leaves only what one nest needs. See sim/runtime/hot_loops.h for what it exports.
void extract_nest(llvm::Module &module, unsigned index);

// watch.cpp: where there is memory that the device shares or that holds undefined bytes, the
// optimised loop must still notice. A marker stands for each access while LLVM does its work.
void mark_accesses(llvm::Module &module);
bool drop_local_markers(llvm::Function &function);
void expand_markers(llvm::Module &module);

} // namespace warpstep
