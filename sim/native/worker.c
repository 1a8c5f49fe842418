// One block on one worker: generated code runs its groups from barrier to barrier, and the
// interpreter takes over if they stop anywhere else.
#include "sim/native/worker.h"

#include "sim/vm/compute.h"

enum { MOVES_BETWEEN_GLANCES = 1 << 16 };

static const NativeCode *code_of(const Worker *worker) { return worker->pool->range.code; }

static void pass_output_on(Worker *worker) {
    char *output = worker->machine.output;
    if (!arrlen(output) || !wait_for_earlier_blocks(worker)) return;
    Machine *machine = worker->pool->range.launch->machine;
    if (arrlenu(machine->output) + arrlenu(output) <= MAX_PENDING_OUTPUT)
        append_bytes(&machine->output, output, arrlenu(output));
    else
        machine->output_dropped += arrlenu(output);
    machine->output_dropped += worker->machine.output_dropped;
    worker->machine.output_dropped = 0;
    arrfree(worker->machine.output);
}

// The worker's one observer. The real ones hear of a fault when they would have without workers.
static void pass_fault_on(void *context, const Fault *fault) {
    Worker *worker = context;
    Launch *launch = worker->pool->range.launch;
    if (fault->origin || !wait_for_earlier_blocks(worker)) return;
    note_unknown_effect(worker);
    pass_output_on(worker);
    raise_fault(launch, *fault);
    if (launch->state == LAUNCH_FAILED) worker->pool->has_failed = true;
}

static bool must_give_up(const Worker *worker) {
    return worker->launch.state == LAUNCH_FAILED || worker->pool->has_failed ||
           machine_must_stop(&worker->machine);
}

static bool glance(NativeContext *context, Group *group) {
    const Worker *worker = (Worker *)context;
    group->next_glance = SMALLER(group->moves + MOVES_BETWEEN_GLANCES, worker->move_limit);
    uint64_t steps = group->moves + worker->launch.accesses * STEPS_PER_ACCESS;
    return steps < worker->move_limit && !must_give_up(worker);
}

static void make_groups(Worker *worker) {
    const NativeCode *code = code_of(worker);
    const Block *block = worker->block;
    size_t local_bytes = (size_t)worker->launch.config.kernel->local_bytes * code->width;
    size_t bytes = round_up(local_bytes + code->suspended_bytes, CACHE_LINE);
    size_t count = (block->thread_count + code->width - 1) / code->width;
    worker->group_memory = allocate_aligned(count * bytes);
    for (unsigned thread = 0; thread < block->thread_count; thread += code->width) {
        Warp *warp = &block->warps[thread / block->warps->size];
        unsigned lane = thread - warp->first_thread;
        uint8_t *memory = worker->group_memory + arrlenu(worker->groups) * bytes;
        Extent place = extent_position(worker->launch.config.block, thread);
        Group group = {warp->registers + lane,
                       warp->parked_at + lane,
                       memory,
                       memory + local_bytes,
                       .present = warp->present >> lane & first_lanes(code->width),
                       .thread = {place.x, place.y, place.z},
                       .warp = warp,
                       .first_lane = lane};
        arrput(worker->groups, group);
    }
}

static void make_context(Worker *worker) {
    NativeContext *context = &worker->context;
    const Kernel *kernel = worker->launch.config.kernel;
    if (context->last_window < worker->machine.memory.slot_count) {
        free(context->windows);
        context->last_window = worker->machine.memory.slot_count;
        context->windows = allocate(context->last_window + 1, sizeof(Window));
    }
    context->uniform_rows = allocate(kernel->row_count, sizeof(uint32_t));
    for (Row row = 0; row < kernel->row_count; row++)
        context->uniform_rows[row] = *warp_row(worker->block->warps, row);
    context->shared = worker->block->shared;
    context->carry_out = carry_out;
    context->glance = glance;
}

static void join_launch(Worker *worker) {
    const Launch *launch = worker->pool->range.launch;
    const Machine *machine = launch->machine;
    worker->machine = (Machine){machine->module,
                                machine->options,
                                machine->memory,
                                .origins.are_forgotten = true,
                                .interrupt = machine->interrupt,
                                .deadline = machine->deadline};
    machine_observe(&worker->machine, (Observer){worker, .fault = pass_fault_on});
    worker->launch = (Launch){&worker->machine, .config = launch->config};
    worker->block = block_create(&worker->launch);
    if (!worker->block) run_out_of_memory();
    // Each warp gets an equal share of the step limit. Then the interpreter judges the loop.
    worker->move_limit = machine->options.max_steps / worker->block->warp_count;
}

