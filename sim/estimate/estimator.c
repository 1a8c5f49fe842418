// Keeps the optimised kernels and their profiles, and decides when a launch needs a new rehearsal.
#include "sim/estimate/estimator.h"

#include "sim/estimate/card.h"

#include <math.h>

enum {
    KEPT_PROFILES = 32, // of one kernel
    // A kernel's first rehearsals are always made. After them, a launch that differs only in its
    // arguments or data earns a part of one, so that estimating stays a small part of the run.
    FREE_REHEARSALS = 24,
    STEPS_FOR_ONE_REHEARSED = 400,
    // Setting a rehearsal up takes as long as this many of its steps.
    SET_UP_STEPS = 2000,
};

typedef struct {
    LaunchConfig config; // owns its arguments
    Profile profile;
} KeptProfile;

typedef struct {
    double microseconds;
    LaunchEstimate last;
    SiteDemand *sites; // of that launch
} LimitRecord;

typedef struct {
    MachineKernel code;
    KeptProfile *profiles; // latest last
    unsigned rehearsals;
    double credit; // in steps
    uint64_t launches;
    LimitRecord by_limit[LIMIT_COUNT];
} KernelRecord;

struct Estimator {
    Machine *machine;
    LoadOptions load_options;
    // The second load. Its machine has locals of its own, and borrows all other objects.
    bool is_loaded;
    Module *module;
    ModuleLoader *loader;
    Machine *stage;
    struct {
        const Kernel *key;
        KernelRecord *value;
    } *kernels;
    L2Cache l2;
};

Estimator *estimator_create(Machine *machine, const LoadOptions *loaded) {
    Estimator *estimator = allocate(1, sizeof *estimator);
    estimator->machine = machine;
    estimator->load_options = *loaded;
    estimator->load_options.keep_all_variables = false;
    return estimator;
}

static void kept_profile_free(KeptProfile *kept) {
    free((void *)kept->config.arguments);
    profile_free(&kept->profile);
}

void estimator_free(Estimator *estimator) {
    if (!estimator) return;
    for (ptrdiff_t i = 0; i < hmlen(estimator->kernels); i++) {
        KernelRecord *record = estimator->kernels[i].value;
        for (ptrdiff_t p = 0; p < arrlen(record->profiles); p++)
            kept_profile_free(&record->profiles[p]);
        for (Bottleneck limit = 0; limit < LIMIT_COUNT; limit++)
            arrfree(record->by_limit[limit].sites);
        arrfree(record->profiles);
        free(record->code.instructions);
        arrfree(record->code.restricted);
        free(record);
    }
    hmfree(estimator->kernels);
    machine_free(estimator->stage);
    module_loader_free(estimator->loader);
    if (estimator->module) module_free(estimator->module);
    free(estimator);
}

static bool is_interrupted(void *machine) { return machine_must_stop(machine); }

// NULL if the optimiser has made something that cannot be lowered.
static const Kernel *lower_optimised(Estimator *estimator, const Kernel *kernel) {
    if (!estimator->is_loaded) {
        char *error = NULL;
        estimator->module = module_load(&estimator->load_options, &estimator->loader, &error);
        if (estimator->module) {
            module_optimise(estimator->loader);
            estimator->stage = machine_create(estimator->module, estimator->machine->options);
        }
        estimator->is_loaded = true;
        free(error);
    }
    if (!estimator->module || !estimator->stage) return NULL;
    const Kernel *twin = &estimator->module->kernels[kernel - estimator->machine->module->kernels];
    if (!module_lower(estimator->loader, twin, (StopCheck){is_interrupted, estimator->machine}))
        return NULL;
    return twin;
}

static KernelRecord *record_of(Estimator *estimator, const Kernel *kernel) {
    KernelRecord *record = hmget(estimator->kernels, kernel);
    if (record) return record;
    const Kernel *optimised = lower_optimised(estimator, kernel);
    record = allocate(1, sizeof *record);
    record->code = optimised ? (MachineKernel){optimised, .home = estimator->stage}
                             : (MachineKernel){kernel, .home = estimator->machine};
    record->code.module = record->code.home->module;
    record->code.instructions = decode_kernel(record->code.kernel);
    // Unoptimised code keeps every variable to the end, which says nothing of a GPU's registers.
    record->code.registers = optimised ? estimate_registers(optimised) : 0;
    for (unsigned i = 0; optimised && i < arrlenu(optimised->parameters); i++)
        if (module_restricts(estimator->loader, optimised, i))
            arrput(record->code.restricted, optimised->parameters[i].offset);
    hmput(estimator->kernels, kernel, record);
    return record;
}

