// Copies and fills of many bytes: struct assignment, memcpy, memset. They go a word at a time, as
// on a GPU, and carry definedness byte by byte, so that a struct's padding stays harmless.
#include "sim/vm/async_copy.h"

enum { WORD = 4 };

// One piece for each lane, on its way from a source to a destination.
typedef struct {
    uint32_t bytes[MAX_LANES];
    uint8_t definedness[MAX_LANES][WORD];
    unsigned size;
    bool is_from_shared;
} Pieces;

// Where each lane's piece is, counted from its pointer.
typedef struct {
    LaneMask lanes;
    uint32_t positions[MAX_LANES];
    bool is_first;
} Progress;

static void request_pieces(const Executor *executor, Row pointer, const Progress *progress,
                           MemoryRequest *request) {
    request->lanes = progress->lanes;
    // Each side of a copy has its own alignment, which its start must have.
    bool is_source = request->kind == ACCESS_READ;
    unsigned alignment =
        is_source ? executor->instruction->variant : executor->instruction->alignment;
    request->alignment = progress->is_first ? alignment : 1;
    FOR_EACH_LANE (lane, progress->lanes)
        request->addresses[lane] =
            warp_read_64(executor->warp, pointer, lane) + progress->positions[lane];
}

static bool is_asynchronous(const Executor *executor) {
    return executor->instruction->opcode == OP_COPY_ASYNC;
}

// The lanes of an asynchronous copy whose piece is past its source's end, and is to be zeros.
static LaneMask padding_lanes(const Executor *executor, const Progress *progress) {
    LaneMask lanes = 0;
    FOR_EACH_LANE (lane, is_asynchronous(executor) ? progress->lanes : 0)
        if (progress->positions[lane] >= warp_row(executor->warp, executor->instruction->d)[lane])
            lanes |= LANE_BIT(lane);
    return lanes;
}

// Returns the lanes that could read.
static LaneMask read_pieces(const Executor *executor, const Progress *progress, Pieces *pieces) {
    MemoryRequest request = {.kind = ACCESS_READ, .size = pieces->size};
    request_pieces(executor, executor->instruction->b, progress, &request);
    memset(pieces->bytes, 0, sizeof pieces->bytes);
    memset(pieces->definedness, DEFINED, sizeof pieces->definedness);
    LaneMask served = padding_lanes(executor, progress);
    request.lanes &= ~served;
    for (Span span; next_span(executor, &request, &span); served |= span.lanes) {
        announce_read(executor, &span, pieces->size);
        pieces->is_from_shared = span.object->space == SPACE_SHARED;
        FOR_EACH_LANE (lane, span.lanes) {
            Storage cell = span_cell(executor, &span, lane);
            memcpy(&pieces->bytes[lane], cell.bytes, pieces->size);
            for (unsigned i = 0; i < pieces->size; i++, span.offsets[lane]++)
                if (cell.definedness[i] != DEFINED)
                    pieces->definedness[lane][i] =
                        stored_definedness(executor, origin_in_memory(executor, &span, lane, 1));
        }
    }
    return served;
}

// At least one end of an asynchronous copy must be shared memory.
static void put_off_writes(const Executor *executor, const Span *span, const MemoryRequest *request,
                           const Pieces *pieces) {
    if (span->object->space != SPACE_SHARED && !pieces->is_from_shared)
        raise_misuse(executor, span->lanes, MISUSE_COPY_SPACES, 0);
    FOR_EACH_LANE (lane, span->lanes) {
        PendingCopy piece = {request->addresses[lane], .bytes = pieces->bytes[lane],
                             .size = (uint8_t)pieces->size};
        memcpy(piece.definedness, pieces->definedness[lane], WORD);
        start_copy_piece(executor, span, lane, piece);
    }
}