void worker_end_launch(Worker *worker) {
    if (!worker->block) return;
    for (ptrdiff_t i = 0; i < arrlen(worker->open_windows); i++)
        worker->context.windows[worker->open_windows[i]] = (Window){0};
    arrfree(worker->open_windows);
    arrfree(worker->deferred);
    arrfree(worker->groups);
    machine_drop_observers(&worker->machine);
    arrfree(worker->machine.output);
    free(worker->group_memory);
    free(worker->context.uniform_rows);
    block_free(worker->block);
    worker->group_memory = NULL;
    worker->context.uniform_rows = NULL;
    worker->block = NULL;
    worker->atomic_object = NULL;
}

void worker_free(Worker *worker) {
    worker_end_launch(worker);
    free(worker->context.windows);
}

// Between the layout of generated code and the interpreter's.
static void copy_local_memory(const Worker *worker, const Group *group, bool to_block) {
    size_t size = worker->launch.config.kernel->local_bytes;
    FOR_EACH_LANE (lane, size ? group->present : 0) {
        size_t start = (group->warp->first_thread + group->first_lane + lane) * size;
        uint8_t *own = worker->block->local + start;
        if (to_block) memset(worker->block->local_definedness + start, DEFINED, size);
        for (size_t offset = 0; offset < size; offset += LOCAL_WORD) {
            uint8_t *word = local_byte(group, code_of(worker)->width, lane, offset);
            memcpy(to_block ? own + offset : word, to_block ? word : own + offset, LOCAL_WORD);
        }
    }
}

Executor *aim_executor(Worker *worker, const Group *group, const Instruction *instruction,
                       LaneMask lanes) {
    Executor *executor = &worker->executor;
    executor->instruction = instruction;
    executor->warp = group->warp;
    executor->launch = &worker->launch;
    select_lanes(executor, lanes << group->first_lane, group->warp->size);
    return executor;
}

void interpret_instruction(Worker *worker, Group *group, const Instruction *instruction,
                           LaneMask lanes) {
    Warp *warp = group->warp;
    bool uses_memory = !has_property(instruction, COMPUTES | STEERS);
    if (uses_memory) {
        note_unknown_effect(worker);
        if (!wait_for_earlier_blocks(worker)) return;
        copy_local_memory(worker, group, true);
    }
    execute_instruction(aim_executor(worker, group, instruction, lanes));
    if (uses_memory) copy_local_memory(worker, group, false);
    if (warp->has_undefined)
        memset(warp->undefined, 0, worker->launch.config.kernel->row_count * sizeof(LaneMask));
    warp->has_undefined = false;
}

static bool uses_order(const Kernel *kernel) {
    for (ptrdiff_t pc = 0; pc < arrlen(kernel->code); pc++)
        if (kernel->code[pc].opcode == OP_ATOMIC) return true;
    return false;
}

// To the worker's own launch, this block is the last.
static void interpret_block(Worker *worker, uint64_t moves) {
    Launch *launch = &worker->launch;
    uint64_t accesses = launch->accesses;
    note_unknown_effect(worker);
    if (uses_order(launch->config.kernel) && !wait_for_earlier_blocks(worker)) return;
    *launch =
        (Launch){&worker->machine,         launch->config,
                 .moves = moves,           .accesses = accesses,
                 .current = worker->block, .blocks_started = extent_volume(launch->config.grid)};
    arrput(launch->resident, worker->block);
    while (launch_run(launch, launch->moves + MOVES_BETWEEN_GLANCES) == LAUNCH_RUNNING &&
           !must_give_up(worker))
        continue;
    arrfree(launch->resident);
    worker->moves += launch->moves - moves;
    if (launch->state == LAUNCH_FINISHED) launch->state = LAUNCH_RUNNING;
}

// Puts the lanes of a group where they stopped, as the interpreter would have them.
static void hand_over(Worker *worker, const Group *group) {
    const Instruction *code = worker->launch.config.kernel->code;
    Warp *warp = group->warp;
    if (!group->first_lane) warp->live = warp->parked_together = warp->path_count = 0;
    LaneMask lanes = (group->present & ~group->exited) << group->first_lane;
    warp->live |= lanes;
    FOR_EACH_LANE (lane, lanes) {
        if (code[warp->parked_at[lane]].opcode == OP_BARRIER)
            warp->at_barrier |= LANE_BIT(lane);
        else
            warp_add_path(warp, warp->parked_at[lane], LANE_BIT(lane));
    }
    copy_local_memory(worker, group, true);
}

