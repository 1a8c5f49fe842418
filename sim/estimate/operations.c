// Plain instructions have the rates of the CUDA programming guide's table of throughputs.
// Latencies, divisions and functions are from the "Arithmetic" rows of `make bench-card`.
#include "sim/estimate/operations.h"

#include "sim/estimate/card.h"
#include "sim/vm/fragment.h"
#include "sim/vm/library.h"

// clang-format off
#define PLAIN(slots, latency) {slots, UNIT_ISSUE, 0, latency}
#define INTEGER(count) {count, UNIT_INTEGER, 2 * (count), 5 * (count)}
#define SPECIAL(slots, count, latency) {slots, UNIT_SPECIAL_FUNCTION, 8 * (count), latency}
#define DOUBLE(cycles, latency) {cycles, UNIT_DOUBLE, cycles, latency}

static const OperationCost FREE = PLAIN(0, 0), SIMPLE = PLAIN(1, 4), CONVERSION = SPECIAL(1, 1, 19),
                           DOUBLE_OPERATION = {1, UNIT_DOUBLE, 2, 8};

// A function that was not measured has the cost of one that is computed in a like way.
static const struct {
    const char *names;
    OperationCost of_float, of_double;
} FUNCTIONS[] = {
    {" sin cos sinpi cospi ",                   PLAIN(27, 111),     DOUBLE(59, 238)},
    {" tan ",                                   PLAIN(26, 121),     DOUBLE(98, 346)},
    {" exp exp10 ",                             SPECIAL(10, 1, 43), DOUBLE(39, 149)},
    {" exp2 ",                                  SPECIAL(4, 1, 39),  DOUBLE(40, 157)},
    {" log log2 log10 log1p expm1 ",            PLAIN(27, 88),      DOUBLE(99, 290)},
    {" tanh sinh cosh ",                        SPECIAL(18, 2, 61), DOUBLE(74, 289)},
    {" atan asin acos ",                        PLAIN(20, 76),      DOUBLE(74, 298)},
    {" erf ",                                   PLAIN(26, 70),      DOUBLE(121, 387)},
    {" cbrt rcbrt hypot rhypot norm3d rnorm3d ", PLAIN(19, 77),     DOUBLE(58, 258)},
    {" pow powi tgamma lgamma ",                PLAIN(88, 262),     DOUBLE(261, 808)},
    {" fmod remainder ",                        PLAIN(10, 48),      DOUBLE(18, 85)},
    {" rsqrt __frsqrt_rn ",                     SPECIAL(4, 1, 39),  DOUBLE(19, 66)},
    {" floor ceil trunc rint nearbyint round lrint lround llrint llround ",
                                                SPECIAL(1, 1, 19),  SPECIAL(1, 1, 21)},
    {" fmin fmax fdim ldexp scalbn ",           INTEGER(1),         DOUBLE(4, 16)},
    {" __sin __cos __tanh ",                    SPECIAL(2, 1, 21),  PLAIN(0, 0)},
    {" __exp __exp10 __log __log2 __log10 ",    SPECIAL(5, 1, 43),  PLAIN(0, 0)},
    {" __fdivide fdivide ",                     SPECIAL(5, 1, 41),  PLAIN(0, 0)},
    {" __pow __tan ",                           SPECIAL(9, 2, 83),  PLAIN(0, 0)},
    // Every other function of the C library, by way of atan2.
    {"",                                        PLAIN(43, 182),     DOUBLE(129, 423)},
};

// By what is known of the divisor: of 32 bits without and with a sign, and of 64 bits.
static const OperationCost DIVISIONS[][3] = {
    [OPERAND_VARIES]       = {SPECIAL(28, 3, 126), SPECIAL(34, 3, 134), PLAIN(150, 376)},
    [OPERAND_INVARIANT]    = {PLAIN(13, 57),       PLAIN(19, 70),       PLAIN(30, 167)},
    [OPERAND_CONSTANT]     = {PLAIN(7, 23),        PLAIN(6, 20),        PLAIN(7, 43)},
    [OPERAND_POWER_OF_TWO] = {INTEGER(1),          INTEGER(3),          INTEGER(5)},
};
// clang-format on

static bool is_listed(const char *names, const char *name, size_t length) {
    for (const char *at = names; (at = strchr(at, ' ')); at++)
        if (!strncmp(at + 1, name, length) && at[1 + length] == ' ') return true;
    return false;
}

// Most intrinsics are one instruction.
static OperationCost intrinsic_cost(const char *name) {
    // Half precision has instructions of its own, which the simulator emulates with these two.
    if (!strcmp(name, "__warpstep_widen") || !strcmp(name, "__warpstep_narrow")) return FREE;
    if (strstr(name, "div_") || strstr(name, "rcp_") || strstr(name, "sqrt_"))
        return name[2] == 'd' ? (OperationCost)DOUBLE(26, 123) : (OperationCost)SPECIAL(10, 2, 57);
    bool converts = strstr(name, "2int_") || strstr(name, "2uint_") || strstr(name, "2ll_");
    if (converts || strstr(name, "pop") || strstr(name, "lz") || strstr(name, "ffs"))
        return CONVERSION;
    return starts_with(name, "__d") ? DOUBLE_OPERATION : SIMPLE;
}

