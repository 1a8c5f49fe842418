// Where the values of one function come from and go to. LLVM's own def-use chains stop at the marks
// that hide the user's variables; this follows them through, and through local and shared scalars.
#ifndef SIM_FRONT_LOAD_VALUE_FLOW_H
#define SIM_FRONT_LOAD_VALUE_FLOW_H

#include "sim/front/load/loader.h"

typedef struct {
    uint64_t key;
    LLVMValueRef *reads, *writes; // stb_ds arrays, in the order of the code
} VariableUses;

// Starts as {0}.
typedef struct {
    VariableUses *variables; // stb_ds map
    NumberMap *numbers;      // see expression_number
} ValueFlow;

// Give it every instruction of the function, in the order of the code.
void value_flow_add(ValueFlow *flow, LLVMValueRef instruction);
void value_flow_free(ValueFlow *flow);

// Two values have the same number if they are the same expression of variables that were not
// assigned to in between. This is how the two `a[i]` of `a[i] = a[i] + 1` are known to be one cell.
uint64_t expression_number(ValueFlow *flow, LLVMValueRef value);

bool is_shared_variable(LLVMValueRef pointer);

typedef enum {
    USED_AS_FLAG = 1 << 0, // tested for truth, or for equality with 0, 1 or -1
    USED_IN_EQUALITY = 1 << 1,
    USED_IN_INEQUALITY = 1 << 2,
    USED_AS_DATA = 1 << 3,
} ValueUse;

// A ValueUse bit for each way in which the value, or a copy of it, is used.
unsigned uses_of_value(ValueFlow *flow, LLVMValueRef value);

// The instructions whose results, whole or as a field, may become this value by being copied.
// An stb_ds array, which the caller frees.
LLVMValueRef *sources_of_value(ValueFlow *flow, LLVMValueRef value);

// Is the value computed from the other, by any steps?
bool is_made_from(ValueFlow *flow, LLVMValueRef value, LLVMValueRef other);

#endif
