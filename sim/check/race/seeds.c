#include "sim/check/race/checker.h"

enum { LOOK_BACK = 400 }; // instructions

// Follows the expected value of the compare-exchange at `pc` back to the loads that it may be.
static void mark_seeds(const Kernel *kernel, uint32_t pc, bool *seeds) {
    bool *wanted = allocate(kernel->row_count + 1, sizeof *wanted);
    wanted[kernel->code[pc].d] = true;
    for (uint32_t end = pc - SMALLER(pc, LOOK_BACK); pc-- > end;) {
        const Instruction *instruction = &kernel->code[pc];
        Opcode opcode = instruction->opcode;
        bool copies = opcode == OP_MOVE || opcode == OP_MOVE_64 || opcode == OP_WIDEN_U ||
                      opcode == OP_WIDEN_S;
        if (copies && wanted[instruction->result]) wanted[instruction->a] = true;
        if (opcode == OP_LOAD && wanted[instruction->result]) seeds[pc] = true;
    }
    free(wanted);
}

bool *find_seeds(const Kernel *kernel) {
    bool *seeds = NULL;
    for (uint32_t pc = 0; pc < arrlenu(kernel->code); pc++) {
        const Instruction *instruction = &kernel->code[pc];
        if (instruction->opcode != OP_ATOMIC ||
            instruction->variant != WARPSTEP_ATOMIC_COMPARE_EXCHANGE)
            continue;
        if (!seeds) seeds = allocate(arrlenu(kernel->code), sizeof *seeds);
        mark_seeds(kernel, pc, seeds);
    }
    return seeds;
}
