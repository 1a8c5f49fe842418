#include "sim/vm/compute.h"

VECTORISED static void compute_chunk(uint32_t *registers, const Instruction *instruction,
                                     const uint32_t *selected, size_t size) {
    switch (instruction->opcode) {
#define X(name, Result, A, ...)                                                                    \
    case OP_##name:                                                                                \
        if (IS_WIDE(Result, A)) compute_##name(registers, instruction, selected, size, CHUNK);     \
        break;
        ARITHMETIC_OPCODES(X)
#undef X
    default: break;
    }
}

void compute_wide(const Executor *executor, const Instruction *instruction) {
    const Warp *warp = executor->warp;
    for (size_t base = 0; base < warp->size; base += CHUNK)
        compute_chunk(warp->registers + base, instruction, executor->selected + base, warp->size);
}
