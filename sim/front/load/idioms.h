// The race checker needs to know what some accesses are for: see Idiom in sim/bytecode.h.
#ifndef SIM_FRONT_LOAD_IDIOMS_H
#define SIM_FRONT_LOAD_IDIOMS_H

#include "sim/front/load/lowering.h"

// Returns the Idiom bits of the function's instructions, as a map that the caller frees. It also
// fills in the kernel's `updates` and `specials_read`. The waiting loops must be known.
NumberMap *find_idioms(Lowering *lowering);
// Puts an instruction's bits on the reads among its drafts, which start at `first_draft`.
void mark_idioms(Lowering *lowering, NumberMap *idioms, LLVMValueRef instruction,
                 size_t first_draft);

#endif
