// Writes a kernel as LLVM IR in which a value of all lanes is one vector. Only the generator's own
// files need more of this than generate_code.
//
// In the text, `$` stands for the number of lanes: <$ x i32> is a row, and i$ a set of lanes. Each
// cell has two variables, %s (its base, while it is linear) and %v (all lanes). clang keeps them in
// registers, and drops whichever is not needed.
#ifndef SIM_NATIVE_GENERATE_H
#define SIM_NATIVE_GENERATE_H

#include "sim/native/plan.h"

// The text of a module that defines the NativeFunction `run`; see append_text.
char *generate_code(const Plan *plan, NativeCode *code);

// Of a value, a label or a type in the IR.
typedef struct {
    char text[32];
} Name;

typedef struct {
    Name name; // a scalar if it is linear, and otherwise a vector
    unsigned bits;
    Shape shape;
} Value;

typedef struct {
    const Plan *plan;
    char *body, *definitions, *resumes; // see append_text
    struct {
        char *key;
        bool value;
    } *defined;
    unsigned names;
    size_t suspended_bytes;

    const Segment *segment;
    uint32_t pc;
    Shape *shapes;     // by row, at this point
    bool *has_raw_nan; // by row: a NaN there may still be the CPU's, and not yet the GPU's
    // The lanes that are running: as bits, as a vector of i1, and the lowest and highest as i32.
    Name lanes, mask, first_lane, last_lane;
} Generator;

// text.c
PRINTF_LIKE(1, 2) Name name_of_text(const char *format, ...);
PRINTF_LIKE(2, 3) void write_line(Generator *generator, const char *format, ...);
// Writes an instruction, and returns the name of its result.
PRINTF_LIKE(2, 3) Name write_value_of(Generator *generator, const char *format, ...);
Name new_label(Generator *generator);
void write_label(Generator *generator, Name label);
// Goes on if the condition holds, as it nearly always does, and otherwise to the label.
void continue_if(Generator *generator, Name condition, Name otherwise);
// Adds a declaration or a definition to the module, unless it is there already.
PRINTF_LIKE(2, 3) void define_once(Generator *generator, const char *format, ...);
// Whether a vector of i1 is false in all of the running lanes.
Name in_no_lane(Generator *generator, Name holds);
Name pointer_plus(Generator *generator, const char *pointer, size_t offset);
// A field of a Group, a Window or the NativeContext.
Name load_field(Generator *generator, const char *type, const char *pointer, size_t offset);
void store_field(Generator *generator, const char *type, const char *value, size_t offset);
Name masked_load(Generator *generator, unsigned count, unsigned bits, Name pointer, Name mask);
void masked_store(Generator *generator, unsigned count, unsigned bits, Name value, Name pointer,
                  Name mask);

// values.c
Name type_of(Value value);
Value constant_value(uint64_t number, unsigned bits);
Name splat(Generator *generator, Name scalar, unsigned bits);
Value as_vector(Generator *generator, Value value);
// Cuts a value to fewer bits, or extends it with zeros.
Value resized(Generator *generator, Value value, unsigned bits);
Value joined(Generator *generator, Value low, Value high);
// With a NaN as it happens to be, which is enough for float arithmetic.
Value read_raw(Generator *generator, RowRange rows);
Value read_rows(Generator *generator, RowRange rows);
void write_rows(Generator *generator, RowRange rows, Value value);
// Gives a cell the value that it had before the group stopped.
void restore_cell(Generator *generator, Row cell, Value value);
// To the warp's own rows and back, for the running lanes.
void spill_rows(Generator *generator, RowRange rows);
Value fetch_rows(Generator *generator, RowRange rows, Shape shape);
// Has the worker carry out the current instruction. Returns what the worker does, as an i1.
Name call_worker(Generator *generator);
void fetch_result(Generator *generator);

// generate.c
void spill_operands(Generator *generator, const Instruction *instruction);
// The running lanes stop in front of the current instruction, and those that wait go on.
void stop_lanes(Generator *generator);

// generate_collective.c
void generate_collective(Generator *generator, const Instruction *collective);

// generate_arithmetic.c
Value apply_formula(Generator *generator, const char *name, unsigned result_bits,
                    const Value operands[3]);
void generate_arithmetic(Generator *generator, const Instruction *instruction);
void generate_library_call(Generator *generator, const Instruction *instruction);

// generate_access.c
void generate_access(Generator *generator, const Instruction *instruction);

static inline bool is_vector(Value value) { return value.shape.kind == SHAPE_VARYING; }

#endif
