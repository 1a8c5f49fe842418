// A tensor core works on matrices that are spread over the registers of 32 lanes. A lane's share
// of a matrix is its *fragment*. This file says which lane holds which cell, as on an H100.
//
// Every matrix is cut into tiles of eight lines: rows of A and C, and columns of B. In a tile,
// lanes 4 i to 4 i + 3 share line i, and each holds a few neighbouring cells of it. For a 16 by 16
// matrix A of halves, with x as wmma numbers the elements of a fragment:
//
//                columns 0-7       columns 8-15
//     rows 0-7   x[0] and x[1]     x[4] and x[5]      lane 4 i + j has the tile's row i,
//     rows 8-15  x[2] and x[3]     x[6] and x[7]      and its columns 2 j and 2 j + 1
#ifndef SIM_VM_FRAGMENT_H
#define SIM_VM_FRAGMENT_H

#include "sim/bytecode.h"
#include "sim/include/warpstep/matrices.h"

enum { MATRIX_LANES = 32, MAX_MATRIX_CELLS = 1024, TILE_LINES = 8, LANES_PER_LINE = 4 };

typedef struct {
    WarpstepCellType type;
    unsigned rows, columns;
    unsigned bits;            // of a cell
    unsigned elements, words; // in each lane
    unsigned run;             // neighbouring cells that a lane has in one tile
    unsigned stacked;         // 2 if the tiles are taken in pairs, 8 lines apart; else 1
    bool lines_are_columns;
} FragmentLayout;

typedef struct {
    unsigned row, column;
} MatrixCell;

// A whole matrix, row by row.
typedef struct {
    FragmentLayout layout;
    uint64_t cells[MAX_MATRIX_CELLS];
    uint8_t origins[MAX_MATRIX_CELLS]; // 0 where the cell is defined
} Matrix;

// The operand of MMA, LOAD_MATRIX and STORE_MATRIX.
static inline WarpstepMatrices matrices_of(const Instruction *instruction) {
    WarpstepMatrices matrices;
    memcpy(&matrices, &instruction->immediate, sizeof matrices);
    return matrices;
}

FragmentLayout fragment_layout(WarpstepMatrices matrices, WarpstepOperand operand);
// The cell that is a lane's element x[element].
MatrixCell fragment_cell(const FragmentLayout *layout, unsigned lane, unsigned element);

// "f16"
const char *cell_type_name(WarpstepCellType type);
double cell_number(WarpstepCellType type, uint64_t bits);

// Of a whole warp, for one MMA. Integer operations count too.
static inline unsigned mma_operations(const Instruction *instruction) {
    WarpstepMatrices matrices = matrices_of(instruction);
    return 2U * matrices.m * matrices.n * matrices.k;
}

#endif
