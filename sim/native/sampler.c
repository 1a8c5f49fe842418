// Every choice here is made by counting steps, never by the clock, so that runs repeat.
#include "sim/native/sampler.h"

#include "sim/native/compiler.h"
#include "sim/native/effort.h"
#include "sim/native/plan.h"
#include "sim/native/pool.h"
#include "sim/native/sample.h"
#include "sim/vm/cluster.h"

// Parts of the budget.
enum {
    KERNEL_SHARE = 16,  // each kernel is checked in full for so long, even after a big one
    SAMPLE_SHARE = 16,  // the sample of its first big launch may take so long
    COMPILE_SHARE = 4,  // interpreting so much takes about as long as compiling
    LAUNCH_SHARE = 4096 // each launch earns so much checking, which covers a small one
};

// A launch also earns checking by its size: more if its arguments have not been seen before.
enum { SIZE_SHARE = 1024, NOVELTY_SHARE = 32 };
enum {
    FORCED_SAMPLES = 4,
    REMEMBERED_LAUNCHES = 64,
    LONGEST_RANGE_STEPS = 1 << 28,
    SHORTEST_RANGE = 64
};
enum { SCANNED_BYTES_PER_STEP = 16 };

typedef struct {
    LaunchConfig config; // owns its arguments
    ObjectUse *objects;  // stb_ds array; NULL if it cannot be repeated
    uint64_t moves;
} PastLaunch;

typedef struct {
    Extent block;
    Compilation *compilation;
} Specialisation;

typedef struct {
    bool can_run_unchecked, uses_textures;
    double steps_per_move;
    uint64_t checked_steps;
    uint64_t interpreted_steps;     // unchecked, since it was last compiled
    uint64_t steps_per_block;       // in the last launch that had a block checked
    int64_t credit, novelty_credit; // steps that samples may take
    unsigned forced_samples;
    uint64_t forced_threads;         // in the last launch that had one
    Specialisation *specialisations; // stb_ds array, as is the next
    PastLaunch *past;
    size_t remembered;
} KernelRecord;

// Such a launch never waits, so only one is running at a time.
typedef struct {
    const Launch *launch;
    KernelRecord *kernel;
    PastLaunch *same; // an earlier one with the same configuration
    bool is_repeat, is_sampled, checks_all;
    uint64_t checked_steps, checked_blocks, unchecked_blocks;
    uint64_t output_before;
    uint64_t *sample;
    size_t next_in_sample;
    int64_t *payer;                                    // the credit that the sample is charged to
    const Object *last_used[ACCESS_ATOMIC_UPDATE + 1]; // by AccessKind
} Current;

struct Sampler {
    Machine *machine;
    SamplerOptions options;
    Coverage coverage;
    uint64_t checked_steps;
    uint64_t access_steps; // since a block last ended
    struct {
        const void *key;
        KernelRecord *value;
    } *kernels;
    Current current;
    MemoryUse use;
    Pool *pool;
    Cache *cache;
};

static KernelRecord *record_of(Sampler *sampler, const Kernel *kernel) {
    const void *key = kernel;
    KernelRecord *record = hmget(sampler->kernels, key);
    if (record) return record;
    record = allocate(1, sizeof *record);
    record->can_run_unchecked = can_run_unchecked(kernel);
    for (const Instruction *each = kernel->code; each < END_OF(kernel->code); each++)
        record->uses_textures |= each->opcode == OP_TEXTURE;
    record->steps_per_move = steps_per_move(kernel);
    hmput(sampler->kernels, key, record);
    return record;
}

static bool is_same_extent(Extent a, Extent b) { return a.x == b.x && a.y == b.y && a.z == b.z; }

static PastLaunch *find_same_launch(const KernelRecord *kernel, const LaunchConfig *config) {
    for (PastLaunch *past = kernel->past; past < END_OF(kernel->past); past++)
        if (is_same_extent(past->config.grid, config->grid) &&
            is_same_extent(past->config.block, config->block) &&
            past->config.dynamic_shared_bytes == config->dynamic_shared_bytes &&
            !memcmp(past->config.arguments, config->arguments, config->kernel->argument_bytes))
            return past;
    return NULL;
}

