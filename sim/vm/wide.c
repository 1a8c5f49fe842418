// Integers of 128 bits. A GPU builds them from several narrow instructions. They are rare, so here
// each lane in turn borrows the host's own.
#include "sim/vm/arithmetic.h"
#include "sim/vm/execute.h"

#include <math.h>

__extension__ typedef unsigned __int128 Wide;
__extension__ typedef __int128 SignedWide;

enum { WIDE_BITS = 128 };
#define ALL_ONES (~(Wide)0)
#define SIGN_BIT ((Wide)1 << (WIDE_BITS - 1))

// Division by zero gives all ones, as it does in the narrower types.
static Wide divide(Opcode opcode, Wide a, Wide b) {
    if (!b) return ALL_ONES;
    if (opcode == OP_DIVIDE_U64) return a / b;
    if (opcode == OP_REMAINDER_U64) return a % b;
    // The lowest number divided by -1 overflows, which C leaves undefined.
    if (opcode == OP_DIVIDE_S64) return b == ALL_ONES ? -a : (Wide)((SignedWide)a / (SignedWide)b);
    return b == ALL_ONES ? 0 : (Wide)((SignedWide)a % (SignedWide)b);
}

static Wide saturate(double a, bool is_signed) {
    if (isnan(a)) return 0;
    if (!is_signed) return a <= 0 ? 0 : a >= 0x1p128 ? ALL_ONES : (Wide)a;
    return a <= -0x1p127 ? SIGN_BIT : a >= 0x1p127 ? ~SIGN_BIT : (Wide)(SignedWide)a;
}

static Wide compute_wide(Opcode opcode, Wide a, Wide b) {
    switch (opcode) {
    case OP_ADD_64: return a + b;
    case OP_SUBTRACT_64: return a - b;
    case OP_MULTIPLY_64: return a * b;
    case OP_SHIFT_LEFT_64: return b < WIDE_BITS ? a << b : 0;
    case OP_SHIFT_RIGHT_U64: return b < WIDE_BITS ? a >> b : 0;
    case OP_SHIFT_RIGHT_S64: return (Wide)((SignedWide)a >> SMALLER(b, WIDE_BITS - 1));
    case OP_EQUAL_64: return a == b;
    case OP_NOT_EQUAL_64: return a != b;
    case OP_LESS_U64: return a < b;
    case OP_LESS_S64: return (SignedWide)a < (SignedWide)b;
    case OP_AT_MOST_U64: return a <= b;
    case OP_AT_MOST_S64: return (SignedWide)a <= (SignedWide)b;
    case OP_U64_TO_F32: return bits_of_float_result((float)a);
    case OP_S64_TO_F32: return bits_of_float_result((float)(SignedWide)a);
    case OP_U64_TO_F64: return bits_of_double((double)a);
    case OP_S64_TO_F64: return bits_of_double((double)(SignedWide)a);
    case OP_F64_TO_U64: return saturate(double_of_bits((uint64_t)a), false);
    case OP_F64_TO_S64: return saturate(double_of_bits((uint64_t)a), true);
    default: return divide(opcode, a, b);
    }
}

static Wide read_wide(const Warp *warp, Row row, unsigned lane) {
    return (Wide)warp_read_64(warp, row + 2, lane) << 64 | warp_read_64(warp, row, lane);
}

void execute_wide(Executor *executor) {
    const Instruction *instruction = executor->instruction;
    Warp *warp = executor->warp;
    FOR_EACH_LANE (lane, executor->lanes) {
        Wide result = compute_wide(instruction->variant, read_wide(warp, instruction->a, lane),
                                   read_wide(warp, instruction->b, lane));
        for (unsigned i = 0; i < instruction->size; i++)
            warp_row(warp, instruction->result + i)[lane] = (uint32_t)(result >> 32 * i);
    }
}
