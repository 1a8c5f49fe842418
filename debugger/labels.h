// Short names for what a scene holds, the same in every face.
#ifndef DEBUGGER_LABELS_H
#define DEBUGGER_LABELS_H

#include "sim/replay/scene.h"

// Floats are rounded to a few digits, and pointers are named.
Label short_value(const Scene *scene, Value value);
// Rounded further, for a cell of a wide matrix.
Label brief_value(const Scene *scene, Value value);
// "sum", or "acc[12]".
Label variable_part_name(const Variable *variable, uint64_t part);
// Which time round its loop, from 1, the block meets at this one of its barriers.
size_t barrier_round(const RecordedBarrier *barriers, size_t index, size_t *rounds);
Label thread_label(const Scene *scene, unsigned thread);
// "iteration 2/3": which time round its loop the block is; or "".
Label iteration_label(const Scene *scene);
// "pull:6 ← step:20", or nothing if the thread is in the kernel itself. Appends, as append_text.
void append_call_stack(char **text, const Block *block, unsigned thread, uint32_t pc);
// "a shuffle down", "atomicAdd"
const char *collective_name(WarpstepCollective kind);
const char *atomic_name(const Instruction *instruction);

#endif
