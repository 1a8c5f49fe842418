#include "sim/check/costs.h"

// Depth by lane. The same lanes usually run many instructions in a row, which are added up first.
typedef struct {
    LaneMask running;
    uint64_t steps;
    uint64_t depths[MAX_LANES];
} WarpDepth;

typedef struct {
    const Block *block; // NULL if this is free
    size_t kernel;
    uint64_t barriers;
    WarpDepth warps[MAX_BLOCK_THREADS / 32];
} BlockCosts;

typedef struct {
    const Launch *key;
    uint64_t value;
} LaunchDepth;

struct Costs {
    const Module *module;
    KernelCosts *kernels; // stb_ds arrays, all three
    Counters **by_pc;     // for each of those kernels
    BlockCosts **blocks;
    LaunchDepth *launches; // stb_ds map of those that are running
    BlockCosts *current;
    // An atomic comes as several accesses if some lanes' comparisons fail, but is one request.
    const Object *served_object;
    LaneMask served_lanes;
    // Likewise if its lanes use several shared arrays, which all lie in the same banks.
    struct {
        LaneMask lanes;
        uint32_t offsets[MAX_LANES];
        unsigned conflicts;
    } banks;
};

void counters_add(Counters *sum, const Counters *more) {
#define X(name) sum->name += more->name;
    COST_COUNTERS(X)
#undef X
}

static size_t kernel_index(Costs *costs, const Kernel *kernel) {
    for (size_t i = 0; i < arrlenu(costs->kernels); i++)
        if (costs->kernels[i].kernel == kernel) return i;
    arrput(costs->kernels, (KernelCosts){.kernel = kernel});
    arrput(costs->by_pc, allocate(arrlenu(kernel->code), sizeof(Counters)));
    return arrlenu(costs->kernels) - 1;
}

static BlockCosts *find_block(const Costs *costs, const Block *block) {
    for (size_t i = 0; i < arrlenu(costs->blocks); i++)
        if (costs->blocks[i]->block == block) return costs->blocks[i];
    return NULL;
}

static BlockCosts *block_costs(Costs *costs, const Block *block) {
    if (costs->current && costs->current->block == block) return costs->current;
    BlockCosts *state = find_block(costs, block);
    if (state) return costs->current = state;
    state = find_block(costs, NULL);
    if (!state) {
        state = allocate(1, sizeof *state);
        arrput(costs->blocks, state);
    }
    state->block = block;
    state->kernel = kernel_index(costs, block->launch->config.kernel);
    state->barriers = 0;
    memset(state->warps, 0, block->warp_count * sizeof *state->warps);
    return costs->current = state;
}

static Counters *counters_at(Costs *costs, const Block *block, const Instruction *instruction) {
    size_t kernel = block_costs(costs, block)->kernel;
    return &costs->by_pc[kernel][instruction - block->launch->config.kernel->code];
}

static void settle(WarpDepth *warp) {
    FOR_EACH_LANE (lane, warp->running) warp->depths[lane] += warp->steps;
    warp->steps = 0;
}

static uint64_t deepest(WarpDepth *warp, LaneMask lanes) {
    uint64_t depth = 0;
    settle(warp);
    FOR_EACH_LANE (lane, lanes) depth = LARGER(depth, warp->depths[lane]);
    return depth;
}

static uint64_t block_depth(BlockCosts *state, const Block *block) {
    uint64_t depth = 0;
    for (unsigned w = 0; w < block->warp_count; w++) {
        uint64_t each = deepest(&state->warps[w], block->warps[w].present);
        depth = LARGER(depth, each);
    }
    return depth;
}

static void set_block_depth(BlockCosts *state, const Block *block, uint64_t depth) {
    for (unsigned w = 0; w < block->warp_count; w++)
        for (unsigned lane = 0; lane < MAX_LANES; lane++) state->warps[w].depths[lane] = depth;
}

