// Where the plug-in joins clang's passes. With no option it adds the counters.
#include "sim/front/plugin/loops.hpp"

#include <llvm/Passes/PassBuilder.h>
#include <llvm/Passes/PassPlugin.h>
#include <llvm/Support/CommandLine.h>

using namespace llvm;
using namespace warpstep;

namespace {

// NOLINTBEGIN(cert-err58-cpp): this is how LLVM takes options.
cl::opt<int> chosen_nest("warpstep-nest", cl::desc("compile only this nest"), cl::init(-1));
cl::opt<bool> is_watched("warpstep-watched", cl::desc("keep its hooks"));
// NOLINTEND(cert-err58-cpp)

// A pass that calls a function, which returns whether it changed anything.
template <class Unit> struct Step : PassInfoMixin<Step<Unit>> {
    explicit Step(bool (*function)(Unit &)) : change(function) {}
    PreservedAnalyses run(Unit &unit, AnalysisManager<Unit> & /*analyses*/) {
        return change(unit) ? PreservedAnalyses::none() : PreservedAnalyses::all();
    }
    static bool isRequired() { return true; }

  private:
    bool (*change)(Unit &);
};

bool begin_module(Module &module) {
    if (chosen_nest < 0)
        add_counters(module);
    else
        extract_nest(module, chosen_nest);
    if (is_watched) mark_accesses(module);
    return true;
}

bool end_module(Module &module) {
    expand_markers(module);
    return true;
}

void add_passes(PassBuilder &builder) {
    builder.registerPipelineStartEPCallback(
        [](ModulePassManager &passes, OptimizationLevel) { passes.addPass(Step(begin_module)); });
    if (!is_watched) return;
    builder.registerPeepholeEPCallback([](FunctionPassManager &passes, OptimizationLevel) {
        passes.addPass(Step(drop_local_markers));
    });
    builder.registerOptimizerLastEPCallback(
        [](ModulePassManager &passes, OptimizationLevel) { passes.addPass(Step(end_module)); });
}

} // namespace

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
    return {LLVM_PLUGIN_API_VERSION, "warpstep", "1", add_passes};
}