static OperationCost function_cost(const Instruction *instruction) {
    const char *name = library_function((int)instruction->immediate)->name;
    bool is_double = instruction->variant & 1;
    size_t length = strlen(name);
    if (!is_double && name[length - 1] == 'f') length--;
    size_t row = 0;
    while (*FUNCTIONS[row].names && !is_listed(FUNCTIONS[row].names, name, length)) row++;
    if (!*FUNCTIONS[row].names && strpbrk(name, "_.")) return intrinsic_cost(name);
    return is_double ? FUNCTIONS[row].of_double : FUNCTIONS[row].of_float;
}

static OperationCost collective_cost(WarpstepCollective kind) {
    if (kind == WARPSTEP_SYNC_WARP || kind == WARPSTEP_ACTIVE_MASK) return SIMPLE;
    if (kind == WARPSTEP_BALLOT) return (OperationCost){1, UNIT_INTEGER, 2, 20};
    if (kind < WARPSTEP_BALLOT) return (OperationCost){1, UNIT_L1, 1, 22};
    return (OperationCost){1, UNIT_L1, 2, 43};
}

// This is the data sheet's rate for 16-bit numbers, which was not measured.
static OperationCost mma_cost(const Instruction *instruction) {
    float cycles = (float)mma_operations(instruction) / TENSOR_OPERATIONS_PER_CYCLE;
    return (OperationCost){2, UNIT_TENSOR, cycles, cycles + 24};
}

static OperationCost arithmetic_cost(Opcode opcode, Known divisor) {
    // clang-format off
    switch (opcode) {
    case OP_MOVE: case OP_MOVE_64: case OP_WIDEN_U: case OP_WIDEN_S: return FREE;
    // The compiler puts an addition on whichever of two units is less busy.
    case OP_ADD: case OP_SUBTRACT: case OP_SHIFT_LEFT:
    case OP_ADD_F32: case OP_SUBTRACT_F32: case OP_MULTIPLY_F32: case OP_FUSED_F32: return SIMPLE;
    case OP_ADD_64: case OP_SUBTRACT_64: return (OperationCost)PLAIN(2, 8);
    case OP_MULTIPLY: case OP_MULTIPLY_ADD: case OP_OFFSET_S: case OP_OFFSET_U:
        return (OperationCost){1, UNIT_MULTIPLY, 2, 4};
    case OP_MULTIPLY_64:
        return divisor >= OPERAND_CONSTANT ? (OperationCost){2, UNIT_MULTIPLY, 4, 8}
                                           : (OperationCost){4, UNIT_MULTIPLY, 8, 12};
    case OP_DIVIDE_U: case OP_REMAINDER_U: return DIVISIONS[divisor][0];
    case OP_DIVIDE_S: case OP_REMAINDER_S: return DIVISIONS[divisor][1];
    case OP_DIVIDE_U64: case OP_DIVIDE_S64: case OP_REMAINDER_U64: case OP_REMAINDER_S64:
        return DIVISIONS[divisor][2];
    case OP_DIVIDE_F32: return (OperationCost)SPECIAL(10, 2, 57);
    case OP_ROOT_F32: return (OperationCost)SPECIAL(11, 1, 56);
    case OP_DIVIDE_F64: return (OperationCost)DOUBLE(26, 123);
    case OP_ROOT_F64: return (OperationCost)DOUBLE(27, 91);
    case OP_S32_TO_F32: case OP_U32_TO_F32: return (OperationCost)INTEGER(1);
    default: break;
    }
    // clang-format on
    if (opcode >= OP_F32_TO_F64) return CONVERSION;
    if (opcode >= OP_ADD_F64) return DOUBLE_OPERATION;
    if (OPCODE_SHAPES[opcode].operand_rows[0] == 2) return (OperationCost)INTEGER(2);
    return (OperationCost)INTEGER(1);
}

OperationCost operation_cost(const Instruction *instruction, Known divisor) {
    if (instruction->opcode < ARITHMETIC_OPCODE_COUNT)
        return arithmetic_cost(instruction->opcode, divisor);
    if (has_property(instruction, BOOKKEEPING)) return FREE;
    switch (instruction->opcode) {
    case OP_LIBRARY: return function_cost(instruction);
    case OP_MMA: return mma_cost(instruction);
    case OP_WIDE: return (OperationCost)INTEGER(4);
    case OP_COLLECTIVE: return collective_cost(instruction->variant);
    case OP_BRANCH: return (OperationCost){2, UNIT_INTEGER, 2, 0}; // with its comparison
    case OP_BARRIER:
    case OP_GRID_BARRIER:
        return (OperationCost){1, UNIT_BARRIER, (float)CARD.multiprocessor.barrier, 0};
    default: return SIMPLE;
    }
}
