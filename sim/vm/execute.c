// The interpreter. It decodes an instruction once for a whole warp, and keeps track of which lanes
// go where. What the lanes compute is in compute.h.
#include "sim/vm/execute.h"

#include "sim/vm/compute.h"

static void trace_instruction(const Executor *executor) {
    Actor actor = actor_of(executor, executor->lanes);
    NOTIFY(executor->launch->machine, instruction, &actor);
    if (executor->launch->watch.next_verdict) watch_instruction(&executor->launch->watch, &actor);
}

static void trace_branch(Executor *executor, const Instruction *branch, LaneMask taken) {
    Actor actor = {executor->warp, branch, executor->lanes};
    NOTIFY(executor->launch->machine, branch, &actor, taken);
}

// What comes before an instruction if somebody listens to them all, or a register is undefined.
static void take_care(Executor *executor, const Instruction *instruction) {
    executor->instruction = instruction;
    if (executor->launch->is_traced) trace_instruction(executor);
    if (executor->warp->has_undefined) flow_undefined(executor);
}

// What stays the same from move to move.
typedef struct {
    const Instruction *code;
    size_t size;   // of a warp
    unsigned stop; // a move ends before an instruction with one of these flags
    bool is_lockstep, is_traced;
} Rules;

// Where an instruction sends its lanes, if they stay together and ready to run. Otherwise it has
// put them in the warp's paths, or parked them.
typedef const Instruction *Next;
#define LEFT_THE_PATH NULL

// warp_add_path, with its commonest cases at hand: the lanes run next, or join those that do. In
// those cases the answer is true.
INLINED bool add_path(Warp *warp, uint32_t pc, LaneMask lanes) {
    const unsigned count = warp->path_count;
    if (!count) {
        warp->paths[0] = (Path){pc, lanes};
    } else if (pc < warp->paths[count - 1].pc) {
        warp->paths[count] = (Path){pc, lanes};
    } else if (pc == warp->paths[count - 1].pc) {
        warp->paths[count - 1].lanes |= lanes;
        return true;
    } else {
        warp_add_path(warp, pc, lanes);
        return false;
    }
    warp->path_count = count + 1;
    return true;
}

// Lanes that catch up with others, or jump past them, go back among the paths.
INLINED Next go_to(Warp *warp, Rules rules, uint32_t target, LaneMask lanes) {
    if (!warp->path_count || target < warp->paths[warp->path_count - 1].pc)
        return &rules.code[target];
    add_path(warp, target, lanes);
    return LEFT_THE_PATH;
}

INLINED Next follow_branch(Executor *executor, Warp *warp, Rules rules, const Instruction *branch) {
    LaneMask lanes = executor->lanes;
    LaneMask taken = lanes & lanes_that_branch(warp->registers, branch, rules.size);
    if (UNLIKELY(rules.is_traced)) trace_branch(executor, branch, taken);
    if (taken == lanes) return go_to(warp, rules, branch->target, lanes);
    if (!taken) return go_to(warp, rules, branch->other_target, lanes);
    // This is divergence.
    add_path(warp, branch->other_target, lanes & ~taken);
    add_path(warp, branch->target, taken);
    return LEFT_THE_PATH;
}

INLINED Next follow_jump(Executor *executor, Warp *warp, Rules rules, const Instruction *jump) {
    if (!(jump->flags & POLLS)) return go_to(warp, rules, jump->target, executor->lanes);
    executor->instruction = jump;
    poll_again(executor);
    return LEFT_THE_PATH;
}

// After an instruction that is not arithmetic or a jump, and so may have ended the launch.
INLINED Next go_on(Executor *executor, Warp *warp, const Instruction *instruction) {
    if (!UNLIKELY(executor->launch->state == LAUNCH_FAILED)) return instruction + 1;
    warp_add_path(warp, pc_of(executor) + 1, executor->lanes);
    return LEFT_THE_PATH;
}

INLINED Next carry_out(Executor *executor, Warp *warp, Rules rules,
                       const Instruction *instruction) {
    switch ((Opcode)instruction->opcode) {
#define X(name, Result, A, ...)                                                                    \
    case OP_##name:                                                                                \
        IS_WIDE(Result, A)                                                                         \
        ? compute_wide(executor, instruction)                                                      \
        : compute_##name(warp->registers, instruction, executor->selected, rules.size,             \
                         rules.size);                                                              \
        break;
        ARITHMETIC_OPCODES(X)
#undef X
#define X(name, function, result, a, b, c, d, properties)                                          \
    case OP_##name:                                                                                \
        executor->instruction = instruction;                                                       \
        execute_##function(executor);                                                              \
        return (properties) & STEERS ? LEFT_THE_PATH : go_on(executor, warp, instruction);
        OTHER_OPCODES(X) // NOLINT(bugprone-branch-clone): some opcodes share a function
#undef X
    case OP_JUMP: return follow_jump(executor, warp, rules, instruction);
    case OP_BRANCH: return follow_branch(executor, warp, rules, instruction);
    default: __builtin_unreachable();
    }
    return instruction + 1;
}

