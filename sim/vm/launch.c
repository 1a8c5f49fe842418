// A launch from start to end: which block has the turn, and when barriers open.
#include "sim/vm/execute.h"

// The step limit and Ctrl-C are looked at only this often.
enum { MOVES_BETWEEN_CHECKS = 1024 };

static bool has_instruction_observer(const Machine *machine) {
    for (ptrdiff_t i = 0; i < arrlen(machine->observers); i++)
        if (machine->observers[i].instruction) return true;
    return false;
}

Launch *launch_create(Machine *machine, const LaunchConfig *config) {
    memory_add_locals(&machine->memory, machine->module);
    Launch *launch = allocate(1, sizeof *launch);
    launch->machine = machine;
    launch->config = *config;
    launch->config.arguments = duplicate(config->arguments, config->kernel->argument_bytes);
    launch->random_state = machine->options.seed;
    NOTIFY(machine, launch_begin, launch);
    return launch;
}

void launch_free(Launch *launch) {
    if (!launch) return;
    for (ptrdiff_t i = 0; i < arrlen(launch->resident); i++) block_free(launch->resident[i]);
    arrfree(launch->resident);
    block_free(launch->spare);
    free((void *)launch->config.arguments);
    for (ptrdiff_t i = 0; i < arrlen(launch->children); i++)
        free((void *)launch->children[i].config.arguments);
    arrfree(launch->children);
    free(launch);
}

Launch *launch_clone(const Launch *launch, Machine *machine) {
    Launch *copy = duplicate(launch, sizeof *launch);
    copy->machine = machine;
    copy->config.arguments =
        duplicate(launch->config.arguments, launch->config.kernel->argument_bytes);
    copy->resident = NULL;
    copy->spare = NULL;
    copy->children = NULL;
    for (ptrdiff_t i = 0; i < arrlen(launch->resident); i++) {
        Block *block = block_clone(launch->resident[i], copy);
        arrput(copy->resident, block);
        if (launch->resident[i] != launch->current) continue;
        copy->current = block;
        if (launch->next.warp) copy->next.warp = &block->warps[launch->next.warp->index];
    }
    return copy;
}

void raise_fault(Launch *launch, Fault fault) {
    if (launch->state == LAUNCH_FAILED) return;
    NOTIFY(launch->machine, fault, &fault);
    if (fault.kind < FAULT_WILD_POINTER) return;
    launch->state = LAUNCH_FAILED;
    launch->failure = fault.kind;
}

void fail_launch(Launch *launch, FaultKind kind, Actor actor) {
    raise_fault(launch, (Fault){.kind = kind, .actor = actor});
    launch->next.warp = NULL;
    NOTIFY(launch->machine, launch_end, launch);
}

static bool can_start_block(const Launch *launch) {
    unsigned limit = resident_block_limit((unsigned)extent_volume(launch->config.block));
    return launch->blocks_started < extent_volume(launch->config.grid) &&
           arrlenu(launch->resident) < limit;
}

// Its local memory is too large, so there is no thread to blame. One without any stands in.
static void fail_to_start(Launch *launch) {
    Kernel smaller = *launch->config.kernel;
    const Kernel *kernel = launch->config.kernel;
    smaller.local_bytes = 0;
    launch->config.kernel = &smaller;
    Block *block = block_create(launch);
    if (!block) abort();
    block_start(block, schedule_next_block(launch));
    launch->config.kernel = kernel;
    Actor actor = {block->warps, &kernel->code[kernel->entry], block->warps->live};
    fail_launch(launch, FAULT_STACK_OVERFLOW, actor);
    block_free(block);
}

static bool sampler_takes_blocks(Launch *launch) {
    const Machine *machine = launch->machine;
    if (!machine->take_blocks || !machine->take_blocks(machine->sampler, launch)) return false;
    launch->last_block_end = launch->moves;
    if (launch->state == LAUNCH_FAILED) {
        NOTIFY(machine, launch_end, launch);
    } else if (machine_must_stop(machine)) {
        launch->state = LAUNCH_YIELDED;
    }
    return true;
}

static void start_block(Launch *launch) {
    if (sampler_takes_blocks(launch)) return;
    Block *block = launch->spare;
    if (!block && launch->config.kernel->local_bytes <= MAX_LOCAL_BYTES)
        block = block_create(launch);
    if (!block) {
        fail_to_start(launch);
        return;
    }
    launch->spare = NULL;
    block_start(block, schedule_next_block(launch));
    launch->blocks_started++;
    launch->changes++;
    arrput(launch->resident, block);
    launch->current = block;
    NOTIFY(launch->machine, block_begin, block);
}

