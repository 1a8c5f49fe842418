// The device's memory at one moment. Snapshots share the pages that did not change between them,
// so a long run costs about as much as it wrote.
#ifndef SIM_REPLAY_SNAPSHOT_H
#define SIM_REPLAY_SNAPSHOT_H

#include "sim/inspect/cells.h"
#include "sim/vm/memory.h"

// One object at one moment.
typedef struct Image Image;

typedef struct {
    Image **images;       // stb_ds array, of the objects that were live, in the order of their ids
    const Memory *source; // which must last as long as the snapshot is restored from
    size_t object_count;  // that had been made, freed ones too
} Snapshot;

// What the snapshots of one memory have in common. Starts as {0}.
typedef struct {
    Snapshot latest;
    uint64_t bytes; // that all of them take
} Archive;

Snapshot snapshot_take(Archive *archive, const Memory *memory);
void snapshot_free(Archive *archive, Snapshot *snapshot);
// The bytes of the objects that may have changed since the last snapshot.
uint64_t archive_pending_bytes(const Archive *archive, const Memory *memory);

// A scalar; none if the object did not exist then.
Value snapshot_value(const Snapshot *snapshot, uint32_t object, Cell cell);

// What was last put into a memory, so that the next time only the differences are. Starts as {0}.
typedef struct {
    const Image *image;
    uint64_t version;
} Restored;

// Makes another memory of the same module equal to the snapshot. `restored` is an stb_ds array,
// and no snapshot that it has seen may be freed while it is in use.
void snapshot_restore(const Snapshot *snapshot, Memory *memory, Restored **restored);

#endif
