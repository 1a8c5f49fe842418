// What one instruction of one warp costs the card, apart from the memory that it touches.
#ifndef SIM_ESTIMATE_OPERATIONS_H
#define SIM_ESTIMATE_OPERATIONS_H

#include "sim/bytecode.h"

// The parts of the card that a kernel can keep busy. Demand on each is counted in cycles.
typedef enum {
    // A multiprocessor has one of these for each scheduler.
    UNIT_ISSUE,
    UNIT_INTEGER, // also comparisons and selects
    UNIT_MULTIPLY,
    UNIT_DOUBLE,
    UNIT_SPECIAL_FUNCTION, // roots, exponentials, conversions
    UNIT_TENSOR,
    // It has one of these.
    UNIT_L1, // shared memory and shuffles use it too
    UNIT_CONSTANT_CACHE,
    UNIT_BARRIER,
    UNIT_LINK, // from the multiprocessor to L2
    // All multiprocessors share these.
    UNIT_L2,
    UNIT_DRAM,
    UNIT_HOT_ATOMICS, // the queue at the address that is most in demand
    UNIT_CHAIN,       // of blocks, each of which waits for those before it
    UNIT_PCIE,
    UNIT_DISPATCH, // starts blocks
    UNIT_COUNT,
    FIRST_MULTIPROCESSOR_UNIT = UNIT_L1,
    FIRST_CARD_UNIT = UNIT_L2,
} Unit;

typedef struct {
    float slots; // cycles of the scheduler; 0 if a GPU has no instruction for it
    Unit unit;
    float cycles;  // of that unit
    float latency; // until the result can be used
} OperationCost;

// What the compiler knows of operand b, which matters to a division.
typedef enum { OPERAND_VARIES, OPERAND_INVARIANT, OPERAND_CONSTANT, OPERAND_POWER_OF_TWO } Known;

OperationCost operation_cost(const Instruction *instruction, Known divisor);

#endif
