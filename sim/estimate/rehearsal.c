// Runs a sample of a launch's blocks, one at a time and on the program's real data, on a machine of
// its own that shares the real one's memory. It watches them, and then undoes what they wrote.
#include "sim/estimate/card.h"
#include "sim/estimate/pipeline.h"
#include "sim/estimate/requests.h"
#include "sim/estimate/undo.h"

#include <math.h>

enum {
    MOST_SQUARES = 16,
    // Sampling stops after this many instructions of warps if the blocks are all alike.
    ENOUGH_STEPS = 30000,
    // If they differ, it goes on to one block in this many.
    UNEVEN_SHARE = 100,
    // Even the first square is cut short rather than take more than one block in this many.
    LARGEST_SHARE = 8,
    // A first block that outworks all the others this many times has emptied a queue of work.
    QUEUE_RATIO = 16,
};

typedef struct {
    double runs;
    double cycles[BLAME_COUNT];
} InstructionDemand;

typedef struct {
    Machine machine;
    LaunchConfig config;
    const MachineInstruction *decoded;
    const Object **restricted; // stb_ds array: what `__restrict__` parameters point at
    Undo undo;
    Pipeline pipeline;
    Traffic *traffic;
    RecentAtomics recent;
    InstructionDemand *by_pc;
    Profile profile; // sums, until the end
    uint64_t blocks, sampled, steps;
    uint64_t first_steps, fewest_steps, most_later_steps; // of one block
    bool has_atomics, is_endless;
} Rehearsal;

static void on_instruction(void *context, const Actor *actor) {
    Rehearsal *rehearsal = context;
    size_t pc = actor->instruction - rehearsal->config.kernel->code;
    const MachineInstruction *decoded = &rehearsal->decoded[pc];
    if (actor->instruction->opcode == OP_ATOMIC) undo_before_atomic(&rehearsal->undo, actor);
    rehearsal->steps++;
    rehearsal->by_pc[pc].runs++;
    rehearsal->by_pc[pc].cycles[BLAME_WAITING] +=
        pipeline_issue(&rehearsal->pipeline, actor, decoded);
    ProfileCounts *counts = &rehearsal->profile.counts;
    unsigned lanes = count_lanes(actor->lanes);
    double *flops = decoded->cost.unit == UNIT_TENSOR ? &counts->tensor_flops
                    : decoded->result.count > 1       ? &counts->double_flops
                                                      : &counts->flops;
    *flops += decoded->flops * (float)lanes;
    counts->instructions += decoded->cost.slots;
    counts->idle_lanes += decoded->cost.slots * (float)(actor->warp->size - lanes);
}

static bool is_restricted(const Rehearsal *rehearsal, const Object *object) {
    for (ptrdiff_t i = 0; i < arrlen(rehearsal->restricted); i++)
        if (rehearsal->restricted[i] == object) return true;
    return false;
}

static Cycles serve(Rehearsal *rehearsal, const WarpRequest *request) {
    const Cycles now = {0};
    switch (request->access->object->space) {
    case SPACE_SHARED: return cycles_after(now, serve_shared(request, &rehearsal->recent));
    case SPACE_CONSTANT: return cycles_after(now, serve_constant(request));
    case SPACE_LOCAL: return cycles_after(now, serve_local(request));
    default:
        rehearsal->has_atomics |= request->access->kind == ACCESS_ATOMIC_UPDATE;
        return serve_global(rehearsal->traffic, request);
    }
}

static void on_access(void *context, const Access *access) {
    Rehearsal *rehearsal = context;
    undo_note_access(&rehearsal->undo, access);
    const Instruction *instruction = access->actor.instruction;
    size_t pc = instruction - rehearsal->config.kernel->code;
    const MachineInstruction *decoded = &rehearsal->decoded[pc];
    WarpRequest request = {access,
                           decoded,
                           access->offsets,
                           decoded->request_bytes,
                           rehearsal->by_pc[pc].cycles,
                           &rehearsal->profile.counts};
    if (instruction->opcode > OP_ATOMIC) request.size = request_size(access);
    if (!request.size) return;
    uint32_t offsets[MAX_LANES];
    if (decoded->request_shift) {
        FOR_EACH_LANE (lane, access->actor.lanes)
            offsets[lane] = access->offsets[lane] - decoded->request_shift;
        request.offsets = offsets;
    }
    double l1_before = request.demand[UNIT_L1];
    Cycles latency = serve(rehearsal, &request);
    rehearsal->pipeline.phase_l1 += request.demand[UNIT_L1] - l1_before;
    Space space = access->object->space;
    bool may_alias = space != SPACE_CONSTANT && space != SPACE_LOCAL &&
                     !is_restricted(rehearsal, access->object);
    pipeline_access(&rehearsal->pipeline, access, decoded, latency, may_alias);
}

static void on_barrier(void *context, const Block *block) {
    Rehearsal *rehearsal = context;
    const Instruction *barrier = block_full_barrier(block);
    double latency = barrier && barrier->opcode == OP_GRID_BARRIER
                         ? CARD.latency.grid_barrier
                         : CARD.latency.barrier + CARD.latency.barrier_per_warp * block->warp_count;
    pipeline_meet(&rehearsal->pipeline, latency);
}

