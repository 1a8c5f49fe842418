// Turning one function of IR into bytecode:
//
//   layout.c      puts its basic blocks in order and finds its loops
//   waiting.c     finds the loops that wait for another thread
//   lower*.c      write *drafts*: instructions on as many rows as they like, that jump to labels
//   checks.c      adds CHECK instructions to them
//   tidy.c        removes needless moves
//   registers.c   shares rows among short-lived values
//   lines.c       marks where each source line starts, and turns labels into program counters
//   scopes.c      says where each of the user's variables is visible
#ifndef SIM_FRONT_LOAD_LOWERING_H
#define SIM_FRONT_LOAD_LOWERING_H

#include "sim/front/load/loader.h"
#include "sim/include/warpstep/checks.h"

// A label is an index into Lowering.blocks.
enum { NO_LOOP = -1, NEXT_DRAFT = INT32_MAX };

typedef struct {
    LLVMBasicBlockRef ir; // NULL for a latch: the lone jump back at the end of a loop
    int loop;             // the innermost that it is in
    uint32_t first_draft, end_draft;
    uint32_t pc;
} LaidBlock;

typedef struct {
    uint32_t header, latch; // labels; the loop is everything from one to the other
    int parent;
    unsigned flags; // of the jump back
    Row round;      // counts its rounds, if threads could meet at a barrier in different ones
} LaidLoop;

typedef struct {
    Instruction instruction;
    LLVMMetadataRef location;
    bool is_dropped;
} Draft;

typedef enum {
    UNIT_TEMPORARY, // written in one place, before any use
    UNIT_JOINED,    // written in several
    UNIT_VARIABLE,  // the user's: its value matters even if nothing reads it
    UNIT_PARAMETER,
    UNIT_CONSTANT,
    UNIT_ARGUMENT,
    UNIT_SPECIAL,
} UnitKind;

// A draft's row. The rows of one value are a *unit*, and stay together.
typedef struct {
    UnitKind kind;
    Row first;
    uint32_t count;
    uint32_t value; // of a constant; an argument's offset
    uint32_t size;  // of an argument
    Row final;      // in the kernel; 0 until it has one
} DraftRow;

// One inlined copy of a user's variable, or of a field of it.
typedef struct {
    LLVMMetadataRef description, inlined_at;
    uint64_t offset;
} VariableKey;

typedef struct {
    Loader *loader;
    Kernel *kernel;
    LLVMValueRef function;
    bool is_kernel;
    uint64_t local_bytes;

    LaidBlock *blocks;
    LaidLoop *loops;
    NumberMap *labels;        // by basic block
    NumberMap *polling_loads; // a set
    NumberMap *values;        // first row, by IR value
    NumberMap *incoming;      // by phi: the rows that its predecessors write
    NumberMap *locals;        // static object, by alloca
    DraftRow *rows;
    Draft *drafts;
    LLVMValueRef configuration; // the call that <<< >>> makes, for the launch that follows it
    struct {
        uint64_t key;
        Row value;
    } *constants[2]; // of one row, and of two
    struct {
        VariableKey key;
        uint32_t value; // index into the kernel's variables
    } *variables;

    LLVMMetadataRef location; // of the IR instruction at hand
    Site site;
} Lowering;

// layout.c
void lay_out_blocks(Lowering *lowering);
uint32_t label_of(Lowering *lowering, LLVMBasicBlockRef block);
// Where a jump from one block to another goes: to the loop's latch, if it would go back.
uint32_t label_of_edge(Lowering *lowering, LLVMBasicBlockRef from, LLVMBasicBlockRef to);

// waiting.c
void find_waiting_loops(Lowering *lowering);
// POLLS if such a loop waits on this load, atomic or reading of the clock; else 0.
uint8_t polling_flag(Lowering *lowering, LLVMValueRef read);

