// How a kernel describes an instruction of the tensor cores. Both sides include this file.
#ifndef WARPSTEP_MATRICES_H
#define WARPSTEP_MATRICES_H

// The matrices of D = A B + C, where A is m by k, B is k by n, and C and D are m by n.
typedef enum { WARPSTEP_A, WARPSTEP_B, WARPSTEP_C, WARPSTEP_D } WarpstepOperand;

// X(name, PTX's name, bits)
// clang-format off
#define WARPSTEP_CELL_TYPES(X)                                                       \
    X(F16,  "f16",  16) X(BF16, "bf16", 16) X(TF32, "tf32", 32) X(F32, "f32", 32)    \
    X(F64,  "f64",  64) X(E4M3, "e4m3",  8) X(E5M2, "e5m2",  8)                      \
    X(S32,  "s32",  32) X(S8,   "s8",    8) X(U8,   "u8",    8) X(S4,  "s4",   4)    \
    X(U4,   "u4",    4)
// clang-format on

typedef enum {
#define WARPSTEP_ENUMERATOR(name, text, bits) WARPSTEP_##name,
    WARPSTEP_CELL_TYPES(WARPSTEP_ENUMERATOR)
#undef WARPSTEP_ENUMERATOR
        WARPSTEP_CELL_TYPE_COUNT
} WarpstepCellType;

enum {
    WARPSTEP_OPERAND_BITS = 3,      // which WarpstepOperand a load or store moves
    WARPSTEP_BY_COLUMNS = 1 << 2,   // in memory, the cells of a column are neighbours
    WARPSTEP_ROW_POINTERS = 1 << 3, // ldmatrix: lane 8 i + r points at row r of 8 by 8 matrix i
    WARPSTEP_SATURATES = 1 << 4,    // an integer sum stops at the ends of its range
};

// It travels as one 64-bit constant.
typedef struct {
    unsigned char m, n, k;
    unsigned char types[4]; // WarpstepCellType, by WarpstepOperand
    unsigned char options;
} WarpstepMatrices;

// The most 32-bit registers that a lane has of one matrix, but for the A of the largest f64 shape.
enum { WARPSTEP_FRAGMENT_WORDS = 8 };

#endif
