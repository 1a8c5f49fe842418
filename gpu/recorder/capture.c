#include "gpu/recorder/capture.h"

#include <stdlib.h>
#include <string.h>

// A block's log also holds arrays that the simulator did not list for the launch: those at file
// scope, and those that an edit has enlarged.
enum { BLOCK_HEADROOM = 4, BLOCK_SPARE_BYTES = 1 << 16 };

struct allocation {
    const void *address;
    size_t size;
};

struct launch_plan {
    size_t offset, end; // in the arena: the blocks' logs, then the buffers
    struct warpstep_log log;
    uint32_t grid[3], threads[3];
    size_t *buffer_sizes; // of the allocations; 0 for a buffer that could not be copied
};

struct capture {
    const struct trace *reference;
    struct launch_plan *plans; // one for each launch in the reference
    uint64_t launch_count;
    struct allocation *allocations; // as far as the last that the reference names
    uint64_t allocation_count, allocations_kept;
};

static uint64_t smaller(uint64_t a, uint64_t b) { return a < b ? a : b; }
static uint64_t larger(uint64_t a, uint64_t b) { return a > b ? a : b; }

static size_t recorded_size(const struct trace_row *row) {
    return row->cell_count * trace_type_size(row->type);
}

static size_t buffer_room(const struct trace_row *row) { return (recorded_size(row) + 7) / 8 * 8; }

static size_t buffers_offset(const struct launch_plan *plan) {
    return plan->offset + plan->log.block_count * plan->log.block_size;
}

static struct warpstep_log plan_log(const struct trace_launch *launch) {
    struct warpstep_log log = {0};
    for (size_t i = 0; i < launch->block_count; i++) {
        const struct trace_block *block = &launch->blocks[i];
        if (block->barrier_count) log.block_count = launch->block_count;
        for (size_t j = 0; j < block->row_count; j++) {
            log.largest_row = larger(log.largest_row, recorded_size(&block->rows[j]));
            log.last_barrier = larger(log.last_barrier, block->rows[j].barrier);
        }
    }
    for (size_t i = 0; i < launch->block_count; i++) {
        uint64_t size = 0;
        for (size_t j = 0; j < launch->blocks[i].row_count; j++) {
            const struct trace_row *row = &launch->blocks[i].rows[j];
            uint64_t whole = row->total_cells * trace_type_size(row->type);
            size += warpstep_row_size(smaller(whole, log.largest_row));
        }
        log.block_size = larger(log.block_size, size * BLOCK_HEADROOM);
    }
    log.block_size +=
        sizeof(struct warpstep_block_log) + (log.last_barrier ? BLOCK_SPARE_BYTES : 0);
    return log;
}

struct capture *capture_start(const struct trace *reference) {
    struct capture *capture = calloc(1, sizeof *capture);
    if (!capture) return NULL;
    capture->reference = reference;
    capture->plans = calloc(reference->launch_count + 1, sizeof *capture->plans);
    bool allocated = capture->plans;
    for (size_t i = 0, offset = 0; allocated && i < reference->launch_count; i++) {
        const struct trace_launch *launch = &reference->launches[i];
        struct launch_plan *plan = &capture->plans[i];
        plan->offset = offset;
        plan->log = plan_log(launch);
        offset = buffers_offset(plan);
        for (size_t j = 0; j < launch->buffer_count; j++) {
            offset += buffer_room(&launch->buffers[j]);
            capture->allocations_kept =
                larger(capture->allocations_kept, launch->buffers[j].allocation + 1);
        }
        plan->end = offset;
        plan->buffer_sizes = calloc(launch->buffer_count + 1, sizeof *plan->buffer_sizes);
        allocated = plan->buffer_sizes;
    }
    capture->allocations = calloc(capture->allocations_kept + 1, sizeof(struct allocation));
    if (allocated && capture->allocations) return capture;
    capture_free(capture);
    return NULL;
}

void capture_free(struct capture *capture) {
    for (size_t i = 0; capture->plans && i < capture->reference->launch_count; i++)
        free(capture->plans[i].buffer_sizes);
    free(capture->plans);
    free(capture->allocations);
    free(capture);
}