// Both loads give a global variable the same address.
static void lend_objects(const Memory *real, Memory *stage, const Module *module) {
    memcpy(stage->slots, real->slots, FIRST_STATIC_SLOT * sizeof(Object *));
    for (uint32_t i = 0; i < arrlenu(module->objects); i++)
        if (module->objects[i].space != SPACE_LOCAL && i < real->static_count)
            stage->slots[module->objects[i].address >> 32] = memory_static_object(real, i);
}

static bool has_same_shape(const LaunchConfig *a, const LaunchConfig *b) {
    return !memcmp(&a->grid, &b->grid, sizeof a->grid) &&
           !memcmp(&a->block, &b->block, sizeof a->block) &&
           a->dynamic_shared_bytes == b->dynamic_shared_bytes;
}

static bool has_same_data(const Memory *memory, const Profile *profile) {
    for (const WorkingSet *set = profile->sets; set < END_OF(profile->sets); set++) {
        const Object *object = memory_object_at(memory, set->address);
        if (!object || object->id != set->id) return false;
        if (set->is_read && object->version != set->version) return false;
    }
    return true;
}

// The latest of the same shape, and if possible with the same arguments; or NULL.
static const KeptProfile *find_nearest(const KernelRecord *record, const LaunchConfig *config,
                                       bool *has_same_arguments) {
    const KeptProfile *nearest = NULL;
    for (ptrdiff_t i = arrlen(record->profiles); i--;) {
        const KeptProfile *kept = &record->profiles[i];
        if (!has_same_shape(&kept->config, config)) continue;
        *has_same_arguments =
            !memcmp(kept->config.arguments, config->arguments, config->kernel->argument_bytes);
        if (*has_same_arguments) return kept;
        if (!nearest) nearest = kept;
    }
    return nearest;
}

static const Profile *find_profile(Estimator *estimator, KernelRecord *record,
                                   const LaunchConfig *config, unsigned resident) {
    const Memory *memory = &estimator->machine->memory;
    bool has_same_arguments = false;
    const KeptProfile *nearest = find_nearest(record, config, &has_same_arguments);
    if (has_same_arguments && has_same_data(memory, &nearest->profile)) return &nearest->profile;
    if (nearest && record->rehearsals >= FREE_REHEARSALS) {
        const Profile *profile = &nearest->profile;
        double steps = profile->block_steps * (double)extent_volume(config->grid) + SET_UP_STEPS;
        record->credit += steps / STEPS_FOR_ONE_REHEARSED;
        if (record->credit < profile->sampled_steps + SET_UP_STEPS) return profile;
        record->credit = 0;
    }
    if (record->code.home == estimator->stage)
        lend_objects(memory, &estimator->stage->memory, estimator->module);
    KeptProfile kept = {*config, rehearse(estimator->machine, &record->code, config, resident)};
    kept.config.arguments = duplicate(config->arguments, config->kernel->argument_bytes);
    record->rehearsals++;
    if (arrlen(record->profiles) == KEPT_PROFILES) {
        kept_profile_free(&record->profiles[0]);
        arrdel(record->profiles, 0);
    }
    arrput(record->profiles, kept);
    return &arrlast(record->profiles).profile;
}

static Occupancy occupancy_of(const Estimator *estimator, const KernelRecord *record,
                              const LaunchConfig *config) {
    uint64_t threads =
        round_up(extent_volume(config->block), estimator->machine->options.warp_size);
    uint64_t shared = (uint64_t)config->kernel->static_shared_bytes + config->dynamic_shared_bytes;
    return find_occupancy((unsigned)threads, shared, record->code.registers);
}

// A lesson's launch is over too soon for anything in its kernel to matter. This says what would.
static Bottleneck limit_at_scale(const Profile *profile, uint64_t blocks, Occupancy occupancy) {
    enum { MANY_BLOCKS = 1 << 16 };
    double scale = MANY_BLOCKS / (double)blocks;
    DramTraffic dram = {0};
    for (const WorkingSet *set = profile->sets; set < END_OF(profile->sets); set++) {
        dram.cycles += scale * (set->read_cycles + set->write_cycles);
        dram.missed_lines += set->is_read ? scale * set->lines : 0;
    }
    return model_launch(profile, MANY_BLOCKS, occupancy, dram).limit;
}

