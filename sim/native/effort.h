// What checking costs, in *steps* of some 25 nanoseconds on a desktop CPU. A simple line of one
// warp is a step. Counting these, and not seconds, makes every run check the same blocks.
#ifndef SIM_NATIVE_EFFORT_H
#define SIM_NATIVE_EFFORT_H

#include "sim/vm/observer.h"

// For an average move of this kernel, without its accesses.
double steps_per_move(const Kernel *kernel);

// The race checker takes neighbouring words all at once, and anything else lane by lane.
static inline unsigned steps_for_access(const Access *access) {
    enum { STEPS_FOR_RUN = 4, STEPS_FOR_SHARED = 8, STEPS_FOR_SCATTERED = 16 };
    if (access->contiguous && access->size >= sizeof(uint32_t) && access->kind <= ACCESS_WRITE)
        return STEPS_FOR_RUN;
    return access->object->space == SPACE_SHARED ? STEPS_FOR_SHARED : STEPS_FOR_SCATTERED;
}

#endif
