// A thread block: warps, the memory that they share, and their barrier.
#ifndef SIM_VM_BLOCK_H
#define SIM_VM_BLOCK_H

#include "sim/vm/warp.h"

// A program has 16, and there is one more for each tile that is wider than a warp.
enum { NAMED_BARRIERS = 16 + 32 };

typedef struct {
    uint32_t arrived, expected; // threads
    uint32_t waiting_warps;     // a bit for each
    uint32_t votes;
} NamedBarrier;

struct Block {
    Launch *launch;
    uint64_t index; // in the grid, x fastest
    unsigned thread_count, warp_count;
    Warp *warps;

    uint8_t *shared, *shared_definedness;
    size_t shared_bytes, dynamic_start; // the `extern __shared__` arrays are from there to the end
    uint8_t *local, *local_definedness; // [thread][kernel's local_bytes]

    uint32_t barriers_passed;
    unsigned turn;      // the warp that the schedule looks at first
    unsigned turn_lane; // and the lane, if it runs single threads
    bool at_grid_barrier;
    NamedBarrier named_barriers[NAMED_BARRIERS];
    uint32_t cluster_rounds; // of the cluster's barrier that are over

    void *storage; // one allocation holds the warps, their registers and the memory
    size_t storage_size;
};

// Where an object's bytes are. `size` is 0 if this block or thread has no such object.
typedef struct {
    uint8_t *bytes, *definedness;
    uint64_t size;
} Storage;

static inline Storage storage_part(Storage whole, uint64_t offset, uint64_t size) {
    if (offset + size > whole.size) return (Storage){0};
    return (Storage){whole.bytes + offset, whole.definedness + offset, size};
}

Storage local_storage(const Block *block, const Object *object, unsigned thread, unsigned depth);

// For any object, as this thread sees it: its block's instance if shared, and if local, that of
// the call at `depth` (0 for the kernel itself; the thread is at arrlen(warp->frames[lane])).
INLINED Storage block_storage(const Block *block, const Object *object, unsigned thread,
                              unsigned depth) {
    if (object->space == SPACE_LOCAL) return local_storage(block, object, thread, depth);
    if (object->space != SPACE_SHARED)
        return (Storage){object->bytes, object->definedness, object->is_freed ? 0 : object->size};
    Storage shared = {block->shared, block->shared_definedness, block->shared_bytes};
    if (object->declaration->is_dynamic)
        return storage_part(shared, block->dynamic_start, shared.size - block->dynamic_start);
    return storage_part(shared, object->declaration->offset, object->size);
}

// NULL if there is not enough memory.
Block *block_create(Launch *launch);
// Puts every thread at the kernel's entry.
void block_start(Block *block, uint64_t index);
// Fills the rows that say where in the grid it is. block_start does this itself.
void block_fill_position(Block *block);
Block *block_clone(const Block *block, Launch *launch);
void block_free(Block *block);

bool block_is_done(const Block *block);
// The barrier at which every live thread waits (that of the lowest, if they differ), or NULL.
const Instruction *block_full_barrier(const Block *block);

#endif
