// A routine is work that a closed library, such as cuBLAS, does with kernels of its own. Here it is
// one operation in a stream, on a few matrices. The host describes it in the window of a
// CALL_ROUTINE; routines.c checks and orders it, and algebra.c computes it.
#ifndef SIM_RUNTIME_ROUTINE_H
#define SIM_RUNTIME_ROUTINE_H

#include "sim/include/library_types.h"

#include <complex.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum {
    ROUTINE_PRODUCT, // D = activation(alpha A B + beta C + bias)
    ROUTINE_COMBINE, // D = alpha A + beta C
    ROUTINE_SWAP,    // A, B = B, A
    ROUTINE_ROTATE,  // A, B = alpha A + beta B, alpha B - beta A
    ROUTINE_DOT,     // D = the sum of the products of A's and B's cells
    ROUTINE_NORM,    // D = the length of A
    ROUTINE_ABSOLUTE_SUM,
    ROUTINE_LARGEST, // D = the position, from 1, of A's first largest cell
    ROUTINE_SMALLEST,
    ROUTINE_FILL,    // D = alpha
    ROUTINE_UPLOAD,  // D = the host's bytes at `source`
    ROUTINE_DISCARD, // D has no value: its memory comes from a pool, or goes back there
    ROUTINE_KIND_COUNT,
} RoutineKind;

typedef enum { ACTIVATION_NONE, ACTIVATION_RELU, ACTIVATION_GELU } Activation;

// The scalars come first, because a factor of 0 means that its matrices are not read.
typedef enum {
    ROLE_ALPHA,
    ROLE_BETA,
    ROLE_A,
    ROLE_B,
    ROLE_C,
    ROLE_BIAS,
    ROLE_D,
    ROLE_COUNT
} OperandRole;

// Steps count cells. A vector is one column, and a transpose has its steps exchanged.
typedef struct {
    char name[8]; // as the library's manual has it; empty if the routine has no such operand
    uint64_t address;
    uint64_t rows, columns, row_step, column_step, batch_step;
    cudaDataType type;
    uint8_t is_reversed; // the first row is the last in memory
    uint8_t is_conjugated;
    uint8_t is_pointer_array; // `address` leads to one pointer for each batch
} MatrixView;

typedef struct {
    RoutineKind kind;
    Activation activation;
    double complex alpha, beta; // unless they are operands, in the device's memory
    uint64_t batches, source;
    uint8_t answers_host; // D is one cell. The host waits, and gets it as the answer
    MatrixView operands[ROLE_COUNT];
} Routine;

// 0 for a type that no routine takes.
static inline unsigned cell_size(cudaDataType type) {
    switch (type) {
    case CUDA_R_8I:
    case CUDA_R_8U: return 1;
    case CUDA_R_16F:
    case CUDA_R_16BF:
    case CUDA_R_16U: return 2;
    case CUDA_R_32F:
    case CUDA_R_32I:
    case CUDA_R_32U: return 4;
    case CUDA_R_64F:
    case CUDA_C_32F: return 8;
    case CUDA_C_64F: return 16;
    default: return 0;
    }
}

#endif