// rows.c
unsigned rows_of_type(Lowering *lowering, LLVMTypeRef type);
unsigned width_of(const Lowering *lowering, LLVMValueRef value);
Row new_rows(Lowering *lowering, UnitKind kind, unsigned count);
Row constant_row(Lowering *lowering, uint32_t value);
Row constant_rows(Lowering *lowering, uint64_t value, unsigned count);
Row argument_rows(Lowering *lowering, uint32_t offset, LLVMTypeRef type);
Row value_rows(Lowering *lowering, LLVMValueRef value);
Row operand_rows(Lowering *lowering, LLVMValueRef instruction, unsigned index);
// Says where an IR instruction's result is.
void bind_result(Lowering *lowering, LLVMValueRef instruction, Row rows);
Instruction *emit(Lowering *lowering, Instruction instruction);
// Emits an arithmetic instruction, and returns its result.
Row compute(Lowering *lowering, Opcode opcode, Row a, Row b, Row c);
void emit_moves(Lowering *lowering, Row to, Row from, unsigned count);

// lower.c
void lower_blocks(Lowering *lowering);

// lower_arithmetic.c. False if the instruction is not of this kind.
bool lower_arithmetic(Lowering *lowering, LLVMValueRef instruction);
bool lower_arithmetic_intrinsic(Lowering *lowering, LLVMValueRef call, const char *name);
Row compare_integers(Lowering *lowering, LLVMIntPredicate predicate, LLVMValueRef a,
                     LLVMValueRef b);
// An integer in one row, two or four, with its sign or zeros in all the spare bits.
Row extend(Lowering *lowering, LLVMValueRef value, unsigned rows, bool is_signed);

// lower_memory.c
bool lower_memory(Lowering *lowering, LLVMValueRef instruction);
bool lower_memory_call(Lowering *lowering, LLVMValueRef call, const char *name);
void emit_fence(Lowering *lowering, Row ordering);
uint32_t local_object(Lowering *lowering, LLVMValueRef alloca);
void mark_wide_accesses(Lowering *lowering);

// lower_call.c
void lower_call(Lowering *lowering, LLVMValueRef call);
// Emits the instruction with rows for the call's result.
void emit_for(Lowering *lowering, LLVMValueRef call, Instruction instruction);
unsigned constant_argument(Lowering *lowering, LLVMValueRef call, unsigned index);
// Applies a function of sim/vm/library.h to an instruction's first operands.
Row call_library(Lowering *lowering, LLVMValueRef instruction, const char *name, unsigned count);

// lower_rare.c. False if the call is not of this kind.
bool lower_rare_builtin(Lowering *lowering, LLVMValueRef call, const char *name);
bool lower_launch(Lowering *lowering, LLVMValueRef call);

// lower_matrix.c
void lower_mma(Lowering *lowering, LLVMValueRef call);
void lower_matrix_access(Lowering *lowering, LLVMValueRef call);

// checks.c
// Adds what the instruction needs to the drafts that it has just become, from `first` on.
void add_checks(Lowering *lowering, LLVMValueRef instruction, size_t first);
void lower_check(Lowering *lowering, LLVMValueRef call);
void plan_round_counters(Lowering *lowering);
void start_round_counters(Lowering *lowering, LLVMBasicBlockRef from, LLVMBasicBlockRef to);
void count_round(Lowering *lowering, const LaidLoop *loop);

// variables.c
bool lower_variable_call(Lowering *lowering, LLVMValueRef call, const char *name);

// An instruction's operands, for a pass that renames their rows.
typedef struct {
    Row *row;
    unsigned count;
} Operand;

static inline void list_operands(Instruction *instruction, Operand operands[OPERAND_COUNT]) {
    Row *rows[OPERAND_COUNT] = {&instruction->a, &instruction->b, &instruction->c, &instruction->d,
                                &instruction->ordering};
    for (unsigned i = 0; i < OPERAND_COUNT; i++)
        operands[i] = (Operand){rows[i], operand_of(instruction, i).count};
}

// tidy.c
void tidy_drafts(Lowering *lowering);

// registers.c
void assign_registers(Lowering *lowering);
// The kernel's row for a draft's. It is given one if need be.
Row final_row(Lowering *lowering, Row row);

// lines.c
bool is_same_line(const Lowering *lowering, Site a, Site b);
void finish_code(Lowering *lowering);

// scopes.c
void finish_variables(Lowering *lowering, uint32_t first_variable);

#endif
