// When a float is close enough.
#ifndef LESSONS_COURSE_TOLERANCE_H
#define LESSONS_COURSE_TOLERANCE_H

#include "lessons/course/exercise.h"

// Rounding errors grow with the terms of a sum, not with its result: a cell in which they cancel is
// as inexact as its neighbours. So unless the teacher gives the absolute part, it is the relative
// part of a typical expected value. This fills it in. It reorders `expected`, an stb_ds array.
// `largest_input` is the size of the largest float that went in, or 0 if that is not known.
Tolerance tolerance_of(const Exercise *exercise, Tolerance stated, double *expected,
                       double largest_input);

// A number passes only if it is shown to be close, which NaN never is.
bool is_close(double found, double expected, Tolerance tolerance);

// Appends a line that says how far off a value is, and how far it may be.
void append_tolerance(char **text, double found, double expected, Tolerance tolerance);

#endif