// Runs the warp's lowest path until it splits, waits or catches up with other lanes. If it comes to
// the end of the move first, and is still the lowest, the answer is true.
INLINED bool run_path(Executor *executor, Warp *warp, Rules rules) {
    const Path path = warp->paths[--warp->path_count];
    const Instruction *instruction = &rules.code[path.pc];
    select_lanes(executor, path.lanes, rules.size);
    do {
        if (UNLIKELY(rules.is_traced || warp->has_undefined)) take_care(executor, instruction);
        instruction = carry_out(executor, warp, rules, instruction);
        if (instruction == LEFT_THE_PATH) return false;
    } while (!(instruction->flags & rules.stop));
    return add_path(warp, (uint32_t)(instruction - rules.code), executor->lanes);
}

// Whether the warp's lowest path is in the middle of a line, so that the move has to go on.
INLINED bool is_in_mid_move(const Warp *warp, Rules rules, LaneMask movers) {
    if (!warp->path_count) return false;
    const Path *path = &warp->paths[warp->path_count - 1];
    return !(rules.code[path->pc].flags & rules.stop) && !(path->lanes & ~movers);
}

INLINED void make_move(Executor *executor, Warp *warp, Rules rules, LaneMask movers) {
    executor->warp = warp;
    while (!run_path(executor, warp, rules))
        if (executor->launch->state == LAUNCH_FAILED || !is_in_mid_move(warp, rules, movers))
            return;
}

// Nearly always the next warp in turn can move, and it takes no call to find that out.
INLINED Warp *choose_warp(Launch *launch, const Block *block) {
    Warp *warp = &block->warps[block->turn < block->warp_count ? block->turn : 0];
    if (UNLIKELY(!warp->path_count || warp->resting))
        return schedule_choose(launch) ? launch->next.warp : NULL;
    return warp;
}

static inline bool may_move_again(const Launch *launch, uint64_t until) {
    return launch->moves < until && launch->state != LAUNCH_FAILED && !launch->ends_turn;
}

INLINED void make_moves(Launch *launch, uint64_t until, Rules rules, LaneMask movers) {
    Executor executor;
    executor.launch = launch;
    executor.lanes = 0;
    Block *block = launch->current;
    Warp *warp = launch->next.warp;
    do {
        make_move(&executor, warp, rules, movers);
        block->turn = warp->index + rules.is_lockstep;
        launch->moves++;
    } while (may_move_again(launch, until) && (warp = choose_warp(launch, block)));
}

// What a copy of the loop takes as constant costs it nothing: above all the warp's size, from which
// the compiler knows the length of every loop over lanes. The first is for the usual run.
VECTORISED static void make_plain_moves(Launch *launch, uint64_t until) {
    make_moves(launch, until, (Rules){launch->config.kernel->code, 32, STARTS_LINE, true, false},
               ALL_LANES);
}

VECTORISED static void make_any_moves(Launch *launch, uint64_t until, unsigned stop,
                                      LaneMask movers) {
    const Instruction *code = launch->config.kernel->code;
    const bool is_lockstep = launch->machine->options.schedule == SCHEDULE_LOCKSTEP;
    if (launch->machine->options.warp_size == 32)
        make_moves(launch, until, (Rules){code, 32, stop, is_lockstep, launch->is_traced}, movers);
    else
        make_moves(launch, until, (Rules){code, 64, stop, is_lockstep, launch->is_traced}, movers);
}

// The chosen lanes are the warp's only path for one move. The rest stay where they are.
static void move_some_lanes(Launch *launch) {
    const Move move = launch->next;
    Warp *warp = move.warp;
    warp_take_lanes(warp, move.lanes);
    Path others[MAX_LANES];
    unsigned count = warp->path_count;
    memcpy(others, warp->paths, count * sizeof(Path));
    warp->path_count = 0;
    warp_add_path(warp, move.pc, move.lanes);
    make_any_moves(launch, launch->moves + 1, STARTS_LINE | CONVERGES, move.lanes);
    for (unsigned i = 0; i < count; i++) warp_add_path(warp, others[i].pc, others[i].lanes);
}

void execute_moves(Launch *launch, uint64_t until) {
    const MachineOptions *options = &launch->machine->options;
    if (options->schedule == SCHEDULE_THREAD || options->schedule == SCHEDULE_RANDOM) {
        do move_some_lanes(launch);
        while (may_move_again(launch, until) && schedule_choose(launch));
    } else if (options->schedule == SCHEDULE_LOCKSTEP && options->warp_size == 32 &&
               !launch->is_traced) {
        make_plain_moves(launch, until);
    } else {
        make_any_moves(launch, until, STARTS_LINE, ALL_LANES);
    }
    launch->next.warp = NULL;
}