static size_t size_of_launches(const struct capture *capture, uint64_t count) {
    count = smaller(count, capture->reference->launch_count);
    return count ? capture->plans[count - 1].end : 0;
}

size_t capture_arena_size(const struct capture *capture) {
    return size_of_launches(capture, UINT64_MAX);
}

size_t capture_used_size(const struct capture *capture) {
    return size_of_launches(capture, capture->launch_count);
}

void capture_add_allocation(struct capture *capture, const void *address, size_t size) {
    if (size && capture->allocation_count < capture->allocations_kept)
        capture->allocations[capture->allocation_count++] = (struct allocation){address, size};
}

bool capture_is_full(const struct capture *capture) {
    return capture->launch_count >= capture->reference->launch_count;
}

struct warpstep_log capture_next_log(const struct capture *capture, unsigned char *arena,
                                     uint32_t dynamic_size) {
    if (capture_is_full(capture)) return (struct warpstep_log){0};
    const struct launch_plan *plan = &capture->plans[capture->launch_count];
    struct warpstep_log log = plan->log;
    log.blocks = arena + plan->offset;
    log.dynamic_size = dynamic_size;
    return log;
}

void capture_add_launch(struct capture *capture, const uint32_t grid[3], const uint32_t threads[3],
                        capture_copier *copy, void *context) {
    uint64_t index = capture->launch_count++;
    if (index >= capture->reference->launch_count) return;
    const struct trace_launch *launch = &capture->reference->launches[index];
    struct launch_plan *plan = &capture->plans[index];
    memcpy(plan->grid, grid, sizeof plan->grid);
    memcpy(plan->threads, threads, sizeof plan->threads);
    size_t offset = buffers_offset(plan);
    for (size_t i = 0; i < launch->buffer_count; offset += buffer_room(&launch->buffers[i++])) {
        const struct trace_row *row = &launch->buffers[i];
        if (row->allocation >= capture->allocation_count) continue;
        struct allocation buffer = capture->allocations[row->allocation];
        if (copy(context, offset, buffer.address, smaller(buffer.size, recorded_size(row))))
            plan->buffer_sizes[i] = buffer.size;
    }
}

// A row that an edit has made longer than the reference's has cells that were not copied.
static void fill_from(struct trace_row *row, const void *bytes, size_t size) {
    if (!row) return;
    struct trace_row copied = *row;
    copied.cell_count = smaller(row->cell_count, size / trace_type_size(row->type));
    trace_fill_row(&copied, bytes);
}

struct conversion {
    const struct trace *reference;
    struct trace *trace;
    uint64_t launch, block;
    const struct trace_row **arrays; // one row of each array that the launch has in the reference
};

static void add_shared(const struct conversion *conversion, size_t array,
                       const struct warpstep_row *logged) {
    struct trace_array declaration = conversion->reference->arrays[array];
    fill_from(trace_add_shared(conversion->trace, conversion->launch, conversion->block,
                               logged->barrier_line, declaration,
                               logged->array.size / trace_type_size(declaration.type)),
              logged + 1, logged->kept_size);
}

// The GPU knows an array's name, size and line. Among namesakes, the size tells a template's
// instances apart, and the nearest line the functions. Instances that differ only in type cannot
// be told apart, and are taken in the order in which the block came to them.
static void convert_row(const struct conversion *conversion, const struct warpstep_row *logged) {
    const struct trace *reference = conversion->reference;
    const struct trace_block *done =
        &conversion->trace->launches[conversion->launch].blocks[conversion->block];
    size_t best = SIZE_MAX;
    uint64_t best_distance = UINT64_MAX;
    for (size_t i = 0; i < reference->array_count; i++) {
        const struct trace_array *array = &reference->arrays[i];
        const struct trace_row *row = conversion->arrays[i];
        if (row && array->dynamic && logged->array.name == WARPSTEP_DYNAMIC_ARRAY)
            add_shared(conversion, i, logged);
        if (!row || array->dynamic || logged->array.name >= reference->array_count ||
            strcmp(array->name, reference->arrays[logged->array.name].name) != 0)
            continue;
        bool taken = false;
        for (size_t j = done->row_count; j > 0 && done->rows[j - 1].barrier == logged->barrier; j--)
            taken |= done->rows[j - 1].array == i;
        bool resized = row->total_cells * trace_type_size(row->type) != logged->array.size;
        uint64_t distance = (uint64_t)resized << 40 |
                            (uint64_t)llabs((long long)array->line - logged->array.line) << 1 |
                            taken;
        if (distance < best_distance) best = i, best_distance = distance;
    }
    if (best != SIZE_MAX) add_shared(conversion, best, logged);
}

