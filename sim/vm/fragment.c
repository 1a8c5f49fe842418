#include "sim/vm/fragment.h"

#include "sim/include/warpstep/numerics.h"
#include "sim/vm/arithmetic.h"

static const struct {
    const char *name;
    unsigned bits;
} CELL_TYPES[] = {
#define X(name, text, bits) {text, bits},
    WARPSTEP_CELL_TYPES(X)
#undef X
};

const char *cell_type_name(WarpstepCellType type) { return CELL_TYPES[type].name; }

FragmentLayout fragment_layout(WarpstepMatrices matrices, WarpstepOperand operand) {
    FragmentLayout layout = {.type = matrices.types[operand],
                             .rows = operand == WARPSTEP_B ? matrices.k : matrices.m,
                             .columns = operand == WARPSTEP_A ? matrices.k : matrices.n};
    layout.bits = CELL_TYPES[layout.type].bits;
    layout.elements = layout.rows * layout.columns / MATRIX_LANES;
    layout.words = layout.elements * layout.bits / 32;
    bool is_sum = operand >= WARPSTEP_C;
    layout.run = is_sum ? 2 : LARGER(32 / layout.bits, 1);
    // The hardware computes an 8 by 32 product as the transpose of a 32 by 8 one.
    layout.lines_are_columns = operand == WARPSTEP_B || (is_sum && matrices.n == 32);
    unsigned lines = layout.lines_are_columns ? layout.columns : layout.rows;
    layout.stacked = lines > (operand == WARPSTEP_B ? 2 : 1) * TILE_LINES ? 2 : 1;
    return layout;
}

MatrixCell fragment_cell(const FragmentLayout *layout, unsigned lane, unsigned element) {
    unsigned tile_width = LANES_PER_LINE * layout->run;
    unsigned tiles_across =
        (layout->lines_are_columns ? layout->rows : layout->columns) / tile_width;
    unsigned tile = element / layout->run, pair = tile / layout->stacked;
    unsigned tiles_down = pair / tiles_across * layout->stacked + tile % layout->stacked;
    unsigned line = tiles_down * TILE_LINES + lane / LANES_PER_LINE;
    unsigned place = pair % tiles_across * tile_width + lane % LANES_PER_LINE * layout->run +
                     element % layout->run;
    return layout->lines_are_columns ? (MatrixCell){place, line} : (MatrixCell){line, place};
}

// A half's bits, moved to where a float has them, make a number 2^112 times too small.
static double half_number(uint32_t bits) {
    if ((bits & 0x7c00) == 0x7c00) return __warpstep_from_16_bits(bits, 10);
    return (double)float_of_bits((bits & 0x8000) << 16 | (bits & 0x7fff) << 13) * 0x1p112;
}

double cell_number(WarpstepCellType type, uint64_t bits) {
    switch (type) {
    case WARPSTEP_F16: return half_number((uint32_t)bits);
    case WARPSTEP_BF16: return float_of_bits(bits << 16);
    case WARPSTEP_TF32: return float_of_bits(bits & 0xffffe000); // the low bits are ignored
    case WARPSTEP_F32: return float_of_bits(bits);
    case WARPSTEP_F64: return double_of_bits(bits);
    case WARPSTEP_E4M3: return __warpstep_from_8_bits((unsigned)bits, 3);
    case WARPSTEP_E5M2: return half_number((uint32_t)bits << 8);
    case WARPSTEP_S32: return (int32_t)bits;
    case WARPSTEP_S8: return (int8_t)bits;
    case WARPSTEP_S4: return (int)(bits ^ 8) - 8;
    default: return (double)bits;
    }
}
