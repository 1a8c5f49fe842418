// Which block, and which line, each stretch of memory belongs to. It comes from what the threads
// do, past and future, and lets a view draw the edges of blocks and of halos.
#ifndef SIM_REPLAY_SURVEY_H
#define SIM_REPLAY_SURVEY_H

#include "sim/replay/position.h"

// Consecutive bytes that one block reads, or writes, on one line.
typedef struct {
    uint32_t object, first, end;
    uint64_t block;
    int line;
    bool is_write;
} MemoryClaim;

// Starts as {0}.
typedef struct {
    const Recording *recording;
    size_t launch;
    uint64_t block;
    MemoryClaim
        *claims; // stb_ds array. In shared memory, only the block's writes before it first met
} Survey;

// Looks at the block in view and its neighbours, unless it has already. Spoils any Scene.
void survey_update(Survey *survey, Recording *recording, Position position);
void survey_free(Survey *survey);

// The best claim to a byte: a write before a read, then the longer. NULL if there is none.
const MemoryClaim *survey_owner(const Survey *survey, uint32_t object, uint64_t offset);

#endif
