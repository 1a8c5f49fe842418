// What a GPU's assembler would make of a kernel's bytecode. LLVM has done the general
// optimisations. What is left is particular to the chip: instructions that do two things, offsets
// that are part of an address, and neighbouring accesses that become one wide one.
#ifndef SIM_ESTIMATE_DECODE_H
#define SIM_ESTIMATE_DECODE_H

#include "sim/check/costs.h"
#include "sim/estimate/operations.h"

// The parts of a wide load get their value through a row that follows the kernel's own.
enum { WIDE_LOAD_ROWS = 32 };

typedef struct {
    OperationCost cost;
    RowRange operands[OPERAND_COUNT], result;
    uint8_t operand_count;
    bool is_predicated; // the branch before it has paid for its slots
    float flops;        // of one thread

    // Of an access.
    uint8_t request_bytes;  // of each lane; 0 if another instruction makes the request
    uint8_t request_shift;  // from the start of the request to this part of it
    Row wide_row;           // or 0
    bool has_own_address;   // rather than an offset from an earlier one
    bool passes_stores;     // a load that the earlier stores of its basic block cannot affect
    bool has_fixed_address; // the same in all lanes, as the compiler can see
    BankUse bank_use;
} MachineInstruction;

// One for each instruction of the kernel. The caller frees them.
MachineInstruction *decode_kernel(const Kernel *kernel);

// registers.c: about how many registers a thread needs.
unsigned estimate_registers(const Kernel *kernel);

#endif
