// Short names for what a scene holds, the same in every face.
#ifndef DEBUGGER_LABELS_H
#define DEBUGGER_LABELS_H

#include "sim/replay/scene.h"

// Floats are rounded to a few digits, and pointers are named.
Label short_value(const Scene *scene, Value value);
Label thread_label(const Scene *scene, unsigned thread);
// "iteration 2/3": which time round its loop the block is; or "".
Label iteration_label(const Scene *scene);
// "a shuffle down", "atomicAdd"
const char *collective_name(WarpstepCollective kind);
const char *atomic_name(const Instruction *instruction);

#endif
