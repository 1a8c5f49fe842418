#include "web/selection.h"

enum {
    MAX_BLOCKS = 24, // beside those that were asked for
    MAX_LAUNCHES = 8,
    FEW_BLOCKS = 8, // a launch of so few small blocks is shown whole
    FEW_THREADS = 512,
    MAX_MOVES = 2400, // of one block
    LEAST_COST = 8,   // of a move, however few its lanes: each has a sentence and a frame
    MAX_WARPS = MAX_BLOCK_THREADS / 32,
};

// ---- Blocks

static SelectedBlock *add_block(SelectedBlock **blocks, size_t launch, uint64_t block) {
    for (SelectedBlock *each = *blocks; each < END_OF(*blocks); each++)
        if (each->launch == launch && each->block == block) return each;
    arrput(*blocks, ((SelectedBlock){launch, block, NULL}));
    return &arrlast(*blocks);
}

static uint64_t inner_block(const RecordedLaunch *launch) {
    Extent grid = launch->config.grid;
    for (const RecordedBlock *each = launch->blocks; each < END_OF(launch->blocks); each++) {
        Extent at = extent_position(grid, each->index);
        if (at.x >= SMALLER(grid.x - 1, 1) && at.y >= SMALLER(grid.y - 1, 1)) return each->index;
    }
    return launch->blocks[0].index;
}

// Edges differ from the middle, so a large grid shows its first block, an inner one and its last.
static void add_launch(SelectedBlock **blocks, const Recording *recording, size_t index,
                       size_t room) {
    const RecordedLaunch *launch = &recording->launches[index];
    size_t count = arrlenu(launch->blocks);
    if (count <= SMALLER(room, FEW_BLOCKS) &&
        count * extent_volume(launch->config.block) <= FEW_THREADS) {
        for (size_t i = 0; i < count; i++) add_block(blocks, index, launch->blocks[i].index);
        return;
    }
    add_block(blocks, index, launch->blocks[0].index);
    if (room >= 2) add_block(blocks, index, launch->blocks[count - 1].index);
    if (room >= 3) add_block(blocks, index, inner_block(launch));
}

static bool is_first_of_kernel(const Recording *recording, const size_t *chosen, size_t launch) {
    for (ptrdiff_t i = 0; i < arrlen(chosen); i++)
        if (recording->launches[chosen[i]].config.kernel ==
            recording->launches[launch].config.kernel)
            return false;
    return true;
}

// Of many launches: the first few, the first of each other kernel, and the last.
static size_t *select_launches(const Recording *recording) {
    size_t count = arrlenu(recording->launches), *chosen = NULL;
    for (size_t i = 0; i < count; i++) {
        if (recording->launches[i].moves == 0) continue; // it failed to start, or was not sampled
        bool is_new = arrlen(chosen) < MAX_BLOCKS - 1 && is_first_of_kernel(recording, chosen, i);
        if (count <= MAX_LAUNCHES || i < MAX_LAUNCHES / 2 || i + 1 == count || is_new)
            arrput(chosen, i);
    }
    return chosen;
}

static int by_time(const void *first, const void *second) {
    const SelectedBlock *a = first, *b = second;
    if (a->launch != b->launch) return a->launch < b->launch ? -1 : 1;
    return (a->block > b->block) - (a->block < b->block);
}

SelectedBlock *select_blocks(const Recording *recording, const Position *positions) {
    SelectedBlock *blocks = NULL;
    for (const Position *each = positions; each < END_OF(positions); each++) {
        if (recording->launches[each->launch].moves == 0) continue;
        SelectedBlock *block = add_block(&blocks, each->launch, each->block);
        arrput(block->anchors, each->moves);
    }
    size_t *launches = select_launches(recording);
    for (size_t i = 0; i < arrlenu(launches); i++)
        add_launch(&blocks, recording, launches[i], MAX_BLOCKS / arrlenu(launches));
    arrfree(launches);
    if (blocks) qsort(blocks, arrlenu(blocks), sizeof *blocks, by_time);
    return blocks;
}

