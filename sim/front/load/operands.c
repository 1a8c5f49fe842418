// Which rows an instruction reads and writes.
#include "sim/front/load/lowering.h"

static unsigned rows_of_access(const Instruction *instruction) {
    return instruction->size > 4 ? 2 : 1;
}

unsigned result_rows(const Instruction *instruction) {
    if (instruction->opcode < ARITHMETIC_OPCODE_COUNT)
        return OPCODE_SHAPES[instruction->opcode].result_rows;
    if (instruction->opcode == OP_LOAD || instruction->opcode == OP_ATOMIC)
        return rows_of_access(instruction);
    return instruction->opcode == OP_STORE || instruction->opcode == OP_RETURN ? 0
                                                                               : instruction->size;
}

typedef struct {
    unsigned a, b, c, d, ordering;
} Counts;

static Counts count_operand_rows(const Instruction *instruction) {
    unsigned index = instruction->flags & HAS_INDEX ? 1 : 0, value = rows_of_access(instruction);
    unsigned wide = instruction->variant;
    switch (instruction->opcode) {
    case OP_LOAD: return (Counts){.a = 2, .b = index};
    case OP_STORE: return (Counts){.a = 2, .b = index, .c = value};
    case OP_ATOMIC: return (Counts){2, index, value, value, 1};
    case OP_COPY: return (Counts){.a = 2, .b = 2, .c = 1};
    case OP_FILL: return (Counts){.a = 2, .b = 1, .c = 1};
    case OP_LIBRARY:
        return (Counts){.a = 1 + (wide & 1), .b = 1 + (wide >> 1 & 1), .c = 1 + (wide >> 2 & 1)};
    case OP_WIDE: return (Counts){.a = WIDE_ROWS, .b = WIDE_ROWS};
    case OP_PRINTF: return (Counts){.a = 2, .b = 2};
    case OP_FENCE: return (Counts){.ordering = 1};
    case OP_COLLECTIVE: return (Counts){2, 2, 1, 1, 0};
    case OP_CALL: return (Counts){.a = 2, .b = instruction->scale};
    case OP_BARRIER:
    case OP_RETURN: return (Counts){.a = instruction->size};
    case OP_DEFINE: return (Counts){.a = 1};
    case OP_BRANCH: return (Counts){.a = 1, .b = 1};
    case OP_UNDEFINE_MEMORY:
    case OP_ASSERT_FAILED: return (Counts){.a = 2};
    default:
        if (instruction->opcode >= ARITHMETIC_OPCODE_COUNT) return (Counts){0};
        const uint8_t *rows = OPCODE_SHAPES[instruction->opcode].operand_rows;
        return (Counts){.a = rows[0], .b = rows[1], .c = rows[2]};
    }
}

void list_operands(Instruction *instruction, Operand operands[OPERAND_COUNT]) {
    Counts counts = count_operand_rows(instruction);
    operands[0] = (Operand){&instruction->a, counts.a};
    operands[1] = (Operand){&instruction->b, counts.b};
    operands[2] = (Operand){&instruction->c, counts.c};
    operands[3] = (Operand){&instruction->d, counts.d};
    operands[4] = (Operand){&instruction->ordering, counts.ordering};
}
