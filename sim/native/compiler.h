// Has clang compile a kernel's generated code, in the background, and loads the result.
#ifndef SIM_NATIVE_COMPILER_H
#define SIM_NATIVE_COMPILER_H

#include "sim/front/compile/cache.h"
#include "sim/native/interface.h"

typedef struct Compilation Compilation;

// For this launch's kernel and shape of block. The cache must outlive the result.
Compilation *compilation_start(const Launch *launch, Cache *cache);
// Waits for it. NULL if the kernel must be interpreted.
const NativeCode *compilation_result(Compilation *compilation, const Machine *machine);
void compilation_free(Compilation *compilation);

#endif
