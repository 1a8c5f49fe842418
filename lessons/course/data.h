// The data of one call: seeded inputs, and the outputs that the teacher's reference makes of them.
#ifndef LESSONS_COURSE_DATA_H
#define LESSONS_COURSE_DATA_H

#include "lessons/course/tolerance.h"
#include "sim/inspect/cells.h"

enum { MAX_CASE_CELLS = 1 << 24 };

// Arrays are by argument.
typedef struct {
    Sizes sizes;
    int64_t lengths[MAX_ARGUMENTS]; // of an array, in cells; of a number, its value
    uint8_t *given[MAX_ARGUMENTS], *expected[MAX_ARGUMENTS];
    Tolerance tolerances[MAX_ARGUMENTS]; // of the floats that are compared
    uint64_t cell_count;                 // of all arrays
    char *storage;
} CaseData;

// The name under which a folder may hold its reference already compiled.
#define COMPILED_REFERENCE "reference.so"

// Compiles reference.cpp, or finds it compiled. Returns the library's path, or NULL.
const char *reference_compile(Exercise *exercise);

// A cell's seeded value does not depend on the sizes, so a shorter input starts like a longer one.
bool case_data_make(CaseData *data, Exercise *exercise, const char *reference, const Sizes *sizes,
                    uint64_t seed);
void case_data_free(CaseData *data);

// Appends what the exercise's main() reads from its file.
void case_data_append(char **bytes, const Exercise *exercise, const CaseData *data);

// Puts the cells of an `any-order` array in rising order.
void sort_cells(const Type *type, uint8_t *bytes, size_t count);

// A cell passes only if it is shown to be close: NaN and undefined cells never are.
bool cell_is_right(Value found, Value expected, Tolerance tolerance);

#endif
