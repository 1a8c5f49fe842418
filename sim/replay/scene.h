// Everything that can be seen at one position: the machine's state, and what led up to it.
#ifndef SIM_REPLAY_SCENE_H
#define SIM_REPLAY_SCENE_H

#include "sim/replay/position.h"

// One thread's use of shared or global memory.
typedef struct {
    uint64_t move, block;
    uint64_t before, after;      // the bytes; the same for a read
    uint64_t before_definedness; // a byte for each of them
    uint32_t object, offset, pc;
    uint16_t thread;
    uint8_t size;
    uint8_t kind; // AccessKind
    bool after_defined;
    bool lands; // the end of an asynchronous copy, whose start was a write that left it undefined
} Touch;

bool touch_reads(const Touch *touch);
bool touch_writes(const Touch *touch);
bool touch_is_atomic(const Touch *touch);

// A shuffle, vote or __syncwarp. Arrays are by lane.
typedef struct {
    uint64_t move;
    unsigned warp;
    uint32_t pc;
    WarpstepCollective kind;
    LaneMask lanes, mask, undefined_results;
    uint64_t values[MAX_LANES], results[MAX_LANES];
    uint8_t sources[MAX_LANES];
} SeenExchange;

// The latest matrix instruction of a warp. A load or a store has one of the four matrices.
typedef struct {
    uint64_t move;
    unsigned warp, first_lane;
    uint32_t pc;
    bool has[WARPSTEP_D + 1]; // by WarpstepOperand
    Matrix matrices[WARPSTEP_D + 1];
} SeenMatrices;

typedef struct {
    uint64_t move;
    unsigned warp;
    uint32_t pc;
    LaneMask lanes;
} SeenInstruction;

// Starts as {0}. It is good until something else is played from its recording.
typedef struct {
    Position position;
    Player player;
    const Machine *machine;
    const Launch *launch;
    const Kernel *kernel;
    const RecordedLaunch *recorded;
    const Block *block; // NULL only if the launch failed before it had one

    RecordedBarrier *barriers; // all of the block's, past and future
    size_t barriers_reached;
    bool at_barrier, at_end; // the last thread has just arrived; it has just exited
    // A *phase* runs from one barrier to the next. These are counts of moves.
    uint64_t phase_start, previous_phase_start;

    bool has_move; // the block in view has just made `move`, or part of it
    PlayedMove move;
    LaneMask held_back;
    uint64_t line_start; // the moves after this one ran the same line, in other warps
    Block *before_move;

    // stb_ds arrays, oldest first, and without what is held back.
    Touch *touches;                // this phase and the last, or as much as was quick to replay
    SeenExchange *exchanges;       // likewise
    SeenMatrices *matrices;        // by warp; `move` is 0 if the warp has used none lately
    SeenInstruction *instructions; // of the latest moves
    char *printed;                 // by `move`
    Array *shared;
    Array *buffers; // the parameters', then any others that were touched
} Scene;

void scene_capture(Scene *scene, Recording *recording, Position position);
// The same for a later position of the same block, with no lane held back in either. It goes on
// from where the scene stands, which must not have been spoilt, and so replays far less.
void scene_advance(Scene *scene, Position position);
void scene_free(Scene *scene);

// The state that holds a thread's registers: a lane that is held back has not moved yet.
const Block *scene_block_of(const Scene *scene, unsigned thread);
// The thread that moved last. The scene must have a move.
unsigned scene_actor(const Scene *scene);
Place scene_place(const Scene *scene, uint32_t pc);
// The barrier that belongs to the present round of a loop: the one just passed, if the loop's
// counter is still as it was there, and otherwise the next. An index, perhaps past the last.
size_t scene_round_barrier(const Scene *scene);
// "offset = 2", or "".
Label scene_loop_variables(const Scene *scene);

// A local as the thread sees it; none if it has no such variable in scope.
Value scene_variable(const Scene *scene, unsigned thread, const char *name);
// A shared array, a buffer, or a __device__ variable. False if there is none of that name.
bool scene_find_array(const Scene *scene, const char *name, Array *array);
Value scene_cell(const Scene *scene, const Array *array, uint64_t index);

#endif