static void convert_block(const struct conversion *conversion, const struct warpstep_log *log) {
    const struct warpstep_block_log *logged =
        (const void *)(log->blocks + conversion->block * log->block_size);
    struct trace_block *block =
        &conversion->trace->launches[conversion->launch].blocks[conversion->block];
    // A kernel that writes out of bounds may have hit the log, so its sizes are not trusted.
    uint64_t rows_size = smaller(logged->rows_size, log->block_size - sizeof *logged);
    for (uint64_t offset = 0; offset + sizeof(struct warpstep_row) <= rows_size;) {
        const struct warpstep_row *row = (const void *)((const char *)(logged + 1) + offset);
        offset += warpstep_row_size(row->kept_size);
        if (offset > rows_size || row->barrier < larger(block->barrier_count, 1) ||
            row->barrier > logged->barrier_count)
            break;
        block->barrier_count = row->barrier;
        convert_row(conversion, row);
    }
    block->barrier_count = logged->barrier_count;
}

static void convert_launch(struct conversion *conversion, const struct launch_plan *plan,
                           const unsigned char *arena) {
    const struct trace *reference = conversion->reference;
    const struct trace_launch *launch = &reference->launches[conversion->launch];
    struct trace *trace = conversion->trace;
    trace_add_launch(trace, launch->kernel, plan->grid, plan->threads);
    if (trace->out_of_memory) return;

    for (size_t i = 0; i < reference->array_count; i++) conversion->arrays[i] = NULL;
    for (size_t i = 0; i < launch->block_count; i++)
        for (size_t j = 0; j < launch->blocks[i].row_count; j++)
            conversion->arrays[launch->blocks[i].rows[j].array] = &launch->blocks[i].rows[j];
    struct warpstep_log log = plan->log;
    log.blocks = (unsigned char *)arena + plan->offset;
    uint64_t blocks = smaller(log.block_count, trace->launches[conversion->launch].block_count);
    for (conversion->block = 0; conversion->block < blocks; conversion->block++)
        convert_block(conversion, &log);

    size_t offset = buffers_offset(plan);
    for (size_t i = 0; i < launch->buffer_count; offset += buffer_room(&launch->buffers[i++])) {
        const struct trace_row *row = &launch->buffers[i];
        fill_from(trace_add_buffer(trace, conversion->launch, row->allocation, row->name, row->type,
                                   plan->buffer_sizes[i] / trace_type_size(row->type)),
                  arena + offset, recorded_size(row));
    }
}

struct trace capture_to_trace(const struct capture *capture, const unsigned char *arena,
                              uint32_t lanes) {
    const struct trace *reference = capture->reference;
    struct trace trace = trace_start(lanes, reference->limits);
    // Launches that the simulator did not make are counted, but there is no plan to record them.
    if (capture->launch_count > reference->launch_count && reference->launch_count)
        trace.limits.launches = reference->launch_count;
    for (size_t i = 0; i < reference->array_count; i++)
        trace_declare_array(&trace, reference->arrays[i]);
    struct conversion conversion = {.reference = reference, .trace = &trace};
    conversion.arrays = calloc(reference->array_count + 1, sizeof *conversion.arrays);
    trace.out_of_memory |= !conversion.arrays;
    uint64_t launches = smaller(capture->launch_count, reference->launch_count);
    for (; conversion.arrays && conversion.launch < launches; conversion.launch++)
        convert_launch(&conversion, &capture->plans[conversion.launch], arena);
    trace.total_launches = capture->launch_count;
    free(conversion.arrays);
    return trace;
}