static void on_instruction(void *context, const Actor *actor) {
    Costs *costs = context;
    costs->served_object = NULL;
    costs->banks.lanes = 0;
    if (has_property(actor->instruction, BOOKKEEPING) ||
        actor->instruction->flags & CONTINUES_REQUEST)
        return;
    Counters *counters = counters_at(costs, actor->warp->block, actor->instruction);
    unsigned threads = count_lanes(actor->lanes);
    counters->work += threads;
    counters->flops += threads * count_flops(actor->instruction);
    WarpDepth *warp = &costs->current->warps[actor->warp->index];
    if (warp->running != actor->lanes) settle(warp);
    warp->running = actor->lanes;
    warp->steps++;
}

static void on_branch(void *context, const Actor *actor, LaneMask taken) {
    Counters *counters = counters_at(context, actor->warp->block, actor->instruction);
    counters->branches++;
    counters->divergent_branches += taken && taken != actor->lanes;
}

static unsigned count_contended(const Access *access, LaneMask earlier) {
    unsigned count = 0;
    FOR_EACH_LANE (lane, access->actor.lanes) {
        bool waits = false;
        FOR_EACH_LANE (other, earlier) waits |= access->offsets[other] == access->offsets[lane];
        count += waits;
        earlier |= LANE_BIT(lane);
    }
    return count;
}

static void count_shared_request(Costs *costs, const Access *access, unsigned size,
                                 Counters *counters) {
    // A copy makes several requests in one instruction.
    if (costs->banks.lanes & access->actor.lanes) costs->banks.lanes = 0;
    if (!costs->banks.lanes) {
        costs->banks.conflicts = 0;
        counters->shared_requests++;
    }
    const Warp *warp = access->actor.warp;
    uint32_t start = shared_start(warp->block->launch->config.kernel, access->object);
    FOR_EACH_LANE (lane, access->actor.lanes)
        costs->banks.offsets[lane] = start + access->offsets[lane];
    costs->banks.lanes |= access->actor.lanes;
    const Instruction *instruction = access->actor.instruction;
    BankUse use = bank_use(warp->block->launch->config.kernel, instruction, access->kind);
    unsigned conflicts =
        count_bank_passes(costs->banks.offsets, costs->banks.lanes, size, use).conflicts;
    counters->bank_conflicts += (uint64_t)conflicts - costs->banks.conflicts;
    costs->banks.conflicts = conflicts;
}

static void on_access(void *context, const Access *access) {
    Costs *costs = context;
    const Instruction *instruction = access->actor.instruction;
    if (access->object->space == SPACE_CONSTANT) return;
    Counters *counters = counters_at(costs, access->actor.warp->block, instruction);
    bool is_shared = access->object->space == SPACE_SHARED;
    uint64_t bytes = is_shared ? 0 : count_lanes(access->actor.lanes) * access->size;
    if (access->kind != ACCESS_WRITE && access->kind != ACCESS_ATOMIC_WRITE)
        counters->bytes_read += bytes;
    if (access->kind != ACCESS_READ && access->kind != ACCESS_ATOMIC_READ)
        counters->bytes_written += bytes;
    unsigned size = request_size(access);
    if (!size) return;

    LaneMask served = 0;
    if (instruction->opcode == OP_ATOMIC) {
        if (costs->served_object == access->object) served = costs->served_lanes;
        costs->served_object = access->object;
        costs->served_lanes = served | access->actor.lanes;
        counters->atomics += count_lanes(access->actor.lanes);
        counters->contended_atomics += count_contended(access, served);
    }
    LaneMask lanes = served | access->actor.lanes;
    if (is_shared) {
        count_shared_request(costs, access, size, counters);
    } else {
        counters->global_requests += !served;
        counters->sectors += count_sectors(access->offsets, lanes, size) -
                             count_sectors(access->offsets, served, size);
    }
}

static void on_exchange(void *context, const Exchange *exchange) {
    const Actor *actor = &exchange->actor;
    WarpDepth *warp = &block_costs(context, actor->warp->block)->warps[actor->warp->index];
    uint64_t depth = deepest(warp, actor->lanes);
    FOR_EACH_LANE (lane, actor->lanes) warp->depths[lane] = depth;
}

static void on_barrier(void *context, const Block *block) {
    Costs *costs = context;
    counters_at(costs, block, block_full_barrier(block))->barriers++;
    costs->current->barriers++;
    set_block_depth(costs->current, block, block_depth(costs->current, block));
}

