// The interpreter. It decodes an instruction once for a whole warp, and keeps track of which lanes
// go where. What the lanes compute is in compute.h.
#include "sim/vm/execute.h"

#include "sim/vm/async_copy.h"
#include "sim/vm/compute.h"
#include "sim/vm/library.h"

static void execute_library(Executor *executor) {
    const Instruction *instruction = executor->instruction;
    const LibraryFunction *function = library_function((int)instruction->immediate);
    Warp *warp = executor->warp;
    LaneMask left = library_call_vectors(
        (int)instruction->immediate, warp_row(warp, instruction->result),
        warp_row(warp, instruction->a), warp_row(warp, instruction->b), executor->lanes);
    FOR_EACH_LANE (lane, left) {
        uint64_t a = read_value(warp, instruction->a, 1 + (instruction->variant & 1), lane);
        uint64_t b = read_value(warp, instruction->b, 1 + (instruction->variant >> 1 & 1), lane);
        uint64_t c = read_value(warp, instruction->c, 1 + (instruction->variant >> 2 & 1), lane);
        write_value(warp, instruction->result, instruction->size, lane, function->call(a, b, c));
    }
}

static void execute_define(Executor *executor) {
    const Warp *warp = executor->warp;
    FOR_EACH_LANE (lane, executor->lanes)
        warp_row(warp, executor->instruction->result)[lane] =
            warp_row(warp, executor->instruction->a)[lane];
}

// A delay of a second is 2,000 million cycles, so time flies for a loop that only watches the
// clock.
static void execute_clock(Executor *executor) {
    enum { CYCLES_PER_DELAYING_LOOK = 1 << 14 };
    Launch *launch = executor->launch;
    if (executor->instruction->flags & POLLS) launch->skipped_cycles += CYCLES_PER_DELAYING_LOOK;
    FOR_EACH_LANE (lane, executor->lanes)
        write_value(executor->warp, executor->instruction->result, 2, lane,
                    launch->moves + launch->skipped_cycles);
}

static void execute_fence(Executor *executor) {
    const uint32_t *orderings = warp_row(executor->warp, executor->instruction->ordering);
    uint32_t ordering = orderings[lowest_lane(executor->lanes)];
    Actor actor = actor_of(executor, executor->lanes);
    NOTIFY(executor->launch->machine, fence, &actor, WARPSTEP_ORDER_OF(ordering),
           WARPSTEP_SCOPE_OF(ordering));
}

static void execute_barrier(Executor *executor) {
    if (executor->instruction->opcode == OP_GRID_BARRIER && !executor->launch->config.cooperative)
        raise_fault(executor->launch,
                    (Fault){.kind = FAULT_TRAP,
                            .actor = actor_of(executor, executor->lanes),
                            .text = "grid.sync() needs a launch by cudaLaunchCooperativeKernel, "
                                    "not by <<< >>>"});
    warp_park(executor->warp, pc_of(executor), executor->lanes);
    executor->warp->at_barrier |= executor->lanes;
}

static void execute_exit(Executor *executor) {
    Warp *warp = executor->warp;
    const Kernel *kernel = executor->launch->config.kernel;
    if (warp->copies) land_all_copies(warp, executor->lanes);
    if (kernel->launches) report_failed_launches(executor);
    warp_park(warp, pc_of(executor), executor->lanes);
    warp->live &= ~executor->lanes;
    if (warp->at_collective) complete_collectives(warp); // nobody waits for a lane that is gone
    if (!kernel->has_partial_barriers) return;
    recount_named_barriers(warp);
    recount_cluster_barrier(warp->block);
}

static void execute_trap(Executor *executor) {
    raise_fault(executor->launch,
                (Fault){.kind = FAULT_TRAP, .actor = actor_of(executor, executor->lanes)});
    warp_add_path(executor->warp, pc_of(executor), executor->lanes);
}

static void trace_instruction(const Executor *executor) {
    Actor actor = actor_of(executor, executor->lanes);
    NOTIFY(executor->launch->machine, instruction, &actor);
    if (executor->launch->watch.next_verdict) watch_instruction(&executor->launch->watch, &actor);
}

static void trace_branch(const Executor *executor, LaneMask taken) {
    Actor actor = actor_of(executor, executor->lanes);
    NOTIFY(executor->launch->machine, branch, &actor, taken);
}

// Every instruction that is not arithmetic or a jump. Returns whether the lanes go straight on.
INLINED bool execute_other(Executor *executor) {
    switch (executor->instruction->opcode) {
#define X(name, function, result, a, b, c, d, properties)                                          \
    case OP_##name: execute_##function(executor); return !((properties) & STEERS);
        OTHER_OPCODES(X) // NOLINT(bugprone-branch-clone): some opcodes share a function
#undef X
    default: abort();
    }
}

void execute_instruction(Executor *executor) { execute_other(executor); }

// warp_add_path, with its commonest cases at hand: the lanes run next, or join those that do.
INLINED void add_path(Warp *warp, uint32_t pc, LaneMask lanes) {
    Path *end = warp->paths + warp->path_count;
    if (!warp->path_count || pc < end[-1].pc) {
        *end = (Path){pc, lanes};
        warp->path_count++;
    } else if (pc == end[-1].pc) {
        end[-1].lanes |= lanes;
    } else {
        warp_add_path(warp, pc, lanes);
    }
}

enum { LEFT_THE_PATH = -1 };

