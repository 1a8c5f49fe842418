// Compiles source text for a test. Both fail the test, with the compiler's message, on an error.
#ifndef TESTS_SUPPORT_PROGRAMS_H
#define TESTS_SUPPORT_PROGRAMS_H

#include "sim/front/compile.h"
#include "tests/support/test.h"

// Kernels alone: the text needs no main(). Free it with module_free. The file is named test.cu.
Module *load_kernels(const char *source, unsigned warp_size);
// A whole program. Free it with program_free.
Program *compile_text(const char *source, unsigned warp_size);

// The kernel with this name as the source gives it; fails the test if there is none.
const Kernel *kernel_named(const Module *module, const char *name);

#endif