LaunchEstimate estimate_launch(Estimator *estimator, const LaunchConfig *config) {
    KernelRecord *record = record_of(estimator, config->kernel);
    Occupancy occupancy = occupancy_of(estimator, record, config);
    uint64_t blocks = extent_volume(config->grid);
    uint64_t resident = SMALLER(occupancy.blocks, (blocks - 1) / CARD_MULTIPROCESSORS + 1);
    const Profile *profile = find_profile(estimator, record, config, (unsigned)resident);
    DramTraffic dram = l2_serve(&estimator->l2, profile->sets, arrlenu(profile->sets));
    LaunchEstimate estimate = model_launch(profile, blocks, occupancy, dram);
    if (estimate.limit == LIMIT_LAUNCHES)
        estimate.limit_at_scale = limit_at_scale(profile, blocks, occupancy);

    LimitRecord *limit = &record->by_limit[estimate.limit];
    record->launches++;
    limit->microseconds += estimate.microseconds;
    limit->last = estimate;
    arrsetlen(limit->sites, arrlenu(profile->sites));
    if (profile->sites)
        memcpy(limit->sites, profile->sites, arrlenu(profile->sites) * sizeof(SiteDemand));
    return estimate;
}

void estimator_skip_launch(Estimator *estimator, const LaunchConfig *config) {
    enum { MOST_POINTERS = 16 };
    WorkingSet sets[MOST_POINTERS];
    size_t count = 0;
    uint64_t address;
    for (size_t at = 0; at + sizeof address <= config->kernel->argument_bytes;
         at += sizeof address) {
        memcpy(&address, config->arguments + at, sizeof address);
        const Object *object = memory_object_at(&estimator->machine->memory, address);
        if (object && count < MOST_POINTERS)
            sets[count++] = whole_range(object, 0, object->size, true);
    }
    l2_serve(&estimator->l2, sets, count);
}

double estimate_streaming(Estimator *estimator, const WorkingSet *ranges, size_t count) {
    enum { LINE_SECTORS = LINE_BYTES / SECTOR_BYTES };
    double cycles = 0;
    for (size_t i = 0; i < count; i++)
        cycles += ranges[i].lines * (ranges[i].is_read
                                         ? LINE_SECTORS * CARD.l2.read_sector
                                         : LINE_SECTORS * CARD.l2.write_sector + CARD.l2.line);
    cycles = fmax(cycles, l2_serve(&estimator->l2, ranges, count).cycles);
    return cycles / CARD_MULTIPROCESSORS / CYCLES_PER_MICROSECOND;
}

static int compare_shares(const void *a, const void *b) {
    const Blame *first = a, *second = b;
    if (first->share != second->share) return first->share < second->share ? 1 : -1;
    return first->place.line - second->place.line;
}

static unsigned blamed_column(const LaunchEstimate *launch) {
    if (launch->limit == LIMIT_LATENCY || launch->limit == LIMIT_CHAIN ||
        launch->limit == LIMIT_FEW_BLOCKS)
        return BLAME_WAITING;
    return launch->limit == LIMIT_LAUNCHES ? UNIT_DISPATCH : launch->busiest;
}

static void blame_lines(const Module *module, const LimitRecord *limit, KernelEstimate *result) {
    const double smallest_share = 0.1;
    unsigned column = blamed_column(&limit->last);
    Blame *lines = NULL;
    double total = 0;
    for (const SiteDemand *site = limit->sites; site < END_OF(limit->sites); site++) {
        Place place = module->sites[site->site];
        total += site->cycles[column];
        if (!place.file || !place.line || site->cycles[column] <= 0) continue;
        ptrdiff_t at = 0;
        while (at < arrlen(lines) &&
               (lines[at].place.line != place.line || lines[at].place.file != place.file))
            at++;
        if (at == arrlen(lines)) arrput(lines, (Blame){.place = place});
        lines[at].share += site->cycles[column];
    }
    if (lines) qsort(lines, arrlenu(lines), sizeof *lines, compare_shares);
    for (size_t i = 0; i < SMALLER(arrlenu(lines), BLAMED_LINES); i++)
        if (lines[i].share >= smallest_share * total)
            result->blamed[result->blamed_count++] =
                (Blame){lines[i].place, lines[i].share / total};
    arrfree(lines);
}

KernelEstimate *estimates_by_kernel(const Estimator *estimator) {
    KernelEstimate *estimates = NULL;
    for (ptrdiff_t i = 0; estimator && i < hmlen(estimator->kernels); i++) {
        const KernelRecord *record = estimator->kernels[i].value;
        KernelEstimate estimate = {estimator->kernels[i].key, .launches = record->launches};
        const LimitRecord *longest = record->by_limit;
        for (const LimitRecord *each = longest; each < record->by_limit + LIMIT_COUNT; each++) {
            estimate.microseconds += each->microseconds;
            if (each->microseconds > longest->microseconds) longest = each;
        }
        estimate.launch = longest->last;
        blame_lines(record->code.module, longest, &estimate);
        arrput(estimates, estimate);
    }
    return estimates;
}
