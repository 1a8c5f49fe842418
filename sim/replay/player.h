// Plays a recorded launch again, on the recording's stage. There is one stage, so starting a
// player spoils whatever an earlier one left there, a Scene included.
#ifndef SIM_REPLAY_PLAYER_H
#define SIM_REPLAY_PLAYER_H

#include "sim/replay/recording.h"

typedef struct {
    Recording *recording;
    const RecordedLaunch *recorded;
    Launch *launch;
    size_t next_turn; // of the launch's: the first whose memory is still to be put in place
} Player;

typedef struct {
    uint64_t number; // from 1: the launch's `moves` once it is made
    uint64_t block;
    unsigned warp;
    LaneMask lanes;
    uint32_t pc;
    bool is_collective; // it holds a shuffle or a vote, so its lanes cannot be shown one by one
} PlayedMove;

// Straight after the launch's first `moves` moves, with nobody observing.
Player player_start(Recording *recording, size_t launch, uint64_t moves);
void player_stop(Player *player);
// Replaces the observer.
void player_observe(Player *player, Observer observer);

// Goes forwards, but not past the end of the recording.
void player_run(Player *player, uint64_t until);
// Does what comes before the next move, and describes it. False if there is none.
bool player_next(Player *player, PlayedMove *move);

// NULL if it is not resident.
Block *player_block(const Player *player, uint64_t index);

// Moves number `first` to `last`, or as many of them as there are, as an stb_ds array.
PlayedMove *list_moves(Recording *recording, size_t launch, uint64_t first, uint64_t last);

// Whether the block has finished a line with `move`, seeing that `next` follows.
bool move_ends_line(const Machine *machine, const Kernel *kernel, const PlayedMove *move,
                    const PlayedMove *next);
Place move_place(const Machine *machine, const Kernel *kernel, const PlayedMove *move);
bool on_same_line(Place a, Place b);

#endif
