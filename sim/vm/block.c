#include "sim/vm/launch.h"

static void *carve(void *storage, size_t *used, size_t bytes) {
    void *piece = storage ? (uint8_t *)storage + *used : NULL;
    *used += round_up(bytes, CACHE_LINE);
    return piece;
}

// Points the block and its warps into its storage, and returns the size that this takes.
// With no storage yet, it only measures.
static size_t lay_out(Block *block) {
    const Kernel *kernel = block->launch->config.kernel;
    unsigned lanes = block->launch->machine->options.warp_size;
    size_t used = 0, cells = (size_t)kernel->row_count * lanes;
    size_t local_bytes = (size_t)kernel->local_bytes * block->thread_count;
    block->warps = carve(block->storage, &used, block->warp_count * sizeof(Warp));
    for (unsigned i = 0; i < block->warp_count; i++) {
        Warp unused, *warp = block->warps ? &block->warps[i] : &unused;
        warp->block = block;
        warp->registers = carve(block->storage, &used, cells * sizeof(uint32_t));
        warp->undefined = carve(block->storage, &used, kernel->row_count * sizeof(LaneMask));
        warp->origins = carve(block->storage, &used, cells);
    }
    block->shared = carve(block->storage, &used, block->shared_bytes);
    block->shared_definedness = carve(block->storage, &used, block->shared_bytes);
    block->local = carve(block->storage, &used, local_bytes);
    block->local_definedness = carve(block->storage, &used, local_bytes);
    return used;
}

INLINED void fill_row(Warp *warp, Row row, uint32_t value) {
    uint32_t *cells = warp_row(warp, row);
    for (uint32_t *end = cells + warp->size; cells != end; cells += CHUNK)
        for (size_t lane = 0; lane < CHUNK; lane++) cells[lane] = value;
}

INLINED void fill_extent(Warp *warp, Row x_row, Extent extent) {
    fill_row(warp, x_row, extent.x);
    fill_row(warp, x_row + 1, extent.y);
    fill_row(warp, x_row + 2, extent.z);
}

// These rows are the same for every block, so they outlive the first that uses this storage.
static void fill_lasting_rows(Warp *warp, const LaunchConfig *config) {
    for (unsigned lane = 0; lane < warp->size; lane++) {
        Extent thread = extent_position(config->block, warp->first_thread + lane);
        warp_row(warp, WARPSTEP_THREAD_X)[lane] = thread.x;
        warp_row(warp, WARPSTEP_THREAD_Y)[lane] = thread.y;
        warp_row(warp, WARPSTEP_THREAD_Z)[lane] = thread.z;
        warp_row(warp, WARPSTEP_LANE)[lane] = lane;
    }
    fill_extent(warp, WARPSTEP_BLOCK_SIZE_X, config->block);
    fill_extent(warp, WARPSTEP_GRID_SIZE_X, config->grid);
    fill_extent(warp, WARPSTEP_CLUSTER_SIZE_X,
                config->cluster.x ? config->cluster : (Extent){1, 1, 1});
    fill_row(warp, WARPSTEP_WARP, warp->index);
    fill_row(warp, WARPSTEP_LANE_COUNT, warp->size);
    fill_row(warp, WARPSTEP_DYNAMIC_SHARED_BYTES, config->dynamic_shared_bytes);
    fill_row(warp, WARPSTEP_IS_COOPERATIVE, config->cooperative);
    const Kernel *kernel = config->kernel;
    for (ptrdiff_t i = 0; i < arrlen(kernel->constants); i++)
        fill_row(warp, kernel->constants[i].row, kernel->constants[i].value);
    for (ptrdiff_t i = 0; i < arrlen(kernel->argument_rows); i++) {
        uint32_t value = 0;
        ArgumentRow argument = kernel->argument_rows[i];
        memcpy(&value, config->arguments + argument.offset, argument.size);
        fill_row(warp, argument.row, value);
    }
}

Block *block_create(Launch *launch) {
    const Kernel *kernel = launch->config.kernel;
    unsigned lanes = launch->machine->options.warp_size;
    Block *block = allocate(1, sizeof *block);
    block->launch = launch;
    block->thread_count = (unsigned)extent_volume(launch->config.block);
    block->warp_count = (block->thread_count + lanes - 1) / lanes;
    block->shared_bytes = (size_t)kernel->shared_span + launch->config.dynamic_shared_bytes;
    block->dynamic_start = kernel->shared_span;
    block->storage_size = lay_out(block);
    block->storage = aligned_alloc(CACHE_LINE, block->storage_size);
    if (!block->storage) {
        free(block);
        return NULL;
    }
    memset(block->storage, 0, block->storage_size);
    lay_out(block);
    for (unsigned i = 0; i < block->warp_count; i++) {
        Warp *warp = &block->warps[i];
        warp->index = i;
        warp->size = lanes;
        warp->first_thread = i * lanes;
        warp->present = first_lanes(SMALLER(lanes, block->thread_count - warp->first_thread));
        fill_lasting_rows(warp, &launch->config);
    }
    return block;
}

static void start_warp(Warp *warp, const Kernel *kernel) {
    if (warp->has_undefined) memset(warp->undefined, 0, kernel->row_count * sizeof(LaneMask));
    warp->has_undefined = false;
    warp->live = warp->present;
    warp->in_cluster_round = 0;
    arrfree(warp->copies);
    warp->idle_since = warp->idle_polls = warp->polls = 0;
    warp->path_count = 1;
    warp->paths[0] = (Path){kernel->entry, warp->present};
}