static void copy_struct_arguments(const Worker *worker, const Group *group) {
    const LaunchConfig *config = &worker->launch.config;
    for (const Parameter *each = config->kernel->parameters;
         each < END_OF(config->kernel->parameters); each++) {
        if (!each->in_memory) continue;
        const StaticObject *copy = &worker->machine.module->objects[each->object];
        if (copy->offset + copy->size > config->kernel->local_bytes) continue;
        FOR_EACH_LANE (lane, group->present)
            write_local(group, code_of(worker)->width, lane, copy->offset,
                        config->arguments + each->offset, copy->size);
    }
}

static void start_groups(Worker *worker, uint64_t index) {
    const LaunchConfig *config = &worker->launch.config;
    Extent place = extent_position(config->grid, index);
    uint32_t *rows = worker->context.uniform_rows;
    rows[WARPSTEP_BLOCK_X] = place.x;
    rows[WARPSTEP_BLOCK_Y] = place.y;
    rows[WARPSTEP_BLOCK_Z] = place.z;
    rows[WARPSTEP_MULTIPROCESSOR] = index % MULTIPROCESSORS;
    worker->block->index = index;
    worker->block->barriers_passed = worker->block->turn = 0;
    worker->launch.accesses = 0;
    uint64_t first_glance = SMALLER(MOVES_BETWEEN_GLANCES, worker->move_limit);
    size_t shared_bytes = (size_t)config->kernel->shared_span + config->dynamic_shared_bytes;
    if (shared_bytes) memset(worker->block->shared, 0, shared_bytes);
    for (Group *group = worker->groups, *end = END_OF(group); group < end; group++) {
        group->exited = group->stopped = group->ordered = group->resume = 0;
        group->moves = group->phase_start = 0;
        group->next_glance = first_glance;
        if (config->kernel->local_bytes) copy_struct_arguments(worker, group);
    }
}

// The interpreter gives the warps one move each in turn, and starts again after each barrier.
static Group *first_in_order(const Worker *worker) {
    Group *first = NULL;
    for (Group *group = worker->groups, *end = END_OF(group); group < end; group++)
        if (group->ordered &&
            (!first || group->moves - group->phase_start < first->moves - first->phase_start))
            first = group;
    return first;
}

static void run_groups(Worker *worker) {
    const NativeCode *code = code_of(worker);
    code->function(&worker->context, worker->groups, END_OF(worker->groups));
    for (Group *group; code->keeps_order && (group = first_in_order(worker));) {
        carry_out(&worker->context, group, group->resume - 1, group->ordered);
        code->function(&worker->context, group, group + 1);
    }
}

// For __syncthreads_count, _and and _or.
static void count_predicates(const Worker *worker, const Instruction *barrier) {
    const Warp *warps = worker->block->warps, *end = warps + worker->block->warp_count;
    uint32_t count = 0;
    for (const Warp *warp = warps; warp < end; warp++)
        FOR_EACH_LANE (lane, warp->present) count += warp_row(warp, barrier->a)[lane] != 0;
    for (const Warp *warp = warps; warp < end; warp++)
        FOR_EACH_LANE (lane, warp->present) warp_row(warp, barrier->result)[lane] = count;
}

// False unless every thread has come to one barrier.
static bool pass_barrier(Worker *worker) {
    uint32_t resume = worker->groups->resume;
    const Group *end = END_OF(worker->groups);
    for (const Group *group = worker->groups; group < end; group++)
        if (group->stopped != group->present || group->resume != resume) return false;
    const Instruction *barrier = &worker->launch.config.kernel->code[resume - 1];
    if (barrier->opcode != OP_BARRIER) return false;
    if (barrier->size) count_predicates(worker, barrier);
    for (Group *group = worker->groups; group < end; group++) {
        group->stopped = 0;
        group->phase_start = group->moves;
    }
    worker->block->barriers_passed++;
    return true;
}

static void run_natively(Worker *worker, uint64_t index) {
    start_groups(worker, index);
    do run_groups(worker);
    while (pass_barrier(worker));
    uint64_t moves = 0;
    LaneMask unfinished = 0;
    for (const Group *group = worker->groups, *end = END_OF(group); group < end; group++) {
        if (!group->first_lane) moves += group->moves;
        unfinished |= group->present & ~group->exited;
    }
    worker->moves += moves;
    if (!unfinished || must_give_up(worker)) return;
    block_fill_position(worker->block);
    for (ptrdiff_t i = 0; i < arrlen(worker->groups); i++) hand_over(worker, &worker->groups[i]);
    interpret_block(worker, moves);
}

void worker_run_block(Worker *worker, uint64_t index) {
    if (!worker->block) join_launch(worker);
    if (code_of(worker) && !worker->groups) {
        make_groups(worker);
        make_context(worker);
    }
    if (code_of(worker)) {
        run_natively(worker, index);
    } else if (!must_give_up(worker)) {
        block_start(worker->block, index);
        interpret_block(worker, 0);
    }
    pass_output_on(worker);
}
