// C expressions in the learner's names, worked out for one thread. They change nothing.
#ifndef DEBUGGER_EXPRESSION_H
#define DEBUGGER_EXPRESSION_H

#include "debugger/definitions.h"
#include "sim/inspect/inspect.h"

// Whose names an expression uses.
typedef struct {
    const Block *block;
    unsigned thread;
    // A variable counts if it is in scope where the thread stands, or else at this instruction.
    uint32_t earlier_pc;
    const Definition *definitions;
} Viewpoint;

typedef struct {
    Label error;      // "" if there is none
    bool is_mistake;  // the text is no expression, so no other thread or moment would do better
    bool is_accident; // it read out of bounds or divided by zero, which another thread may not
    bool is_scalar;
    bool is_true; // it is defined and not zero
    Value value;  // of a number; none for a pointer
    Label text;   // of a scalar: exact, and a pointer reads "&out[3]"
} Answer;

Answer expression_value(Viewpoint viewpoint, const char *text);
// The same; and unless there is an error, it appends the value, which may be an array or a struct.
Answer expression_in_full(Viewpoint viewpoint, const char *text, char **value);

#endif
