// Inline PTX becomes ordinary LLVM IR and calls of sim/include/warpstep/builtins.h.
#ifndef SIM_FRONT_PTX_H
#define SIM_FRONT_PTX_H

#include <llvm-c/Core.h>

// Points a function's inline assembly calls each at a new function, which must then be inlined. PTX
// that we do not know becomes a call of __warpstep_unsupported, so that it is refused only if a
// kernel can reach it.
void ptx_expand(LLVMValueRef function);

#endif
