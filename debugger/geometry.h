// The shapes that a kernel gives to flat memory, which no declaration states: how wide a buffer's
// rows are, and which pointers carve up dynamic shared memory.
#ifndef DEBUGGER_GEOMETRY_H
#define DEBUGGER_GEOMETRY_H

#include "sim/replay/scene.h"

// An access at `address`, or past it, whose index goes by rows of this many bytes.
typedef struct {
    uint64_t address, bytes;
    bool is_from_argument;
} Pitch;

// A pointer variable whose value is the same in every thread, from start to end.
typedef struct {
    const Variable *variable;
    uint64_t address;
} FixedPointer;

// Starts as {0}.
typedef struct {
    const RecordedLaunch *launch;
    Pitch *pitches; // stb_ds arrays
    FixedPointer *pointers;
} Geometry;

// Reads the launch's code and arguments, unless it has already. Nothing is run.
void geometry_update(Geometry *geometry, const RecordedLaunch *launch);
void geometry_free(Geometry *geometry);
// Divides the scene's dynamic shared memory into its parts, and gives flat arrays their widths.
void geometry_apply(const Geometry *geometry, Scene *scene);

// How many cells make a row when the array is drawn: those of its last dimension, of its width, or
// of a struct. 0 if it is one strip.
uint64_t matrix_width(const Array *array);
// Whether each row is one struct.
bool is_struct_table(const Array *array);
// "tile[2]", "bodies[5]", or for a flat matrix the first cell of the row: "in[40..]".
Label matrix_row_name(const Array *array, uint64_t row);
// "3", or a member: "pos.x".
Label matrix_column_name(const Array *array, uint64_t column);

#endif