static void forget_launch(PastLaunch *past) {
    free((void *)past->config.arguments);
    arrfree(past->objects);
}

static PastLaunch *remember_launch(KernelRecord *kernel, const LaunchConfig *config) {
    if (arrlen(kernel->past) < REMEMBERED_LAUNCHES) arrput(kernel->past, (PastLaunch){0});
    PastLaunch *past = &kernel->past[kernel->remembered++ % REMEMBERED_LAUNCHES];
    forget_launch(past);
    past->config = *config;
    past->config.arguments = duplicate(config->arguments, config->kernel->argument_bytes);
    return past;
}

static uint64_t output_size(const Machine *machine) {
    return arrlenu(machine->output) + machine->output_dropped;
}

static void begin_launch(void *context, const Launch *launch) {
    Sampler *sampler = context;
    sampler->coverage.launches++;
    if (sampler->options.budget == NO_SAMPLING) return;
    KernelRecord *kernel = record_of(sampler, launch->config.kernel);
    if (cluster_size(&launch->config) > 1) return; // its blocks depend on one another
    if (!kernel->can_run_unchecked || launch->config.kernel->local_bytes > MAX_LOCAL_BYTES) return;
    Current *current = &sampler->current;
    *current = (Current){launch, kernel, .same = find_same_launch(kernel, &launch->config)};
    current->is_repeat = current->same && current->same->objects &&
                         objects_are_unchanged(current->same->objects, launch->machine);
    memory_use_begin(&sampler->use, launch->machine);
    if (kernel->uses_textures) memory_use_note_textures(&sampler->use, launch->machine);
    current->output_before = output_size(launch->machine);
}

static void end_launch(void *context, const Launch *launch) {
    Sampler *sampler = context;
    Current *current = &sampler->current;
    sampler->coverage.blocks += launch->blocks_started;
    if (current->launch != launch) return;
    if (sampler->pool) pool_end_launch(sampler->pool);
    if (current->unchecked_blocks) {
        sampler->coverage.sampled_launches++;
        sampler->coverage.repeated_launches += current->is_repeat;
        sampler->coverage.unchecked_blocks += current->unchecked_blocks;
    }
    PastLaunch *past = current->same;
    if (!past) past = remember_launch(current->kernel, &launch->config);
    // The blocks that were skipped used what they used before.
    for (ptrdiff_t i = 0; current->is_repeat && i < arrlen(past->objects); i++) {
        const ObjectUse *used = &past->objects[i];
        memory_use_note(&sampler->use, memory_object_at(&launch->machine->memory, used->address),
                        used->is_read, used->is_written);
    }
    memory_use_end(&sampler->use, launch->machine);
    arrfree(past->objects);
    bool can_repeat = launch->state == LAUNCH_FINISHED && memory_use_can_repeat(&sampler->use) &&
                      output_size(launch->machine) == current->output_before;
    for (ptrdiff_t i = 0; can_repeat && i < arrlen(sampler->use.objects); i++)
        arrput(past->objects, sampler->use.objects[i]);
    past->moves = launch->moves;
    arrfree(current->sample);
    *current = (Current){0};
}

static void note_access(void *context, const Access *access) {
    Sampler *sampler = context;
    Current *current = &sampler->current;
    const Object *object = access->object;
    sampler->access_steps += steps_for_access(access);
    if (!current->launch || object->space == SPACE_SHARED) return;
    bool writes = access_writes(access->kind);
    if (current->last_used[access->kind] == object) return;
    current->last_used[access->kind] = object;
    memory_use_note(&sampler->use, object, access->kind != ACCESS_WRITE, writes);
}

static void note_fault(void *context, const Fault *fault) {
    (void)fault;
    ((Sampler *)context)->use.is_incomplete = true;
}

