// The arithmetic of routines, on operands that have been found and checked.
#ifndef SIM_RUNTIME_ALGEBRA_H
#define SIM_RUNTIME_ALGEBRA_H

#include "sim/runtime/routine.h"
#include "sim/vm/machine.h"

typedef struct {
    MatrixView shape;
    Object *object; // NULL if the operand is not used
    uint64_t offset;
    bool has_undefined;
} Operand;

// One batch of a routine.
typedef struct {
    const Routine *routine;
    const Operation *operation;
    Origins *origins;
    double complex alpha, beta;
    Operand operands[ROLE_COUNT];
} Batch;

// OpenBLAS is loaded for the first product of matrices. False if it is not installed.
bool load_openblas(void);

// Writes the results. One that depends on an undefined cell is undefined too. False if there is no
// memory to work in.
bool compute_batch(Batch *batch);

#endif
