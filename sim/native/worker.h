// Workers run the blocks that the checkers do not see, one worker on each core. Only the files of
// sim/native include this.
//
// Blocks that do not race give the same results in any order, apart from a few actions: an atomic
// in global memory, printf, and a fault. Before one of those a worker waits until every earlier
// block has ended, so they happen in the order of the blocks, as they do in the interpreter.
#ifndef SIM_NATIVE_WORKER_H
#define SIM_NATIVE_WORKER_H

#include "sim/native/pool.h"
#include "sim/vm/execute.h"

#include <pthread.h>
#include <stdatomic.h>

// One atomic of one group. If nobody reads its result it can be put off, so that its block need
// not wait.
typedef struct {
    const Instruction *instruction;
    uint8_t *bytes; // of the object
    LaneMask lanes;
    uint32_t offsets[MAX_LANES], values[2][MAX_LANES];
} AtomicUpdate;

#define NO_BLOCK UINT64_MAX

// NOLINTBEGIN(clang-analyzer-optin.performance.Padding): busy counters get cache lines of their own
typedef struct {
    _Alignas(64) NativeContext context; // first, so that generated code can hand the worker back
    Pool *pool;
    pthread_t thread;

    // A private copy of the machine, which has the real memory but none of the observers.
    Machine machine;
    Launch launch;
    Executor executor;
    Block *block;  // NULL until the worker takes part in this launch
    Group *groups; // an stb_ds array, as are the next two
    uint32_t *open_windows;
    AtomicUpdate *deferred;
    uint8_t *group_memory;
    const Object *atomic_object; // whose use by atomics has been noted
    bool is_earliest;            // every block before its batch has ended
    uint64_t moves, move_limit;

    _Alignas(64) _Atomic uint64_t batch; // its first block, or NO_BLOCK
} Worker;

struct Pool {
    Worker *workers; // the first is the caller's own thread
    unsigned worker_count, started_count;

    pthread_mutex_t lock; // of what follows, up to `range`
    pthread_cond_t has_work;
    _Atomic uint64_t ranges_begun;
    _Atomic unsigned busy_count;
    bool is_open, is_ending;
    MemoryUse *use;
    BlockRange range;
    uint64_t batch_size;

    _Alignas(64) _Atomic uint64_t next_block;
    _Atomic bool has_failed;
};

// NOLINTEND(clang-analyzer-optin.performance.Padding)

// pool.c: returns once every earlier block has ended, and the deferred atomics are done. False if
// one of those blocks has ended the launch.
bool wait_for_earlier_blocks(Worker *worker);
bool is_earliest(Worker *worker);
// Returns whether stores must mark the object's bytes as defined.
bool note_use(Worker *worker, Object *object, bool reads, bool writes);
void note_unknown_effect(Worker *worker);

// worker.c
void worker_run_block(Worker *worker, uint64_t index);
void worker_end_launch(Worker *worker);
void worker_free(Worker *worker);
Executor *aim_executor(Worker *worker, const Group *group, const Instruction *instruction,
                       LaneMask lanes);
// Has the interpreter carry out one instruction.
void interpret_instruction(Worker *worker, Group *group, const Instruction *instruction,
                           LaneMask lanes);

// carry_out.c
bool carry_out(NativeContext *context, Group *group, uint32_t pc, LaneMask lanes);

// atomics.c: false if the interpreter must do it.
bool update_atomically(Worker *worker, Group *group, const Instruction *atomic, LaneMask lanes);
void apply_deferred_atomics(Worker *worker);

// Where a byte of one lane's local memory is.
static inline uint8_t *local_byte(const Group *group, unsigned width, unsigned lane,
                                  size_t offset) {
    return group->local + (offset / LOCAL_WORD * width + lane) * LOCAL_WORD + offset % LOCAL_WORD;
}

static inline void read_local(const Group *group, unsigned width, unsigned lane, size_t offset,
                              uint8_t *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) bytes[i] = *local_byte(group, width, lane, offset + i);
}

static inline void write_local(const Group *group, unsigned width, unsigned lane, size_t offset,
                               const uint8_t *bytes, size_t size) {
    size_t done = 0;
    for (; offset % LOCAL_WORD == 0 && done + LOCAL_WORD <= size; done += LOCAL_WORD)
        memcpy(local_byte(group, width, lane, offset + done), bytes + done, LOCAL_WORD);
    for (; done < size; done++) *local_byte(group, width, lane, offset + done) = bytes[done];
}

#endif