static void end_block(void *context, const Block *block) {
    Sampler *sampler = context;
    Current *current = &sampler->current;
    const Launch *launch = block->launch;
    double moves = (double)(launch->moves - launch->last_block_end);
    uint64_t steps = sampler->access_steps + block->warp_count +
                     (uint64_t)(moves * record_of(sampler, launch->config.kernel)->steps_per_move);
    sampler->access_steps = 0;
    sampler->checked_steps += steps;
    if (current->launch != launch) return;
    current->kernel->checked_steps += steps;
    current->checked_steps += steps;
    current->kernel->steps_per_block = current->checked_steps / ++current->checked_blocks + 1;
    if (current->payer) *current->payer -= (int64_t)steps;
}

static Compilation *compilation_for(Sampler *sampler, const Launch *launch) {
    KernelRecord *kernel = sampler->current.kernel;
    for (ptrdiff_t i = 0; i < arrlen(kernel->specialisations); i++)
        if (is_same_extent(kernel->specialisations[i].block, launch->config.block))
            return kernel->specialisations[i].compilation;
    uint64_t blocks_left = extent_volume(launch->config.grid) - launch->blocks_started;
    uint64_t budget = sampler->options.budget,
             unspent = budget - SMALLER(budget, sampler->checked_steps);
    if (kernel->interpreted_steps + blocks_left * kernel->steps_per_block <
        unspent + budget / COMPILE_SHARE)
        return NULL;
    if (!sampler->cache) sampler->cache = cache_open(NULL);
    Specialisation added = {launch->config.block, compilation_start(launch, sampler->cache)};
    arrput(kernel->specialisations, added);
    kernel->interpreted_steps = 0;
    return added.compilation;
}

// A kernel's first big launch gets a sample whatever it costs, and so do a few of other sizes.
static bool force_sample(Sampler *sampler, const LaunchConfig *config) {
    KernelRecord *kernel = sampler->current.kernel;
    uint64_t threads = extent_volume(config->grid) * extent_volume(config->block);
    if (kernel->forced_samples == FORCED_SAMPLES || threads == kernel->forced_threads) return false;
    kernel->forced_threads = threads;
    kernel->forced_samples++;
    return true;
}

static void plan_sample(Sampler *sampler, const Launch *launch) {
    Current *current = &sampler->current;
    KernelRecord *kernel = current->kernel;
    Extent grid = launch->config.grid;
    uint64_t budget = sampler->options.budget, cost = LARGER(kernel->steps_per_block, 1);
    uint64_t steps = extent_volume(grid) * cost, core = core_sample_size(grid), count = 0;
    current->is_sampled = true;
    sampler->use.longest_scan = steps * SCANNED_BYTES_PER_STEP;
    if (!budget) return;
    kernel->credit +=
        (int64_t)(budget / LAUNCH_SHARE + (current->is_repeat ? 0 : steps / SIZE_SHARE));
    if (!current->same) kernel->novelty_credit += (int64_t)(steps / NOVELTY_SHARE);
    if (force_sample(sampler, &launch->config)) {
        count = LARGER(budget / SAMPLE_SHARE / cost, cost < budget / KERNEL_SHARE ? core : 1);
    } else if (kernel->credit >= (int64_t)(core * cost)) {
        count = (uint64_t)kernel->credit / cost;
        current->payer = &kernel->credit;
    } else if (!current->same && kernel->novelty_credit >= (int64_t)(core * cost)) {
        count = core;
        current->payer = &kernel->novelty_credit;
    }
    current->checks_all = count >= extent_volume(grid);
    if (count && !current->checks_all)
        current->sample =
            choose_sample(grid, count, sampler->machine->options.seed + sampler->coverage.launches);
}

static bool has_raced(const Findings *findings) {
    for (ptrdiff_t i = 0; findings && i < arrlen(findings->list); i++)
        if (findings->list[i].kind == FINDING_RACE) return true;
    return false;
}

