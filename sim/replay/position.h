// A cursor on a recorded run, and the steps that move it. Stepping never changes the run.
#ifndef SIM_REPLAY_POSITION_H
#define SIM_REPLAY_POSITION_H

#include "sim/replay/player.h"

// A position is just after something happened. A move runs a line for many lanes at once; to show
// it one thread at a time, its highest lanes can be held back.
typedef struct {
    size_t launch;  // index into the recording's launches
    uint64_t block; // the one in view
    uint64_t moves;
    unsigned held_back; // lanes of the last move
    bool at_start;      // the block is about to make its first move
} Position;

// Below 0 if `a` comes first. Launches count in the order in which they started.
int position_compare(Position a, Position b);

// The block must have started: see recorded_block.
Position block_start_position(const Recording *recording, size_t launch, uint64_t block);
Position block_end_position(const Recording *recording, size_t launch, uint64_t block);
// The block has just met at its barrier `number`, from 1. With 0 it is at its start; if it has not
// that many, at its end, and the result is false.
bool barrier_position(const Recording *recording, size_t launch, uint64_t block, uint64_t number,
                      Position *position);
// How many barriers the block in view has reached.
uint64_t barriers_reached(const Recording *recording, Position position);
Position launch_start_position(const Recording *recording, size_t launch);
bool finding_is_at(const Recording *recording, const Finding *finding, Position position);

// The rest replay a little, and so spoil any Scene.

// Straight after a move, with its block in view.
Position position_after(Recording *recording, size_t launch, uint64_t moves);
Position launch_end_position(Recording *recording, size_t launch);
// False if the host was at fault, or the recording does not go that far.
bool finding_position(Recording *recording, const Finding *finding, Position *position);

typedef enum {
    BY_THREAD,
    BY_LINE,    // all the warps that run the same line one after another
    BY_BARRIER, // also a block's start and end
    BY_BLOCK,   // to the same barrier of another block, going round at the ends
    BY_LAUNCH,
} Stride;

typedef enum { BACKWARDS = -1, FORWARDS = 1 } Direction;

// At either end of the recording, it stays where it is.
Position position_step(Recording *recording, Position from, Stride stride, Direction direction);

#endif
