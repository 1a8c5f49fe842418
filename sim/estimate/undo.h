// Keeps what a rehearsal overwrites, a page at a time, so that the real launch finds memory
// untouched.
#ifndef SIM_ESTIMATE_UNDO_H
#define SIM_ESTIMATE_UNDO_H

#include "sim/vm/launch.h"

typedef struct SavedPage SavedPage;

typedef struct {
    const Memory *memory;
    SavedPage *pages; // an stb_ds map
    uint64_t last_page;
    Object *whole, saved_whole;
} Undo;

// Observers hear of a store before it is made, but of an atomic only afterwards.
void undo_before_atomic(Undo *undo, const Actor *actor);
void undo_note_access(Undo *undo, const Access *access);
// For the kernels' heap, whose allocator tells nobody what it writes.
void undo_save_whole(Undo *undo, uint64_t address);
void undo_all(Undo *undo);

#endif
