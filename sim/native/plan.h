// What the generator must know about a kernel before it writes any code.
//
// Generated code runs a group of lanes as the interpreter runs a warp: the lanes with the lowest
// program counter go first, while the others *wait* further down (see sim/vm/warp.h). Two facts,
// worked out here, make it fast.
//
// - Where lanes may be waiting is known for each segment of the code. A result must be blended
//   into the old value only if the lanes that wait will read it. Otherwise it replaces the vector.
// - Many values are *linear*: lane n holds base + n * stride. Such a value is kept as its base
//   alone. A branch on values with stride 0 does not split the lanes, and an address whose stride
//   is the size of the access is one load or store of the CPU's.
#ifndef SIM_NATIVE_PLAN_H
#define SIM_NATIVE_PLAN_H

#include "sim/native/interface.h"

typedef enum { SHAPE_UNSET, SHAPE_LINEAR, SHAPE_VARYING } ShapeKind;

// What is known about a value in the lanes that are running.
typedef struct {
    uint8_t kind;     // ShapeKind
    uint8_t zeros;    // if linear: so many low bits of the base are 0
    bool is_constant; // then `value` is the base
    int32_t stride;
    uint32_t object; // 1 + the static object that a pointer was derived from, or 0
    uint64_t value;
} Shape;

typedef enum {
    ROW_NARROW,   // a cell of 32 bits
    ROW_LOW,      // with the next row, a cell of 64 bits
    ROW_HIGH,     // that next row
    ROW_CONSTANT, // these three are never written
    ROW_ARGUMENT,
    ROW_SPECIAL,
} RowKind;

typedef struct {
    RowKind kind;
    uint32_t value;    // of a constant
    bool holds_floats; // only results of float arithmetic, and numbers that are not NaN
    bool is_used;
} RowFacts;

enum { NOWHERE = -1 };

// Instructions that lanes enter only at the first and leave only after the last: a basic block.
// Sets of cells are arrays by the cell's first row.
typedef struct {
    uint32_t first, end;
    int targets[2];   // segments, or NOWHERE
    int waits_from;   // lanes may wait here while that segment and later ones run; or NOWHERE
    int next_waiting; // the first later segment where lanes may wait while this one runs
    bool diverges;
    bool *live_in, *live_out;
    bool *guarded; // the cells that waiting lanes will read
    Shape *shapes; // on arrival; NULL if no lanes can get here
} Segment;

// Arrays of unstated length are stb_ds arrays.
typedef struct {
    const Kernel *kernel;
    const Module *module;
    Extent block;
    unsigned warp_size;
    unsigned width;
    bool keeps_order, has_barrier;
    bool has_linear_threads; // threadIdx.x is linear in each group, and y and z are uniform
    RowFacts *rows;          // kernel->row_count of them
    Segment *segments;
    bool *ignores_result; // see NativeCode
} Plan;

// Whether a block of this kernel affects nothing but memory and the output, and never depends on
// another block that has not finished. Only such blocks can run out of the checkers' sight.
bool can_run_unchecked(const Kernel *kernel);

// False if the kernel must stay with the interpreter. Either way, free the plan.
bool plan_kernel(Plan *plan, const Launch *launch);
void plan_free(Plan *plan);

// shapes.c
void find_shapes(Plan *plan);
Shape shape_of_rows(const Plan *plan, const Shape *shapes, RowRange rows);
Shape shape_of_result(const Plan *plan, const Shape *shapes, const Instruction *instruction);
// Brings `shapes` up to date with an instruction of this segment.
void note_result(const Plan *plan, const Segment *segment, Shape *shapes,
                 const Instruction *instruction);
// The same for a value that is written to a whole cell or to half of one.
void note_write(const Plan *plan, const Segment *segment, Shape *shapes, RowRange rows,
                Shape shape);
// The segment at which the group looks for lanes next, once some have been sent to `target`.
int next_segment(const Segment *segment, int target);

static inline bool is_uniform(Shape shape) { return shape.kind != SHAPE_VARYING && !shape.stride; }
static inline bool is_cell(const Plan *plan, Row row) { return plan->rows[row].kind <= ROW_HIGH; }

// The cell that a row is part of.
static inline RowRange cell_of(const Plan *plan, Row row) {
    RowKind kind = plan->rows[row].kind;
    return (RowRange){row - (kind == ROW_HIGH), kind == ROW_LOW || kind == ROW_HIGH ? 2 : 1};
}

// The first piece of a range that lies in one cell: the whole cell, or one row of it.
static inline RowRange first_piece(const Plan *plan, RowRange rows) {
    return (RowRange){rows.first, rows.count > 1 && plan->rows[rows.first].kind == ROW_LOW ? 2 : 1};
}

#define FOR_EACH_PIECE(piece, plan, range)                                                         \
    for (RowRange piece##_rest = (range), piece;                                                   \
         piece##_rest.count && ((piece) = first_piece(plan, piece##_rest), true);                  \
         piece##_rest.first += (piece).count, piece##_rest.count -= (piece).count)

static inline RowRange result_of(const Instruction *instruction) {
    return (RowRange){instruction->result, result_rows(instruction)};
}

static inline const Instruction *last_instruction(const Plan *plan, const Segment *segment) {
    return &plan->kernel->code[segment->end - 1];
}

// Bit 0 is set if the opcode's result is a float, and bits 1 to 3 if a, b and c are.
unsigned float_operands(const Instruction *instruction);

#endif