// Returns the lanes that could write.
static LaneMask write_pieces(const Executor *executor, const Progress *progress,
                             const Pieces *pieces) {
    MemoryRequest request = {.kind = ACCESS_WRITE, .size = pieces->size};
    request_pieces(executor, executor->instruction->a, progress, &request);
    LaneMask served = 0;
    for (Span span; next_span(executor, &request, &span); served |= span.lanes) {
        Access access = describe_write(executor, &span, pieces->size, pieces->bytes, pieces->bytes);
        announce_access(executor, &span, &access);
        if (is_asynchronous(executor)) {
            put_off_writes(executor, &span, &request, pieces);
            continue;
        }
        FOR_EACH_LANE (lane, span.lanes) {
            Storage cell = span_cell(executor, &span, lane);
            write_cell(executor, cell, pieces->bytes[lane], pieces->size);
            memcpy(cell.definedness, pieces->definedness[lane], pieces->size);
        }
    }
    return served;
}

static unsigned piece_size(const Executor *executor) {
    const Instruction *instruction = executor->instruction;
    uint32_t low_bits = 0;
    FOR_EACH_LANE (lane, executor->lanes) {
        low_bits |= warp_row(executor->warp, instruction->a)[lane];
        low_bits |= warp_row(executor->warp, instruction->c)[lane];
        if (instruction->opcode != OP_FILL)
            low_bits |= warp_row(executor->warp, instruction->b)[lane];
        if (is_asynchronous(executor)) low_bits |= warp_row(executor->warp, instruction->d)[lane];
    }
    return low_bits % WORD ? 1 : WORD;
}

// Finds the next piece of each lane that has one. If a copy's destination overlaps the end of its
// source, it goes backwards.
static bool advance(const Executor *executor, uint32_t done, unsigned size, Progress *progress) {
    const Instruction *instruction = executor->instruction;
    progress->is_first = !done;
    FOR_EACH_LANE (lane, progress->lanes) {
        uint32_t count = warp_row(executor->warp, instruction->c)[lane];
        if (done >= count) progress->lanes &= ~LANE_BIT(lane);
        bool goes_backwards = instruction->opcode == OP_COPY &&
                              warp_read_64(executor->warp, instruction->a, lane) -
                                      warp_read_64(executor->warp, instruction->b, lane) <
                                  count;
        progress->positions[lane] = goes_backwards ? count - size - done : done;
        progress->is_first &= !goes_backwards;
    }
    return progress->lanes;
}

// A lane stops at its first bad address: the rest would only repeat the finding.
void execute_copy(Executor *executor) {
    Pieces pieces = {.size = piece_size(executor)};
    Progress progress = {.lanes = executor->lanes};
    for (uint32_t done = 0; advance(executor, done, pieces.size, &progress); done += pieces.size) {
        LaneMask could_read = read_pieces(executor, &progress, &pieces);
        LaneMask could_write = write_pieces(executor, &progress, &pieces);
        // A struct that is read out of bounds still arrives whole, as zeros.
        progress.lanes &= done < MAX_LOCAL_BYTES ? could_write : could_write & could_read;
    }
}

void execute_fill(Executor *executor) {
    Pieces pieces = {.size = piece_size(executor)};
    memset(pieces.definedness, DEFINED, sizeof pieces.definedness);
    FOR_EACH_LANE (lane, executor->lanes)
        pieces.bytes[lane] =
            (uint8_t)warp_row(executor->warp, executor->instruction->b)[lane] * 0x01010101U;
    Progress progress = {.lanes = executor->lanes};
    for (uint32_t done = 0; advance(executor, done, pieces.size, &progress); done += pieces.size)
        progress.lanes &= write_pieces(executor, &progress, &pieces);
}

void execute_undefine_memory(Executor *executor) {
    const Warp *warp = executor->warp;
    uint64_t address = warp_read_64(warp, executor->instruction->a, lowest_lane(executor->lanes));
    const Object *object = memory_object_at(&executor->launch->machine->memory, address);
    FOR_EACH_LANE (lane, executor->lanes) {
        Storage storage = block_storage(warp->block, object, warp->first_thread + lane,
                                        arrlenu(warp->frames[lane]));
        if (!storage.size) continue;
        memset(storage.bytes, 0, storage.size);
        memset(storage.definedness, NEVER_WRITTEN, storage.size);
    }
}
