// How a move is carried out. Only the machine's own files include this.
#ifndef SIM_VM_EXECUTE_H
#define SIM_VM_EXECUTE_H

#include "sim/vm/launch.h"

// Some lanes of a warp, at work on one instruction.
typedef struct {
    // `lanes` again, as 0 or all ones for each lane, so that a result can be blended in.
    _Alignas(64) uint32_t selected[MAX_LANES];
    LaneMask lanes;
    const Instruction *instruction;
    Warp *warp;
    Launch *launch;
} Executor;

// execute.c: makes moves until `until`, or until no warp of the current block can move.
void execute_moves(Launch *launch, uint64_t until);

// instructions.c: carries out one instruction that is not arithmetic or a jump.
void execute_instruction(Executor *executor);

// schedule.c: fills in launch->next from the current block. False if no lane there can move.
bool schedule_choose(Launch *launch);
// The index in the grid of the next block to start.
uint64_t schedule_next_block(const Launch *launch);

// polling.c: the lanes go round a loop that waits for memory to change.
void poll_again(Executor *executor);
// After a block's turn: pauses a launch that only polls, so that others can change memory.
void yield_if_polling(Launch *launch);

// flow.c: moves undefinedness from the operands to the result, before the values are computed.
void flow_undefined(Executor *executor);
void mark_undefined(Warp *warp, Row row, unsigned lane, uint8_t origin);
// The origin of a value of some rows, or 0 if it is defined.
uint8_t origin_of(const Warp *warp, Row row, unsigned rows, unsigned lane);
uint8_t new_origin(const Executor *executor, unsigned lane, Origin origin);

void execute_undefine(Executor *executor);
void execute_define(Executor *executor);
void execute_library(Executor *executor);
void execute_clock(Executor *executor);
void execute_fence(Executor *executor);
void execute_wide(Executor *executor);
void execute_load(Executor *executor);
void execute_store(Executor *executor);
void execute_atomic(Executor *executor);
void execute_copy(Executor *executor);
void execute_fill(Executor *executor);
void execute_undefine_memory(Executor *executor);
void execute_local_address(Executor *executor);
void execute_printf(Executor *executor);
void execute_check(Executor *executor);
void execute_assert_failed(Executor *executor);
void execute_commit_copies(Executor *executor);
void execute_await_copies(Executor *executor);
void execute_texture(Executor *executor);
void execute_space_of(Executor *executor);
void execute_runtime_call(Executor *executor);
void execute_launch(Executor *executor);
// device_runtime.c: for lanes that exit without having asked why a launch of theirs failed.
void report_failed_launches(const Executor *executor);

// These decide where the lanes go next, and put them there.
void execute_call(Executor *executor);
void execute_return(Executor *executor);
void execute_exit(Executor *executor);
void execute_trap(Executor *executor);
void execute_barrier(Executor *executor);
void execute_collective(Executor *executor);
void execute_named_barrier(Executor *executor);
void execute_cluster_barrier(Executor *executor);
void execute_mbarrier(Executor *executor);

// Nobody waits for lanes that have exited, so these barriers may now be full.
void recount_named_barriers(Warp *warp);
void recount_cluster_barrier(Block *block);
// mbarrier.c: lets the lanes that wait at one go on with a failed test. False if there are none.
bool time_out_mbarriers(Block *block);

// collective.c: carries out the collectives whose lanes have all arrived.
void complete_collectives(Warp *warp);
// For when the missing lanes can never arrive: reports that, and goes on without them.
void abandon_collective(Warp *warp);
// matrix.c: carries out the matrix instructions that these lanes wait at.
void meet_for_matrices(Warp *warp, LaneMask party);

// barrier.c: every live thread has arrived. Reports those that did not, and tells the observers.
void announce_barrier(Block *block);
void open_barrier(Block *block);

// launch.c: tells the observers, and ends the launch if the fault is of that kind.
void raise_fault(Launch *launch, Fault fault);
// Ends it between two moves.
void fail_launch(Launch *launch, FaultKind kind, Actor actor);

static inline Actor actor_of(const Executor *executor, LaneMask lanes) {
    return (Actor){executor->warp, executor->instruction, lanes};
}

static inline void raise_misuse(const Executor *executor, LaneMask lanes, Misuse misuse,
                                uint32_t number) {
    raise_fault(executor->launch,
                (Fault){.kind = misuse < FIRST_FATAL_MISUSE ? FAULT_MISUSE : FAULT_FATAL_MISUSE,
                        .actor = actor_of(executor, lanes),
                        .misuse = misuse,
                        .number = number});
}

static inline uint32_t pc_of(const Executor *executor) {
    return (uint32_t)(executor->instruction - executor->launch->config.kernel->code);
}

// What a lane that is in no path waits at.
static inline const Instruction *parked_instruction(const Warp *warp, unsigned lane) {
    return &warp->block->launch->config.kernel->code[warp->parked_at[lane]];
}

static inline unsigned rows_for_bytes(unsigned size) { return size > 4 ? 2 : 1; }

static inline uint64_t read_value(const Warp *warp, Row row, unsigned rows, unsigned lane) {
    return rows > 1 ? warp_read_64(warp, row, lane) : warp_row(warp, row)[lane];
}

static inline void write_value(Warp *warp, Row row, unsigned rows, unsigned lane, uint64_t value) {
    if (rows > 0) warp_row(warp, row)[lane] = (uint32_t)value;
    if (rows > 1) warp_row(warp, row + 1)[lane] = (uint32_t)(value >> 32);
}

#endif