static void copy_struct_arguments(Block *block) {
    const Launch *launch = block->launch;
    const Parameter *parameters = launch->config.kernel->parameters;
    for (ptrdiff_t i = 0; i < arrlen(parameters); i++) {
        if (!parameters[i].in_memory) continue;
        const Object *object = memory_static_object(&launch->machine->memory, parameters[i].object);
        for (unsigned thread = 0; thread < block->thread_count; thread++) {
            Storage copy = block_storage(block, object, thread, 0);
            if (!copy.size) return;
            memcpy(copy.bytes, launch->config.arguments + parameters[i].offset, copy.size);
            memset(copy.definedness, DEFINED, copy.size);
        }
    }
}

VECTORISED static void fill_position(Block *block) {
    Extent position = extent_position(block->launch->config.grid, block->index);
    for (unsigned i = 0; i < block->warp_count; i++) {
        fill_extent(&block->warps[i], WARPSTEP_BLOCK_X, position);
        fill_row(&block->warps[i], WARPSTEP_MULTIPROCESSOR, block->index % MULTIPROCESSORS);
    }
}

void block_fill_position(Block *block) { fill_position(block); }

void block_start(Block *block, uint64_t index) {
    const Launch *launch = block->launch;
    block->index = index;
    block->barriers_passed = block->turn = block->turn_lane = 0;
    block->cluster_rounds = 0;
    if (launch->config.kernel->has_partial_barriers)
        memset(block->named_barriers, 0, sizeof block->named_barriers);
    for (unsigned i = 0; i < block->warp_count; i++)
        start_warp(&block->warps[i], launch->config.kernel);
    block_fill_position(block);
    memset(block->shared, 0, block->shared_bytes);
    memset(block->shared_definedness, NEVER_WRITTEN, block->shared_bytes);
    copy_struct_arguments(block);
}

static Frame *clone_frames(const Frame *frames) {
    Frame *copies = NULL;
    for (ptrdiff_t i = 0; i < arrlen(frames); i++) {
        arrput(copies, frames[i]);
        copies[i].storage = duplicate(frames[i].storage, frames[i].storage_size);
    }
    return copies;
}

static PendingCopy *clone_copies(const PendingCopy *copies) {
    PendingCopy *clones = NULL;
    for (ptrdiff_t i = 0; i < arrlen(copies); i++) arrput(clones, copies[i]);
    return clones;
}

Block *block_clone(const Block *block, Launch *launch) {
    Block *copy = duplicate(block, sizeof *block);
    copy->launch = launch;
    copy->storage = aligned_alloc(CACHE_LINE, block->storage_size);
    if (!copy->storage) abort();
    memcpy(copy->storage, block->storage, block->storage_size);
    lay_out(copy);
    for (unsigned i = 0; i < copy->warp_count; i++)
        copy->warps[i].copies = clone_copies(block->warps[i].copies);
    for (unsigned i = 0; i < copy->warp_count; i++)
        for (unsigned lane = 0; lane < MAX_LANES; lane++)
            copy->warps[i].frames[lane] = clone_frames(block->warps[i].frames[lane]);
    return copy;
}

void block_free(Block *block) {
    if (!block) return;
    for (unsigned i = 0; i < block->warp_count; i++)
        for (unsigned lane = 0; lane < MAX_LANES; lane++) {
            Frame *frames = block->warps[i].frames[lane];
            for (ptrdiff_t depth = 0; depth < arrlen(frames); depth++) free(frames[depth].storage);
            arrfree(frames);
        }
    for (unsigned i = 0; i < block->warp_count; i++) arrfree(block->warps[i].copies);
    free(block->storage);
    free(block);
}

static Storage local_memory(const Block *block, unsigned thread, unsigned depth) {
    size_t size = block->launch->config.kernel->local_bytes;
    if (!depth)
        return (Storage){block->local + thread * size, block->local_definedness + thread * size,
                         size};
    unsigned lanes = block->warps[0].size;
    const Frame *frames = block->warps[thread / lanes].frames[thread % lanes];
    if (depth > arrlenu(frames)) return (Storage){0};
    const Frame *frame = &frames[depth - 1];
    size = frame->function->local_bytes;
    return (Storage){frame->storage, frame->storage + size, size};
}

Storage local_storage(const Block *block, const Object *object, unsigned thread, unsigned depth) {
    return storage_part(local_memory(block, thread, depth), object->declaration->offset,
                        object->size);
}

bool block_is_done(const Block *block) {
    for (unsigned i = 0; i < block->warp_count; i++)
        if (block->warps[i].live) return false;
    return true;
}

const Instruction *block_full_barrier(const Block *block) {
    const Instruction *barrier = NULL, *code = block->launch->config.kernel->code;
    for (unsigned i = 0; i < block->warp_count; i++) {
        const Warp *warp = &block->warps[i];
        if (warp->at_barrier != warp->live || warp->at_partial_barrier) return NULL;
        if (warp->live && !barrier) barrier = &code[warp->parked_at[lowest_lane(warp->live)]];
    }
    return barrier;
}
