// Inline PTX becomes ordinary LLVM IR and calls of sim/include/warpstep/builtins.h.
#ifndef SIM_FRONT_PTX_H
#define SIM_FRONT_PTX_H

#include <llvm-c/Core.h>

// Replaces every inline assembly call, keeping its debug location. PTX that we do not know becomes
// a call of __warpstep_unsupported, so that it is refused only if a kernel can reach it.
void ptx_expand(LLVMModuleRef module);

#endif
