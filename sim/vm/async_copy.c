// Asynchronous copies. COPY_ASYNC (in copy.c) reads its source at once, but its writes stay in
// flight until the last moment that the rules allow: when the thread waits for their group, or
// when somebody has waited for an mbarrier that they were tied to. Until then the destination is
// undefined, with an origin that names the copy.
#include "sim/vm/async_copy.h"

void start_copy_piece(const Executor *executor, const Span *span, unsigned lane,
                      PendingCopy piece) {
    Warp *warp = executor->warp;
    piece.pc = pc_of(executor);
    piece.lane = (uint8_t)lane;
    piece.group = warp->copy_groups[lane];
    arrput(warp->copies, piece);
    uint8_t origin = new_origin(executor, lane, (Origin){.kind = ORIGIN_COPY_IN_FLIGHT});
    memset(span_cell(executor, span, lane).definedness, origin, piece.size);
}

// Pieces of one instruction, at most one for each lane, that land together.
typedef struct {
    Executor executor;
    MemoryRequest request;
    uint32_t bytes[MAX_LANES];
    const uint8_t *definedness[MAX_LANES];
} Batch;

static void land_batch(Batch *batch) {
    const Executor *executor = &batch->executor;
    unsigned size = batch->request.size;
    for (Span span; next_span(executor, &batch->request, &span);) {
        Access access = describe_write(executor, &span, size, batch->bytes, batch->bytes);
        NOTIFY(executor->launch->machine, copy_landed, &access);
        FOR_EACH_LANE (lane, span.lanes) {
            Storage cell = span_cell(executor, &span, lane);
            write_cell(executor, cell, batch->bytes[lane], size);
            memcpy(cell.definedness, batch->definedness[lane], size);
        }
    }
    batch->request.lanes = 0;
}

static void add_to_batch(Batch *batch, const PendingCopy *piece) {
    const Instruction *instruction = &batch->executor.launch->config.kernel->code[piece->pc];
    if (instruction != batch->executor.instruction || piece->size != batch->request.size ||
        has_lane(batch->request.lanes, piece->lane))
        land_batch(batch);
    batch->executor.instruction = instruction;
    batch->request.size = piece->size;
    batch->request.lanes |= LANE_BIT(piece->lane);
    batch->request.addresses[piece->lane] = piece->address;
    batch->bytes[piece->lane] = piece->bytes;
    batch->definedness[piece->lane] = piece->definedness;
}

// Writes the pieces that are due, and takes all that is due off the warp's list.
static void land_due_copies(Warp *warp) {
    Batch batch = {{.warp = warp, .launch = warp->block->launch}, .request.kind = ACCESS_WRITE};
    for (const PendingCopy *piece = warp->copies; piece != END_OF(warp->copies); piece++)
        if (piece->is_due && piece->size) add_to_batch(&batch, piece);
    land_batch(&batch);
    size_t kept = 0;
    for (size_t i = 0; i < arrlenu(warp->copies); i++)
        if (!warp->copies[i].is_due) warp->copies[kept++] = warp->copies[i];
    if (warp->copies) arrsetlen(warp->copies, kept);
}

void execute_commit_copies(Executor *executor) {
    FOR_EACH_LANE (lane, executor->lanes) executor->warp->copy_groups[lane]++;
}

void execute_await_copies(Executor *executor) {
    Warp *warp = executor->warp;
    const uint32_t *spared = warp_row(warp, executor->instruction->a);
    for (PendingCopy *piece = warp->copies; piece != END_OF(warp->copies); piece++)
        piece->is_due = piece->size && has_lane(executor->lanes, piece->lane) &&
                        warp->copy_groups[piece->lane] - piece->group > spared[piece->lane];
    land_due_copies(warp);
}

void land_all_copies(Warp *warp, LaneMask lanes) {
    for (PendingCopy *piece = warp->copies; piece != END_OF(warp->copies); piece++)
        piece->is_due = piece->size && has_lane(lanes, piece->lane);
    land_due_copies(warp);
}

void tie_copies(const Executor *executor, unsigned lane, uint64_t barrier, unsigned phase) {
    PendingCopy tie = {barrier, .pc = pc_of(executor), .group = phase, .lane = (uint8_t)lane};
    arrput(executor->warp->copies, tie);
}

Actor land_tied_copies(Warp *warp, uint64_t barrier, unsigned present_phase) {
    Actor actor = {.warp = warp};
    for (size_t i = arrlenu(warp->copies); i--;) {
        PendingCopy *piece = &warp->copies[i];
        bool is_tie = !piece->size && piece->address == barrier && piece->group != present_phase;
        if (is_tie) actor.lanes |= LANE_BIT(piece->lane);
        if (is_tie) actor.instruction = &warp->block->launch->config.kernel->code[piece->pc];
        piece->is_due = is_tie || (piece->size && has_lane(actor.lanes, piece->lane));
    }
    if (actor.lanes) land_due_copies(warp);
    return actor;
}