static void run_block(Rehearsal *rehearsal, uint64_t index, Corner corner) {
    uint64_t steps_before = rehearsal->steps;
    pipeline_start_block(&rehearsal->pipeline);
    traffic_start_block(rehearsal->traffic, corner);
    // The launch starts this block and takes it for its last. If it waits for another, it is left.
    Launch *launch = launch_create(&rehearsal->machine, &rehearsal->config);
    launch->blocks_started = index;
    launch_prepare(launch);
    launch->blocks_started = rehearsal->blocks;
    while (launch_run(launch, launch->moves + ENOUGH_STEPS) == LAUNCH_RUNNING &&
           !machine_must_stop(&rehearsal->machine))
        continue;
    rehearsal->is_endless |= launch->state == LAUNCH_FAILED && launch->failure == FAULT_STEP_LIMIT;
    launch_free(launch);

    Profile *profile = &rehearsal->profile;
    Cycles path = pipeline_meet(&rehearsal->pipeline, 0);
    profile->path = (Cycles){profile->path.warm + path.warm, profile->path.cold + path.cold};
    profile->longest_path = later_of(profile->longest_path, path);
    uint64_t steps = rehearsal->steps - steps_before;
    if (rehearsal->sampled++) {
        rehearsal->fewest_steps = SMALLER(rehearsal->fewest_steps, steps);
        rehearsal->most_later_steps = LARGER(rehearsal->most_later_steps, steps);
    } else {
        rehearsal->first_steps = rehearsal->fewest_steps = steps;
    }
}

static bool must_cut_short(const Rehearsal *rehearsal) {
    if (rehearsal->is_endless || machine_must_stop(&rehearsal->machine)) return true;
    // It takes two blocks to see whether they meet at one address, or share a queue of work.
    return rehearsal->steps > ENOUGH_STEPS && rehearsal->sampled > rehearsal->has_atomics &&
           rehearsal->sampled * LARGEST_SHARE >= rehearsal->blocks;
}

static bool has_enough(const Rehearsal *rehearsal) {
    if (must_cut_short(rehearsal)) return true;
    // The first blocks of a chain cannot look back as far as the rest.
    if (traffic_chain(rehearsal->traffic).link > 0) return false;
    uint64_t most = LARGER(rehearsal->first_steps, rehearsal->most_later_steps);
    bool are_alike =
        most - rehearsal->fewest_steps <= most / 20 && rehearsal->sampled > CORNER_COUNT;
    return rehearsal->steps > ENOUGH_STEPS &&
           (are_alike || rehearsal->sampled * UNEVEN_SHARE >= rehearsal->blocks);
}

static void run_square(Rehearsal *rehearsal, Extent squares, uint64_t number) {
    Extent grid = rehearsal->config.grid, place = extent_position(squares, number);
    for (Corner corner = 0; corner < CORNER_COUNT; corner++) {
        uint64_t x = 2ULL * place.x + corner % 2, y = 2ULL * place.y + corner / 2;
        if (x < grid.x && y < grid.y && (!rehearsal->sampled || !must_cut_short(rehearsal)))
            run_block(rehearsal, ((uint64_t)place.z * grid.y + y) * grid.x + x, corner);
    }
}

static uint64_t common_divisor(uint64_t a, uint64_t b) { return b ? common_divisor(b, a % b) : a; }

// Steps of the golden ratio spread any number of squares evenly. Blocks that wait for earlier ones
// have to be taken in order.
static void run_sample(Rehearsal *rehearsal) {
    Extent grid = rehearsal->config.grid, squares = {(grid.x + 1) / 2, (grid.y + 1) / 2, grid.z};
    uint64_t count = extent_volume(squares), number = 0, step = 1;
    if (!rehearsal->config.kernel->polls) {
        number = count * 2 / 5;
        step = (uint64_t)((double)count * (sqrt(5) - 1) / 2);
        while (common_divisor(count, step) != 1) step++;
    }
    for (uint64_t i = 0; i < SMALLER(count, MOST_SQUARES) && (!i || !has_enough(rehearsal)); i++)
        run_square(rehearsal, squares, (number + i * step) % count);
}

// Adds what the instructions themselves cost to what their requests did, and sums both by site.
static void sum_demands(Rehearsal *rehearsal, double scale) {
    Profile *profile = &rehearsal->profile;
    const Instruction *code = rehearsal->config.kernel->code;
    for (size_t pc = 0; pc < arrlenu(code); pc++) {
        InstructionDemand *demand = &rehearsal->by_pc[pc];
        if (!demand->runs) continue;
        OperationCost cost = rehearsal->decoded[pc].cost;
        double runs = demand->runs * rehearsal->machine.options.warp_size / 32;
        if (!rehearsal->decoded[pc].is_predicated) demand->cycles[UNIT_ISSUE] += runs * cost.slots;
        demand->cycles[cost.unit] += runs * cost.cycles;
        if (!profile->sites || arrlast(profile->sites).site != code[pc].site)
            arrput(profile->sites, (SiteDemand){.site = code[pc].site});
        for (unsigned unit = 0; unit < BLAME_COUNT; unit++) {
            double cycles = demand->cycles[unit] * scale;
            if (unit < FIRST_MULTIPROCESSOR_UNIT) cycles /= SCHEDULERS;
            arrlast(profile->sites).cycles[unit] += cycles;
            if (unit < UNIT_COUNT) profile->demand[unit] += cycles;
        }
    }
}

