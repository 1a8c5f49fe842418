#include "sim/native/effort.h"

static double steps_for(const Instruction *instruction) {
    if (instruction->opcode == OP_LIBRARY || instruction->opcode == OP_COLLECTIVE) return 10;
    if (instruction->opcode == OP_MMA || instruction->opcode == OP_TEXTURE) return 100;
    if (instruction->opcode >= ARITHMETIC_OPCODE_COUNT) return 0.5;
    const OpcodeShape *shape = &OPCODE_SHAPES[instruction->opcode];
    return shape->result_rows + shape->operand_rows[0] > 2 ? 2 : 0.3;
}

double steps_per_move(const Kernel *kernel) {
    enum { ROUNDS_PER_LOOP = 16 }; // a guess
    double steps = 0, moves = 0;
    for (uint32_t pc = 0; pc < arrlenu(kernel->code); pc++) {
        double times = 1;
        for (const Loop *loop = kernel->loops; loop < END_OF(kernel->loops); loop++)
            if (loop->code.first <= pc && pc < loop->code.end) times *= ROUNDS_PER_LOOP;
        steps += times * steps_for(&kernel->code[pc]);
        if (kernel->code[pc].flags & STARTS_LINE) moves += times;
    }
    return steps > moves && moves > 0 ? steps / moves : 1;
}
