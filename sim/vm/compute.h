// The work of an arithmetic instruction is a short loop over lanes, which the compiler turns into
// the CPU's own vector instructions. All lanes compute; those that are masked off keep their old
// value.
#ifndef SIM_VM_COMPUTE_H
#define SIM_VM_COMPUTE_H

#include "sim/vm/arithmetic.h"
#include "sim/vm/execute.h"

// How a lane's operand is read from its rows, and its result put back, for each type in opcodes.h.
typedef uint32_t U32, NO;
typedef int32_t S32;
typedef uint64_t U64;
typedef int64_t S64;
typedef float F32;
typedef double F64;

#define READ_NO(row) 0
#define READ_U32(row) row[lane]
#define READ_S32(row) (S32) row[lane]
#define READ_F32(row) float_of_bits(row[lane])
#define READ_U64(row) (row[lane] | (U64)row[lane + size] << 32)
#define READ_S64(row) (S64) READ_U64(row)
#define READ_F64(row) double_of_bits(READ_U64(row))

#define BLEND(cell, value) cell = blend(cell, (U32)(value), selected[lane])
#define WRITE_U32(value) BLEND(result[lane], value)
#define WRITE_S32(value) WRITE_U32(value)
#define WRITE_F32(value) WRITE_U32(bits_of_float_result(value))
#define WRITE_U64(value)                                                                           \
    (BLEND(result[lane], value), BLEND(result[lane + size], (U64)(value) >> 32))
#define WRITE_S64(value) WRITE_U64(value)
#define WRITE_F64(value) WRITE_U64(bits_of_double(value))

// compute_ADD and the rest. They do `count` lanes of a warp of `size`.
#define X(name, Result, A, B, C, expression)                                                       \
    INLINED void compute_##name(uint32_t *registers, const Instruction *instruction,               \
                                const uint32_t *selected, size_t size, size_t count) {             \
        uint32_t *result = registers + instruction->result * size;                                 \
        const uint32_t *row_a = registers + instruction->a * size;                                 \
        const uint32_t *row_b = registers + instruction->b * size;                                 \
        const uint32_t *row_c = registers + instruction->c * size;                                 \
        LANES_ARE_INDEPENDENT                                                                      \
        for (size_t lane = 0; lane < count; lane++) {                                              \
            A a = READ_##A(row_a);                                                                 \
            B b = READ_##B(row_b);                                                                 \
            C c = READ_##C(row_c);                                                                 \
            Result value = (expression);                                                           \
            WRITE_##Result(value);                                                                 \
            (void)b, (void)c, (void)row_b, (void)row_c;                                            \
        }                                                                                          \
    }
ARITHMETIC_OPCODES(X)
#undef X

// Work on 64 bits is rarer, so it stays out of the interpreter's own loop.
#define IS_WIDE(Result, A) (sizeof(Result) + sizeof(A) > 2 * sizeof(uint32_t))
void compute_wide(const Executor *executor, const Instruction *instruction);

#define FOUR_BITS(first) 1U << (first), 2U << (first), 4U << (first), 8U << (first)
static const uint32_t BIT_OF_LANE[CHUNK] = {FOUR_BITS(0),  FOUR_BITS(4),  FOUR_BITS(8),
                                            FOUR_BITS(12), FOUR_BITS(16), FOUR_BITS(20),
                                            FOUR_BITS(24), FOUR_BITS(28)};

INLINED void select_lanes(Executor *executor, LaneMask lanes, size_t size) {
    if (lanes == executor->lanes) return;
    executor->lanes = lanes;
    for (size_t base = 0; base < size; base += CHUNK) {
        uint32_t bits = (uint32_t)(lanes >> base);
        LANES_ARE_INDEPENDENT
        for (size_t lane = 0; lane < CHUNK; lane++)
            executor->selected[base + lane] = -(uint32_t)((bits & BIT_OF_LANE[lane]) != 0);
    }
}

INLINED LaneMask lanes_where(Opcode comparison, const uint32_t *a, const uint32_t *b, size_t size) {
    LaneMask lanes = 0;
    for (size_t base = 0; base < size; base += CHUNK) {
        uint32_t bits = 0;
        LANES_ARE_INDEPENDENT
        for (size_t lane = 0; lane < CHUNK; lane++) {
            uint32_t left = a[base + lane], right = b[base + lane];
            bool holds = comparison == OP_EQUAL    ? left == right
                         : comparison == OP_LESS_S ? (int32_t)left < (int32_t)right
                                                   : left < right;
            bits |= BIT_OF_LANE[lane] & -(uint32_t)holds;
        }
        lanes |= (LaneMask)bits << base;
    }
    return lanes;
}

// All lanes for which a BRANCH's comparison holds, selected or not.
INLINED LaneMask lanes_that_branch(const uint32_t *registers, const Instruction *branch,
                                   size_t size) {
    const uint32_t *a = registers + branch->a * size, *b = registers + branch->b * size;
    switch (branch->variant) {
    case OP_EQUAL: return lanes_where(OP_EQUAL, a, b, size);
    case OP_NOT_EQUAL: return ~lanes_where(OP_EQUAL, a, b, size);
    case OP_LESS_S: return lanes_where(OP_LESS_S, a, b, size);
    case OP_AT_MOST_S: return ~lanes_where(OP_LESS_S, b, a, size);
    case OP_LESS_U: return lanes_where(OP_LESS_U, a, b, size);
    default: return ~lanes_where(OP_LESS_U, b, a, size);
    }
}

#endif