static uint64_t run_unchecked(Sampler *sampler, Launch *launch, uint64_t end) {
    KernelRecord *kernel = sampler->current.kernel;
    Compilation *compilation = compilation_for(sampler, launch);
    BlockRange range = {launch,
                        compilation ? compilation_result(compilation, launch->machine) : NULL,
                        launch->blocks_started,
                        end,
                        kernel->steps_per_block,
                        has_raced(sampler->options.findings)};
    if (!sampler->pool) sampler->pool = pool_create(sampler->options.cores, &sampler->use);
    end = pool_run_blocks(sampler->pool, range);
    if (range.code) sampler->coverage.native_blocks += end - range.first;
    if (!range.code) kernel->interpreted_steps += (end - range.first) * kernel->steps_per_block;
    return end;
}

// The next block that is to be checked, or the end of the grid.
static uint64_t next_checked_block(Sampler *sampler, const Launch *launch) {
    Current *current = &sampler->current;
    uint64_t budget = sampler->options.budget, next = launch->blocks_started;
    if (sampler->checked_steps < budget || current->kernel->checked_steps < budget / KERNEL_SHARE) {
        // If native code will be needed, clang can be at work meanwhile.
        if (current->checked_blocks == 1) compilation_for(sampler, launch);
        return next;
    }
    if (!current->is_sampled) plan_sample(sampler, launch);
    if (current->checks_all) return next;
    size_t count = arrlenu(current->sample), *place = &current->next_in_sample;
    while (*place < count && current->sample[*place] < next) ++*place;
    return *place < count ? current->sample[*place] : extent_volume(launch->config.grid);
}

static bool take_blocks(void *context, Launch *launch) {
    Sampler *sampler = context;
    Current *current = &sampler->current;
    if (current->launch != launch || machine_must_stop(launch->machine)) return false;
    uint64_t first = launch->blocks_started, end = next_checked_block(sampler, launch);
    if (end == first) return false;
    // Between ranges, the launch's count of blocks is brought up to date for those who show it.
    uint64_t longest = LONGEST_RANGE_STEPS / LARGER(current->kernel->steps_per_block, 1);
    end = SMALLER(end, first + LARGER(longest, SHORTEST_RANGE));
    if (current->is_repeat)
        launch->moves += current->same->moves / extent_volume(launch->config.grid) * (end - first);
    else
        end = run_unchecked(sampler, launch, end);
    current->unchecked_blocks += end - first;
    launch->blocks_started = end;
    launch->machine->has_unobserved_work = true;
    return true;
}

Sampler *sampler_attach(Machine *machine, SamplerOptions options) {
    Sampler *sampler = allocate(1, sizeof *sampler);
    sampler->machine = machine;
    sampler->options = options;
    Observer observer = {sampler, .launch_begin = begin_launch, .launch_end = end_launch};
    if (options.budget != NO_SAMPLING) {
        observer.block_end = end_block;
        observer.access = note_access;
        observer.fault = note_fault;
        machine->take_blocks = take_blocks;
        machine->sampler = sampler;
    }
    machine_observe(machine, observer);
    return sampler;
}

Coverage sampler_coverage(const Sampler *sampler) { return sampler->coverage; }

static void record_free(KernelRecord *kernel) {
    for (ptrdiff_t i = 0; i < arrlen(kernel->specialisations); i++)
        compilation_free(kernel->specialisations[i].compilation);
    for (ptrdiff_t i = 0; i < arrlen(kernel->past); i++) forget_launch(&kernel->past[i]);
    arrfree(kernel->specialisations);
    arrfree(kernel->past);
    free(kernel);
}

void sampler_free(Sampler *sampler) {
    if (!sampler) return;
    pool_free(sampler->pool);
    for (ptrdiff_t i = 0; i < hmlen(sampler->kernels); i++) record_free(sampler->kernels[i].value);
    hmfree(sampler->kernels);
    arrfree(sampler->current.sample);
    memory_use_free(&sampler->use);
    if (sampler->cache) cache_close(sampler->cache);
    free(sampler);
}
