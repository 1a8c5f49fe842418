// What a tensor core computes, to the last bit of an H100's result.
#ifndef SIM_VM_TENSOR_CORE_H
#define SIM_VM_TENSOR_CORE_H

#include "sim/vm/fragment.h"

// Fills in the cells of D = A B + C. `matrices` holds the four, each with its layout.
void multiply_accumulate(Matrix matrices[4], bool saturates);

#endif
