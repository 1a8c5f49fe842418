// What expression.c computes with: values, variables and memory, under C's rules.
#ifndef DEBUGGER_OPERANDS_H
#define DEBUGGER_OPERANDS_H

#include "debugger/expression.h"

typedef struct {
    const Type *type; // NULL for a struct or an array that is spread over registers
    enum { IS_VALUE, IN_MEMORY, IN_REGISTERS } home;
    uint64_t bits; // the value; in memory, the address
    bool defined;
    const Variable *whole; // in registers: one of the variables that are its parts
    size_t path_length;    // and how much of that one's name, such as "p.pos.x", is its own
} Operand;

enum { MAX_NEW_TYPES = 64 };

typedef struct {
    Viewpoint viewpoint;
    Label error;      // the first one; from then on, results mean nothing
    bool is_accident; // see Answer
    bool is_skipped;  // as on the right of `false &&`, where reading out of bounds is no error
    Type pointer_types[MAX_NEW_TYPES];
    size_t pointer_type_count;
} Evaluation;

// Keeps the first error, and returns something to go on with.
PRINTF_LIKE(2, 3) Operand fail_evaluation(Evaluation *evaluation, const char *format, ...);

const Type *number_type(TypeKind kind, uint64_t size);
const Type *pointer_to(Evaluation *evaluation, const Type *element);
Operand integer_operand(const Type *type, uint64_t number, bool defined);
Operand float_operand(const Type *type, double number, bool defined);
Value operand_value(Operand scalar);

// ---- Names and memory (operands.c)

// A variable, a parameter, an array, or threadIdx.x and its like. False if there is none.
bool find_operand(Evaluation *evaluation, const char *name, Operand *found);
Operand operand_member(Evaluation *evaluation, Operand whole, const char *name);
Operand operand_element(Evaluation *evaluation, Operand whole, Operand index);
Operand operand_address(Evaluation *evaluation, Operand operand);
// Reads it. An array becomes a pointer to its first element.
Operand operand_load(Evaluation *evaluation, Operand operand);
// "{x = 1, y = {2, 3}}"
void append_operand(Evaluation *evaluation, Operand operand, char **text);

// ---- Arithmetic on loaded operands (arithmetic.c)

bool operand_is_true(Operand operand);
Operand operand_convert(Operand operand, const Type *type);
// The type in which C adds these two.
const Type *common_type(const Type *a, const Type *b);
// For any binary operator but `&&` and `||`.
Operand operand_combine(Evaluation *evaluation, Operand left, const char *symbol, Operand right);
Operand operand_call(Evaluation *evaluation, const char *name, const Operand *arguments,
                     size_t count);

#endif