static void on_grid_barrier(void *context, const Launch *launch) {
    uint64_t depth = 0;
    for (size_t i = 0; i < arrlenu(launch->resident); i++) {
        uint64_t each = block_depth(block_costs(context, launch->resident[i]), launch->resident[i]);
        depth = LARGER(depth, each);
    }
    for (size_t i = 0; i < arrlenu(launch->resident); i++)
        set_block_depth(block_costs(context, launch->resident[i]), launch->resident[i], depth);
}

static void on_block_end(void *context, const Block *block) {
    Costs *costs = context;
    BlockCosts *state = block_costs(costs, block);
    KernelCosts *kernel = &costs->kernels[state->kernel];
    uint64_t depth = block_depth(state, block),
             *so_far = &hmgetp(costs->launches, block->launch)->value;
    if (depth > *so_far) {
        kernel->depth += depth - *so_far;
        *so_far = depth;
    }
    kernel->blocks++;
    kernel->threads += block->thread_count;
    kernel->block_barriers = LARGER(kernel->block_barriers, state->barriers);
    state->block = NULL;
}

static void on_launch_begin(void *context, const Launch *launch) {
    Costs *costs = context;
    size_t kernel = kernel_index(costs, launch->config.kernel);
    costs->kernels[kernel].launches++;
    hmput(costs->launches, launch, 0);
}

static void on_launch_end(void *context, const Launch *launch) {
    Costs *costs = context;
    // A launch that fails leaves blocks unfinished.
    for (size_t i = 0; i < arrlenu(launch->resident); i++) on_block_end(costs, launch->resident[i]);
    (void)hmdel(costs->launches, launch);
}

Costs *costs_attach(Machine *machine) {
    Costs *costs = allocate(1, sizeof *costs);
    costs->module = machine->module;
    machine_observe(machine, (Observer){.context = costs,
                                        .launch_begin = on_launch_begin,
                                        .launch_end = on_launch_end,
                                        .block_end = on_block_end,
                                        .access = on_access,
                                        .exchange = on_exchange,
                                        .barrier = on_barrier,
                                        .grid_barrier = on_grid_barrier,
                                        .instruction = on_instruction,
                                        .branch = on_branch});
    return costs;
}

static int compare_lines(const LineCosts *a, Place b) {
    int order = strcmp(a->file, b.file);
    return order ? order : a->line - b.line;
}

static void add_to_line(LineCosts **lines, Place place, const Counters *counters) {
    size_t index = arrlenu(*lines);
    while (index && compare_lines(&(*lines)[index - 1], place) >= 0) index--;
    if (index == arrlenu(*lines) || compare_lines(&(*lines)[index], place))
        arrins(*lines, index, ((LineCosts){.file = place.file, .line = place.line}));
    counters_add(&(*lines)[index].counters, counters);
}

const KernelCosts *costs_by_kernel(Costs *costs) {
    for (size_t i = 0; i < arrlenu(costs->kernels); i++) {
        KernelCosts *kernel = &costs->kernels[i];
        kernel->total = (Counters){0};
        arrfree(kernel->lines);
        for (size_t pc = 0; pc < arrlenu(kernel->kernel->code); pc++) {
            const Counters *counters = &costs->by_pc[i][pc];
            Place place = costs->module->sites[kernel->kernel->code[pc].site];
            counters_add(&kernel->total, counters);
            if (place.file && place.line && memcmp(counters, &(Counters){0}, sizeof *counters) != 0)
                add_to_line(&kernel->lines, place, counters);
        }
    }
    return costs->kernels;
}

void costs_free(Costs *costs) {
    for (size_t i = 0; i < arrlenu(costs->kernels); i++) {
        arrfree(costs->kernels[i].lines);
        free(costs->by_pc[i]);
    }
    for (size_t i = 0; i < arrlenu(costs->blocks); i++) free(costs->blocks[i]);
    arrfree(costs->kernels);
    arrfree(costs->by_pc);
    arrfree(costs->blocks);
    hmfree(costs->launches);
    free(costs);
}
