// What a CHECK instruction asks the checkers to look at. Kernels' headers include this file too.
#ifndef WARPSTEP_CHECKS_H
#define WARPSTEP_CHECKS_H

typedef enum {
    // `a` indexes a row or a field of `immediate` elements, for the next access.
    WARPSTEP_CHECK_SUBSCRIPT,
    // `a` tells apart the rounds of the loops around the next barrier.
    WARPSTEP_CHECK_ROUND,
    // `a` is the result of the instruction before, which can make a NaN or an infinity.
    WARPSTEP_CHECK_FINITE,
    // The next instruction adds a term to the running sum `a`, a float.
    WARPSTEP_CHECK_SUM,
    // `a` is a mask of lanes, of which the program keeps only 32 bits.
    WARPSTEP_CHECK_NARROWED_MASK,
    // `a` comes from a function that may err in its last place, and is cut to an integer.
    WARPSTEP_CHECK_TRUNCATED,
    // The next printf has `immediate` values.
    WARPSTEP_CHECK_LONG_PRINTF,
    // A thread computes an index into a constant array, whose name is string `immediate`.
    WARPSTEP_CHECK_CONSTANT_TABLE,
    // `a` is the address of an atomic on a vector.
    WARPSTEP_CHECK_VECTOR_ATOMIC,
} WarpstepCheck;

#endif