// Where a BRANCH or a JUMP takes the lanes, if they all stay together and ready to run.
INLINED int64_t follow_jump(Executor *executor, size_t size) {
    const Instruction *jump = executor->instruction;
    if (jump->opcode == OP_JUMP) {
        if (!(jump->flags & POLLS)) return jump->target;
        poll_again(executor);
        return LEFT_THE_PATH;
    }
    LaneMask taken = executor->lanes & lanes_that_branch(executor->warp->registers, jump, size);
    if (UNLIKELY(executor->launch->is_traced)) trace_branch(executor, taken);
    if (taken == executor->lanes) return jump->target;
    if (!taken) return jump->other_target;
    // This is divergence.
    add_path(executor->warp, jump->other_target, executor->lanes & ~taken);
    add_path(executor->warp, jump->target, taken);
    return LEFT_THE_PATH;
}

// Runs the selected lanes from `pc` until they split, wait, catch up with other lanes, or come to
// an instruction with one of the `stop` flags. It leaves them in the warp's paths, or parked.
INLINED void run_path(Executor *executor, const Instruction *code, uint32_t pc, unsigned stop,
                      size_t size) {
    Warp *warp = executor->warp;
    const Launch *launch = executor->launch;
    const Instruction *instruction = &code[pc];
    const uint32_t others = warp->path_count ? warp->paths[warp->path_count - 1].pc : UINT32_MAX;
    do {
        executor->instruction = instruction;
        if (UNLIKELY(launch->is_traced)) trace_instruction(executor);
        if (UNLIKELY(warp->has_undefined)) flow_undefined(executor);
        if (instruction->opcode < ARITHMETIC_OPCODE_COUNT) {
            compute_lanes(executor, warp->registers, instruction++, size);
        } else if (instruction->opcode == OP_BRANCH || instruction->opcode == OP_JUMP) {
            int64_t target = follow_jump(executor, size);
            if (target == LEFT_THE_PATH) return;
            instruction = &code[target];
            if (target >= others) break;
        } else {
            if (!execute_other(executor)) return;
            if (UNLIKELY(launch->state == LAUNCH_FAILED)) break;
            instruction++;
        }
    } while (!(instruction->flags & stop));
    add_path(warp, (uint32_t)(instruction - code), executor->lanes);
}

// The warp's lowest path runs, for as long as that is one in the middle of a line.
INLINED void move_warp(Executor *executor, const Instruction *code, unsigned stop, LaneMask movers,
                       size_t size) {
    Warp *warp = executor->warp;
    const Path *path = &warp->paths[warp->path_count - 1];
    do {
        warp->path_count--;
        select_lanes(executor, path->lanes, size);
        run_path(executor, code, path->pc, stop, size);
        if (!warp->path_count || executor->launch->state == LAUNCH_FAILED) return;
        path = &warp->paths[warp->path_count - 1];
    } while (!(code[path->pc].flags & stop) && !(path->lanes & ~movers));
}

typedef struct {
    Path paths[MAX_LANES];
    unsigned count;
} Bystanders;

// Makes the chosen lanes the warp's only path for one move. The rest stay where they are.
static void set_others_aside(Move move, Bystanders *others) {
    warp_take_lanes(move.warp, move.lanes);
    others->count = move.warp->path_count;
    memcpy(others->paths, move.warp->paths, others->count * sizeof(Path));
    move.warp->path_count = 0;
    warp_add_path(move.warp, move.pc, move.lanes);
}

static void bring_others_back(Warp *warp, const Bystanders *others) {
    for (unsigned i = 0; i < others->count; i++)
        warp_add_path(warp, others->paths[i].pc, others->paths[i].lanes);
}

// Under lockstep the choice is nearly always the next warp, which needs no call to find.
INLINED Warp *choose_warp(Launch *launch, Schedule schedule) {
    Block *block = launch->current;
    unsigned turn = block->turn < block->warp_count ? block->turn : 0;
    Warp *warp = &block->warps[turn];
    if (schedule != SCHEDULE_LOCKSTEP || !warp->path_count || warp->resting)
        return schedule_choose(launch) ? launch->next.warp : NULL;
    block->turn = turn + 1;
    return warp;
}

INLINED void execute_moves_of_size(Launch *launch, uint64_t until, size_t size) {
    Executor executor = {.launch = launch, .warp = launch->next.warp};
    const Instruction *code = launch->config.kernel->code;
    const Schedule schedule = launch->machine->options.schedule;
    const bool splits_warps = schedule == SCHEDULE_THREAD || schedule == SCHEDULE_RANDOM;
    const unsigned stop = splits_warps ? STARTS_LINE | CONVERGES : STARTS_LINE;
    Bystanders others;
    do {
        if (UNLIKELY(splits_warps)) set_others_aside(launch->next, &others);
        move_warp(&executor, code, stop, splits_warps ? launch->next.lanes : ~(LaneMask)0, size);
        if (UNLIKELY(splits_warps)) bring_others_back(executor.warp, &others);
    } while (++launch->moves < until && launch->state != LAUNCH_FAILED && !launch->ends_turn &&
             (executor.warp = choose_warp(launch, schedule)));
    launch->next.warp = NULL;
}

// The warp's size is a constant in each copy, so the compiler knows the length of every loop.
VECTORISED static void execute_moves_32(Launch *launch, uint64_t until) {
    execute_moves_of_size(launch, until, 32);
}

VECTORISED static void execute_moves_64(Launch *launch, uint64_t until) {
    execute_moves_of_size(launch, until, 64);
}

void execute_moves(Launch *launch, uint64_t until) {
    if (launch->machine->options.warp_size == 32)
        execute_moves_32(launch, until);
    else
        execute_moves_64(launch, until);
}
