// Which rows an instruction reads and writes, from the tables in opcodes.h.
#include "sim/bytecode.h"

enum { ROWS_0, ROWS_1, ROWS_2, ROWS_4 = 4 };
enum { ROWS_SIZE = 0x80, ROWS_VALUE, ROWS_SCALE, ROWS_INDEX, ROWS_TYPED };
enum { ROWS_NO = 0, ROWS_U32 = 1, ROWS_S32 = 1, ROWS_F32 = 1 };
enum { ROWS_U64 = 2, ROWS_S64 = 2, ROWS_F64 = 2 };

#define IS_BETWEEN(name, first, last) (OP_##name >= OP_##first && OP_##name <= OP_##last)
#define FLOPS(name)                                                                                \
    (IS_BETWEEN(name, ADD_F32, ROOT_F32) + IS_BETWEEN(name, ADD_F64, ROOT_F64) +                   \
     (OP_##name == OP_FUSED_F32) + (OP_##name == OP_FUSED_F64))
#define IS_MOVE(name) (OP_##name == OP_MOVE || OP_##name == OP_MOVE_64)

#define ARITHMETIC_SHAPE(name, result, a, b, c, expression)                                        \
    {#name,                                                                                        \
     ROWS_##result,                                                                                \
     {ROWS_##a, ROWS_##b, ROWS_##c},                                                               \
     FLOPS(name),                                                                                  \
     COMPUTES | PURE | (IS_MOVE(name) ? BOOKKEEPING : 0)},
#define OTHER_SHAPE(name, function, result, a, b, c, d, properties)                                \
    {#name,                                                                                        \
     ROWS_##result,                                                                                \
     {ROWS_##a, ROWS_##b, ROWS_##c, ROWS_##d, ((properties) & HAS_ORDER) != 0},                    \
     0,                                                                                            \
     properties},

// NOLINTBEGIN(misc-redundant-expression): each opcode is compared with itself once.
const OpcodeShape OPCODE_SHAPES[OPCODE_COUNT] = {
    ARITHMETIC_OPCODES(ARITHMETIC_SHAPE) OTHER_OPCODES(OTHER_SHAPE) JUMP_OPCODES(OTHER_SHAPE)};
// NOLINTEND(misc-redundant-expression)

static unsigned count_rows(const Instruction *instruction, unsigned rule, unsigned operand) {
    switch (rule) {
    case ROWS_SIZE: return instruction->size;
    case ROWS_VALUE: return instruction->size > 4 ? 2 : 1;
    case ROWS_SCALE: return instruction->scale;
    case ROWS_INDEX: return instruction->flags & HAS_INDEX ? 1 : 0;
    case ROWS_TYPED: return 1 + (instruction->variant >> operand & 1);
    default: return rule;
    }
}

unsigned result_rows(const Instruction *instruction) {
    return count_rows(instruction, OPCODE_SHAPES[instruction->opcode].result_rows, 0);
}

RowRange operand_of(const Instruction *instruction, unsigned index) {
    const Row rows[OPERAND_COUNT] = {instruction->a, instruction->b, instruction->c, instruction->d,
                                     instruction->ordering};
    unsigned rule = OPCODE_SHAPES[instruction->opcode].operand_rows[index];
    return (RowRange){rows[index], count_rows(instruction, rule, index)};
}