static void extrapolate(Rehearsal *rehearsal) {
    Profile *profile = &rehearsal->profile;
    // On the card, all blocks would have shared the work that the first one took here.
    bool is_queue = rehearsal->has_atomics && rehearsal->sampled > 1 &&
                    rehearsal->first_steps > QUEUE_RATIO * rehearsal->most_later_steps;
    double scale = 1.0 / (double)(is_queue ? rehearsal->blocks : rehearsal->sampled);
    sum_demands(rehearsal, scale);
    double hot = is_queue ? profile->demand[UNIT_HOT_ATOMICS]
                          : traffic_hot_atomics(rehearsal->traffic) * scale;
    profile->demand[UNIT_HOT_ATOMICS] = hot * CARD_MULTIPROCESSORS;
    Chain chain = traffic_chain(rehearsal->traffic);
    profile->demand[UNIT_CHAIN] = chain.link * CARD_MULTIPROCESSORS;
    profile->demand[UNIT_DISPATCH] = CARD.block_dispatch * CARD_MULTIPROCESSORS;
#define X(name) profile->counts.name *= scale;
    PROFILE_COUNTS(X)
#undef X
    profile->counts.idle_lanes /= rehearsal->machine.options.warp_size;
    profile->path =
        cycles_after((Cycles){profile->path.warm * scale, profile->path.cold * scale}, chain.wait);
    if (is_queue) profile->longest_path = profile->path;
    profile->sampled_steps = (double)rehearsal->steps;
    profile->block_steps = profile->sampled_steps * scale;

    Extent grid = rehearsal->config.grid;
    double right = grid.x - 1, below = grid.y - 1, layers = grid.z;
    double weights[CORNER_COUNT] = {layers, right * layers, below * layers, right * below * layers};
    double whole[CORNER_COUNT] = {traffic_squares(rehearsal->traffic)};
    profile->sets = traffic_working_sets(rehearsal->traffic, is_queue ? whole : weights);
}

static void find_restricted(Rehearsal *rehearsal, const uint32_t *offsets) {
    for (ptrdiff_t i = 0; i < arrlen(offsets); i++) {
        uint64_t address;
        memcpy(&address, rehearsal->config.arguments + offsets[i], sizeof address);
        arrput(rehearsal->restricted, memory_object_at(&rehearsal->machine.memory, address));
    }
}

Profile rehearse(Machine *machine, const MachineKernel *code, const LaunchConfig *config,
                 unsigned resident) {
    Rehearsal *rehearsal = allocate(1, sizeof *rehearsal);
    memory_add_locals(&code->home->memory, code->module);
    rehearsal->machine = (Machine){.module = code->module,
                                   .options = machine->options,
                                   .memory = code->home->memory,
                                   .interrupt = machine->interrupt,
                                   .deadline = machine->deadline};
    rehearsal->machine.options.schedule = SCHEDULE_LOCKSTEP;
    machine_observe(&rehearsal->machine, (Observer){.context = rehearsal,
                                                    .instruction = on_instruction,
                                                    .access = on_access,
                                                    .wants_local_accesses = true,
                                                    .barrier = on_barrier});
    const Kernel *kernel = code->kernel;
    rehearsal->config = *config;
    rehearsal->config.kernel = kernel;
    rehearsal->config.cluster = (Extent){0};
    rehearsal->decoded = code->instructions;
    rehearsal->blocks = extent_volume(config->grid);
    rehearsal->undo.memory = &machine->memory;
    rehearsal->by_pc = allocate(arrlenu(kernel->code), sizeof(InstructionDemand));
    rehearsal->traffic = traffic_create(resident, rehearsal->blocks,
                                        kernel->static_shared_bytes + config->dynamic_shared_bytes);
    unsigned lanes = machine->options.warp_size;
    pipeline_init(&rehearsal->pipeline, kernel, (extent_volume(config->block) + lanes - 1) / lanes);
    find_restricted(rehearsal, code->restricted);

    if (config->heap) undo_save_whole(&rehearsal->undo, config->heap);
    run_sample(rehearsal);
    undo_all(&rehearsal->undo);
    extrapolate(rehearsal);

    Profile profile = rehearsal->profile;
    pipeline_free(&rehearsal->pipeline);
    traffic_free(rehearsal->traffic);
    arrfree(rehearsal->restricted);
    machine_drop_observers(&rehearsal->machine);
    arrfree(rehearsal->machine.output);
    free(rehearsal->by_pc);
    free(rehearsal);
    return profile;
}

void profile_free(Profile *profile) {
    arrfree(profile->sets);
    arrfree(profile->sites);
}
