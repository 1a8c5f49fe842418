// A program's run, kept so that any moment of it can be brought back.
//
// Almost nothing that happens is logged. Given the same memory, a launch repeats exactly, so it is
// enough to keep the memory at the start of each of its turns, and checkpoints to start from.
#ifndef SIM_REPLAY_RECORDING_H
#define SIM_REPLAY_RECORDING_H

#include "sim/check/checks.h"
#include "sim/inspect/inspect.h"
#include "sim/native/sampler.h"
#include "sim/replay/snapshot.h"
#include "sim/runtime/session.h"

// Moments within a launch are counts of the moves that it has made.
typedef struct {
    uint64_t index; // in the grid
    uint64_t started, ended;
    size_t first_barrier, end_barrier; // its own are among these of the launch's
    bool finished;                     // otherwise it ended with the launch or the recording
} RecordedBlock;

typedef struct {
    uint64_t moves; // when the last thread had arrived
    uint64_t block;
    uint32_t pc;
    const Variable *counter; // of the innermost loop around it that has one, or NULL
    uint64_t counter_bits;
} RecordedBarrier;

typedef struct {
    Launch *launch;
    Snapshot memory;
} Checkpoint;

typedef struct {
    LaunchConfig config;   // with no operation
    uint32_t operation;    // Operation.sequence
    uint64_t number;       // from 0, in the order in which the host issued launches
    uint64_t trace_number; // the same among those that a trace lists; otherwise UINT64_MAX
    uint64_t moves;
    LaunchState state;
    RecordedBlock *blocks; // in order of starting; never empty. These four are stb_ds arrays
    RecordedBarrier *barriers;
    Checkpoint *checkpoints; // the first is at move 0
    size_t *turns;           // indices into the recording's
} RecordedLaunch;

// A stretch of one launch during which nobody else changed memory.
typedef struct {
    size_t launch;
    uint64_t started, ended;
    Snapshot memory;    // at its start
    size_t host_writes; // how many came before it
    // If not 0, the blocks before this one ran outside the sample, and `memory` has their results.
    uint64_t next_block;
    uint32_t *written; // ids of the objects that it may have written
} Turn;

// By host code, a copy or a fill.
typedef struct {
    uint32_t object;
    Site site;
    uint64_t offset, size;
    const char *call; // "cudaMemcpy"; NULL for a plain store
} HostWrite;

// Told now and then how far a long job has got (below 0: unknown). Raising `interrupt` ends the job
// early.
typedef struct {
    void (*report)(void *context, const char *activity, double fraction);
    void *context;
    const volatile sig_atomic_t *interrupt;
} Progress;

#define DEFAULT_HISTORY_BYTES ((uint64_t)1 << 30)

typedef struct {
    MachineOptions machine;
    SessionOptions session; // its one hook is launch_issued; its program must outlive the run
    CheckLevel checks;
    uint64_t history_bytes; // 0 for the default
    // Moves from one checkpoint to the next; 0 for the default. It grows to keep the budget.
    uint64_t checkpoint_interval;
    // NULL records every block. Otherwise only those of the sample, as a big `run` checks them.
    const SamplerOptions *sampling;
    Progress progress;
    // May be NULL. Called before the program starts, to attach more observers.
    void (*prepare)(void *context, Machine *machine);
    void *context;
} RecordOptions;

typedef struct {
    RecordedLaunch *launches; // in order of starting. These three are stb_ds arrays
    Turn *turns;              // in order of time
    HostWrite *host_writes;
    bool out_of_history; // the program went on, but the recording did not
    Findings findings;
    const SessionOutcome *outcome;

    Archive archive;
    Session *session;
    Sampler *sampler;  // NULL without sampling
    Machine *original; // as the program left it

    // Where the run is played again: see player.h.
    Machine *stage;
    Restored *restored;
} Recording;

// Runs the program to its end. NULL if its variables do not fit in memory.
Recording *recording_make(const RecordOptions *options);
void recording_free(Recording *recording);

// NULL if the block never started.
const RecordedBlock *recorded_block(const RecordedLaunch *launch, uint64_t index);
// The block's own barriers, as an stb_ds array that the caller frees.
RecordedBarrier *recorded_barriers(const RecordedLaunch *launch, uint64_t block);
// The turn in which the launch made its move number `moves`, from 1; for 0, its first.
size_t recorded_turn(const Recording *recording, size_t launch, uint64_t moves);
// Whether the host wrote, or another launch ran, since the turn before.
bool turn_follows_others(const Recording *recording, size_t turn);
bool turn_wrote(const Turn *turn, uint32_t object);

#endif
