// The memory that one thread, one warp or the block has read and written since the block began.
#ifndef DEBUGGER_FOOTPRINT_H
#define DEBUGGER_FOOTPRINT_H

#include "sim/replay/scene.h"

enum { WAS_READ = 1, WAS_WRITTEN = 2 };

typedef struct {
    uint32_t object;
    uint64_t size;
    uint8_t *uses; // by byte: WAS_READ and WAS_WRITTEN
} ObjectUses;

// Starts as {0}.
typedef struct {
    Position position;
    unsigned first_thread, end_thread;
    bool is_partial; // the block has run so long that its first lines are left out
    ObjectUses *objects;
} Footprint;

// Of the threads from `first` up to, but without, `end`. Returns whether it had to replay, which
// spoils the scene.
bool footprint_update(Footprint *footprint, const Scene *scene, unsigned first, unsigned end);
void footprint_free(Footprint *footprint);
unsigned footprint_uses(const Footprint *footprint, const Array *array, uint64_t index);

#endif