void selection_free(SelectedBlock *blocks) {
    for (ptrdiff_t i = 0; i < arrlen(blocks); i++) arrfree(blocks[i].anchors);
    arrfree(blocks);
}

// ---- Lines

// The moves after `start`, up to `end`.
typedef struct {
    uint64_t start, end;
} MoveRange;

static int by_start(const void *first, const void *second) {
    const MoveRange *a = first, *b = second;
    return (a->start > b->start) - (a->start < b->start);
}

// Half of the room goes to the start, since a loop's first rounds show how it works.
static MoveRange *choose_ranges(MoveRange whole, const uint64_t *anchors, uint64_t room) {
    MoveRange *ranges = NULL;
    if (whole.end - whole.start <= room) {
        arrput(ranges, whole);
        return ranges;
    }
    uint64_t head = anchors ? room / 2 : room * 2 / 3,
             each = (room - head) / (arrlenu(anchors) + 1);
    each = LARGER(each, 4 * (uint64_t)MAX_WARPS);
    arrput(ranges, ((MoveRange){whole.start, whole.start + head}));
    arrput(ranges, ((MoveRange){whole.end - SMALLER(each, whole.end - whole.start), whole.end}));
    for (ptrdiff_t i = 0; i < arrlen(anchors); i++) {
        uint64_t start = anchors[i] - SMALLER(each * 2 / 3, anchors[i] - whole.start);
        arrput(ranges, ((MoveRange){start, SMALLER(start + each, whole.end)}));
    }
    qsort(ranges, arrlenu(ranges), sizeof *ranges, by_start);
    size_t kept = 0;
    for (size_t i = 1; i < arrlenu(ranges); i++) {
        if (ranges[i].start > ranges[kept].end + 2 * (uint64_t)MAX_WARPS)
            ranges[++kept] = ranges[i];
        ranges[kept].end = LARGER(ranges[kept].end, ranges[i].end);
    }
    arrsetlen(ranges, kept + 1);
    return ranges;
}

// A range may start and end within a line. Those lines are left out.
static Stretch list_lines(Recording *recording, const SelectedBlock *block, MoveRange range,
                          bool is_first, uint64_t *own_moves) {
    const Kernel *kernel = recording->launches[block->launch].config.kernel;
    PlayedMove *moves = list_moves(recording, block->launch, range.start + 1, range.end + 1);
    Stretch stretch = {.start = range.start};
    for (const PlayedMove *move = moves; move < END_OF(moves) && move->number <= range.end;
         move++) {
        if (move->block != block->block) continue;
        ++*own_moves;
        if (move != &arrlast(moves) && !move_ends_line(recording->stage, kernel, move, move + 1))
            continue;
        if (is_first)
            arrput(stretch.ends, move->number);
        else
            stretch.start = move->number;
        is_first = true;
    }
    arrfree(moves);
    return stretch;
}

Stretch *select_lines(Recording *recording, const SelectedBlock *block, uint64_t *budget) {
    const RecordedLaunch *launch = &recording->launches[block->launch];
    const RecordedBlock *recorded = recorded_block(launch, block->block);
    const MachineOptions *machine = &recording->stage->options;
    uint64_t lanes = SMALLER(extent_volume(launch->config.block), machine->warp_size);
    uint64_t cost = LARGER(lanes, LEAST_COST), own_moves = 0;
    MoveRange *ranges =
        choose_ranges((MoveRange){recorded->started, recorded->ended}, block->anchors,
                      LARGER(SMALLER(*budget / cost, MAX_MOVES), 4 * (uint64_t)MAX_WARPS));
    Stretch *stretches = NULL;
    for (ptrdiff_t i = 0; i < arrlen(ranges); i++) {
        Stretch stretch = list_lines(recording, block, ranges[i], i == 0, &own_moves);
        if (i == 0 || stretch.start > ranges[i].start) arrput(stretches, stretch);
    }
    arrfree(ranges);
    *budget -= SMALLER(*budget, own_moves * cost);
    return stretches;
}

void stretches_free(Stretch *stretches) {
    for (ptrdiff_t i = 0; i < arrlen(stretches); i++) arrfree(stretches[i].ends);
    arrfree(stretches);
}