static void resume_block(Launch *launch, Block *block) {
    launch->current = block;
    for (unsigned i = 0; i < block->warp_count; i++) warp_wake(&block->warps[i]);
    NOTIFY(launch->machine, block_resume, block);
}

// The turn goes round the resident blocks; at the end of the round a new one may start.
static void give_turn(Launch *launch) {
    if (launch->turn < arrlenu(launch->resident)) {
        resume_block(launch, launch->resident[launch->turn]);
    } else if (can_start_block(launch)) {
        start_block(launch);
    } else if (arrlen(launch->resident)) {
        launch->turn = 0;
    } else {
        launch->state = LAUNCH_FINISHED;
        NOTIFY(launch->machine, launch_end, launch);
    }
}

static void end_block(Launch *launch) {
    NOTIFY(launch->machine, block_end, launch->current);
    block_free(launch->spare);
    launch->spare = launch->current;
    launch->current = NULL;
    arrdel(launch->resident, launch->turn);
    launch->changes++;
    launch->turn_polls = 0;
    launch->ends_turn = false;
    launch->last_block_end = launch->moves;
    launch->accesses = 0;
    launch->watch.next_verdict = launch->watch.has_moved = false;
    // Blocks that wait for this one should hear of it before more are started.
    if (launch->turn == arrlenu(launch->resident)) launch->turn = 0;
}

static void open_grid_barrier_if_full(Launch *launch) {
    if (launch->blocks_started < extent_volume(launch->config.grid)) return;
    for (ptrdiff_t i = 0; i < arrlen(launch->resident); i++)
        if (!launch->resident[i]->at_grid_barrier) return;
    NOTIFY(launch->machine, grid_barrier, launch);
    for (ptrdiff_t i = 0; i < arrlen(launch->resident); i++) open_barrier(launch->resident[i]);
    launch->changes++;
}

static void end_turn(Launch *launch) {
    if (launch->current->at_grid_barrier) open_grid_barrier_if_full(launch);
    launch->current = NULL;
    launch->turn++;
    yield_if_polling(launch);
}

// No lane of the current block can move.
static void unblock(Launch *launch) {
    Block *block = launch->current;
    const Instruction *barrier = block_full_barrier(block);
    if (barrier && !block->at_grid_barrier) {
        announce_barrier(block);
        block->at_grid_barrier = barrier->opcode == OP_GRID_BARRIER;
        if (!block->at_grid_barrier) open_barrier(block);
    } else if (block_is_done(block)) {
        end_block(launch);
    } else {
        end_turn(launch);
    }
}

LaunchState launch_prepare(Launch *launch) {
    if (launch->state == LAUNCH_YIELDED || launch->state == LAUNCH_STALLED)
        launch->state = LAUNCH_RUNNING;
    while (launch->state == LAUNCH_RUNNING && !launch->next.warp) {
        if (!launch->current)
            give_turn(launch);
        else if (launch->ends_turn)
            end_turn(launch);
        else if (!schedule_choose(launch))
            unblock(launch);
    }
    if (launch->state == LAUNCH_RUNNING && launch->moves % MOVES_BETWEEN_CHECKS == 0 &&
        has_run_too_long(launch)) {
        Move next = launch->next;
        fail_launch(launch, FAULT_STEP_LIMIT,
                    (Actor){next.warp, &launch->config.kernel->code[next.pc], next.lanes});
    }
    return launch->state;
}

LaunchState launch_run(Launch *launch, uint64_t until) {
    const volatile sig_atomic_t *interrupt = launch->machine->interrupt;
    launch->is_traced = has_instruction_observer(launch->machine) || launch->watch.next_verdict;
    while (launch->moves < until && launch_prepare(launch) == LAUNCH_RUNNING) {
        uint64_t pause = round_up(launch->moves + 1, MOVES_BETWEEN_CHECKS);
        execute_moves(launch, SMALLER(until, pause));
        if (launch->state == LAUNCH_FAILED) NOTIFY(launch->machine, launch_end, launch);
        if (interrupt && *interrupt) break;
    }
    return launch->state;
}
