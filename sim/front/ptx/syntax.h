// The text of inline PTX as a list of statements.
#ifndef SIM_FRONT_PTX_SYNTAX_H
#define SIM_FRONT_PTX_SYNTAX_H

#include "sim/base.h"

enum { PTX_NAME_SIZE = 112, PTX_MAX_TERMS = 8, PTX_MAX_OPERANDS = 16 };

typedef enum { TERM_NAME, TERM_INTEGER, TERM_REAL } PtxTermKind;

typedef struct {
    PtxTermKind kind;
    char name[PTX_NAME_SIZE]; // "$0" is the asm statement's first operand
    bool negated;             // !p
    uint64_t integer;         // the number; or how many registers t<4> declares
    double real;
} PtxTerm;

typedef struct {
    PtxTerm terms[PTX_MAX_TERMS]; // several in {a, b} and in a|p
    unsigned term_count;
    bool is_address; // [term] or [term + term]
} PtxOperand;

typedef struct {
    char opcode[PTX_NAME_SIZE]; // "ld.global.u32", ".reg.b32", or a label's name
    bool is_label;
    bool is_guarded; // @p
    PtxTerm guard;
    PtxOperand operands[PTX_MAX_OPERANDS];
    unsigned operand_count;
} PtxStatement;

// Reads one statement and moves `*text` past it. At the end of the text the opcode is empty.
// False if the statement is malformed; its opcode is then filled in as far as it was read.
bool ptx_read_statement(const char **text, PtxStatement *statement);

#endif
