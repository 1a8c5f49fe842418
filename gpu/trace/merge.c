// Learns which cells depend on order, from runs of one program under several schedules.
//
// A few schedules are only a sample: a cell can agree in all of them by chance and still differ on
// a GPU. A false alarm is worse than a cell left uncompared, so a mark spreads to its neighbours.
#include "gpu/trace/internal.h"

static bool cell_varies(const struct trace_row *row, const struct trace_row *other, size_t i) {
    return row->cells[i].state == TRACE_DEFINED &&
           (!other || i >= other->cell_count || other->cells[i].state != TRACE_DEFINED ||
            other->cells[i].bits != row->cells[i].bits);
}

static void mark_row(struct trace_row *row) {
    for (size_t i = 0; i < row->cell_count; i++)
        if (row->cells[i].state == TRACE_DEFINED) row->cells[i].state = TRACE_UNORDERED;
}

// Which block draws which ticket is luck, so what varies in one block may vary in all.
static void mark_array_from(struct trace_launch *launch, size_t array, uint64_t barrier) {
    for (size_t block = 0; block < launch->block_count; block++)
        for (size_t i = 0; i < launch->blocks[block].row_count; i++) {
            struct trace_row *row = &launch->blocks[block].rows[i];
            if (row->array == array && row->barrier >= barrier) mark_row(row);
        }
}

static void merge_block(struct trace *trace, size_t index, size_t block,
                        const struct trace *other) {
    struct trace_launch *launch = &trace->launches[index];
    bool scalars_vary = launch->block_count < trace_grid_blocks(launch) &&
                        launch->scalar_fingerprint != other->launches[index].scalar_fingerprint;
    for (size_t i = 0; i < launch->blocks[block].row_count; i++) {
        const struct trace_row *row = &launch->blocks[block].rows[i];
        const struct trace_row *twin = trace_matching_shared(trace, index, block, row, other);
        bool all_vary = launch->barriers_vary || (scalars_vary && row->total_cells == 1);
        for (size_t cell = 0; cell < row->cell_count; cell++)
            if (all_vary ? row->cells[cell].state == TRACE_DEFINED : cell_varies(row, twin, cell))
                mark_array_from(launch, row->array, row->barrier);
    }
}

// A buffer often holds one order-dependent cell among exact ones. Only when most of it varies, as
// in a list filled through atomicAdd, are the rest taken to agree by chance.
static void merge_buffer(struct trace_row *row, const struct trace_row *twin) {
    size_t varying = 0, steady = 0;
    for (size_t i = 0; i < row->cell_count; i++) {
        if (cell_varies(row, twin, i)) row->cells[i].state = TRACE_UNORDERED;
        varying += row->cells[i].state == TRACE_UNORDERED;
        steady += row->cells[i].state == TRACE_DEFINED;
    }
    if (varying > steady) mark_row(row);
}

void trace_merge(struct trace *trace, const struct trace *other) {
    for (size_t i = 0; i < trace->launch_count && i < other->launch_count; i++) {
        struct trace_launch *launch = &trace->launches[i];
        const struct trace_launch *twin = &other->launches[i];
        launch->barriers_vary |= launch->barrier_fingerprint != twin->barrier_fingerprint;
        for (size_t block = 0; block < launch->block_count; block++)
            merge_block(trace, i, block, other);
        for (size_t j = 0; j < launch->buffer_count; j++) {
            struct trace_row *row = &launch->buffers[j];
            merge_buffer(row, trace_find_buffer(other, i, row->allocation));
        }
    }
}
