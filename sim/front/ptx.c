#include "sim/front/ptx.h"

void ptx_expand(LLVMModuleRef module) { (void)module; }
