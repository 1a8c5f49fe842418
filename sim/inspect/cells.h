// Bytes as the user thinks of them: arrays of typed cells, with the names that the source gave.
// A *cell* is one scalar, so `float2 p[4]` has eight, from `p[0].x` to `p[3].y`.
#ifndef SIM_INSPECT_CELLS_H
#define SIM_INSPECT_CELLS_H

#include "gpu/trace/trace.h"
#include "sim/bytecode.h"

// Short text, passed by value so that nobody has to free it. Longer text is cut.
typedef struct {
    char text[96];
} Label;

PRINTF_LIKE(1, 2) Label label_format(const char *format, ...);
// "1 thread", "3 threads"
Label amount(uint64_t count, const char *noun);

// ---- Values

typedef struct {
    const Type *type; // a scalar; NULL if there is no value here at all
    uint64_t bits;    // zero-extended
    bool defined;
} Value;

bool type_is_scalar(const Type *type);
enum trace_type type_in_trace(const Type *scalar);

// `definedness` may be NULL, for bytes that all hold a value.
Value value_load(const Type *scalar, const uint8_t *bytes, const uint8_t *definedness);
bool value_equal(Value a, Value b);
double value_number(Value value);
// The shortest exact text: "28", "0.1", "0x100000000010"; "?" if undefined; "" if there is none.
Label value_label(Value value);

// ---- Arrays

// `count` elements in a row, within one object. An element may itself be an array or a struct.
typedef struct {
    Label name;
    uint32_t object; // id
    Space space;
    const Type *element;
    uint64_t offset; // of the first element, in the object
    uint64_t count;
    int64_t first_index; // below 0 if the name is a pointer into the middle of the object
    uint64_t width;      // elements in a row, if the kernel indexes flat memory as a matrix; or 0
    bool is_single;      // a scalar or a struct, which has no index
} Array;

// The array that `size` bytes of this type make. With no type they count as ints.
Array array_of_type(const char *name, const Type *type, uint64_t size);
// The same for what a pointer, to `pointed` bytes into the object, makes of bytes `first` to `end`.
Array array_of_pointer(const char *name, const Type *element, uint64_t pointed, uint64_t first,
                       uint64_t end);

uint64_t type_cell_count(const Type *type);
uint64_t array_cell_count(const Array *array);
// How many cells make a row of an array of several dimensions; 0 if it has only one.
uint64_t array_row_length(const Array *array);
bool array_contains(const Array *array, uint32_t object, uint64_t offset);

typedef struct {
    const Type *type;
    uint64_t offset; // in the object
} Cell;

// Cells are numbered from 0, in the order of their declaration.
Cell array_cell(const Array *array, uint64_t index);
// The number of the cell that holds this byte of the object, which must be in the array.
uint64_t array_cell_at(const Array *array, uint64_t offset);
// `bytes` and `definedness` are the whole object's.
Value array_value(const Array *array, uint64_t index, const uint8_t *bytes,
                  const uint8_t *definedness);

// Names the part that `size` bytes at this offset of the object use: "tile[2][3]", "p[4].x", or
// "p[4]" if they cover it. The offset may be out of bounds: "in[-1]".
Label array_part_name(const Array *array, int64_t offset, uint64_t size);
Label array_cell_name(const Array *array, uint64_t index);

// The elements that hold cells `first` up to, but without, `end`: "out[8..14]".
Label array_range_name(const Array *array, uint64_t first, uint64_t end);

#endif
