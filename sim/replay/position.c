#include "sim/replay/position.h"

enum { MAX_WARPS = MAX_BLOCK_THREADS / 32 };

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

int position_compare(Position a, Position b) {
    if (a.launch != b.launch) return COMPARE(a.launch, b.launch);
    if (a.moves != b.moves) return COMPARE(a.moves, b.moves);
    if (a.held_back != b.held_back) return COMPARE(b.held_back, a.held_back);
    if (a.at_start != b.at_start) return COMPARE(a.at_start, b.at_start);
    return COMPARE(a.block, b.block);
}

Position block_start_position(const Recording *recording, size_t launch, uint64_t block) {
    uint64_t started = recorded_block(&recording->launches[launch], block)->started;
    return (Position){.launch = launch, .block = block, .moves = started, .at_start = true};
}

Position block_end_position(const Recording *recording, size_t launch, uint64_t block) {
    const RecordedBlock *recorded = recorded_block(&recording->launches[launch], block);
    return (Position){.launch = launch,
                      .block = block,
                      .moves = recorded->ended,
                      .at_start = recorded->ended == recorded->started};
}

bool barrier_position(const Recording *recording, size_t launch, uint64_t block, uint64_t number,
                      Position *position) {
    RecordedBarrier *barriers = recorded_barriers(&recording->launches[launch], block);
    bool exists = number <= arrlenu(barriers);
    if (number == 0)
        *position = block_start_position(recording, launch, block);
    else if (!exists)
        *position = block_end_position(recording, launch, block);
    else
        *position =
            (Position){.launch = launch, .block = block, .moves = barriers[number - 1].moves};
    arrfree(barriers);
    return exists;
}

uint64_t barriers_reached(const Recording *recording, Position position) {
    RecordedBarrier *barriers =
        recorded_barriers(&recording->launches[position.launch], position.block);
    uint64_t whole_moves = position.moves - (position.held_back > 0), count = 0;
    while (count < arrlenu(barriers) && barriers[count].moves <= whole_moves) count++;
    arrfree(barriers);
    return count;
}

Position launch_start_position(const Recording *recording, size_t launch) {
    return block_start_position(recording, launch, recording->launches[launch].blocks[0].index);
}

static Position after_move(size_t launch, const PlayedMove *move, unsigned held_back) {
    return (Position){launch, move->block, move->number, held_back, false};
}

static PlayedMove find_move(Recording *recording, size_t launch, uint64_t number) {
    PlayedMove *moves = list_moves(recording, launch, number, number);
    PlayedMove move = moves[0];
    arrfree(moves);
    return move;
}

Position position_after(Recording *recording, size_t launch, uint64_t moves) {
    if (moves == 0) return launch_start_position(recording, launch);
    PlayedMove move = find_move(recording, launch, moves);
    return after_move(launch, &move, 0);
}

Position launch_end_position(Recording *recording, size_t launch) {
    return position_after(recording, launch, recording->launches[launch].moves);
}

// The count of moves once it has happened. Most findings come in the middle of a move.
static uint64_t finding_moves(const Finding *finding) {
    bool is_between_moves = finding->kind == FINDING_BARRIER_DIVERGENCE ||
                            finding->kind == FINDING_DEADLOCK ||
                            finding->kind == FINDING_STEP_LIMIT;
    return finding->move + !is_between_moves;
}

static bool is_in_launch(const RecordedLaunch *launch, const Finding *finding) {
    return launch->operation == finding->operation && finding->move <= launch->moves;
}

bool finding_is_at(const Recording *recording, const Finding *finding, Position position) {
    const RecordedLaunch *launch = &recording->launches[position.launch];
    return is_in_launch(launch, finding) && position.held_back == 0 &&
           position.at_start == (position.moves == 0) &&
           position.moves == SMALLER(finding_moves(finding), launch->moves);
}

bool finding_position(Recording *recording, const Finding *finding, Position *position) {
    for (size_t i = 0; i < arrlenu(recording->launches); i++) {
        const RecordedLaunch *launch = &recording->launches[i];
        if (!is_in_launch(launch, finding)) continue;
        *position = position_after(recording, i, SMALLER(finding_moves(finding), launch->moves));
        return true;
    }
    return false;
}

// ---- Threads and lines

static unsigned most_held_back(const PlayedMove *move) {
    return move->is_collective ? 0 : count_lanes(move->lanes) - 1;
}

static bool starts_block(const Recording *recording, size_t launch, const PlayedMove *move) {
    return recorded_block(&recording->launches[launch], move->block)->started + 1 == move->number;
}

static bool ends_line(const Recording *recording, size_t launch, const PlayedMove *move) {
    return move_ends_line(recording->stage, recording->launches[launch].config.kernel, move,
                          move + 1);
}

static Position step_forwards(Recording *recording, Position from, Stride stride) {
    if (from.held_back > 0 && stride == BY_THREAD) {
        from.held_back--;
        return from;
    }
    uint64_t first = from.moves + (from.held_back == 0);
    if (first > recording->launches[from.launch].moves) {
        bool is_last = from.launch + 1 == arrlenu(recording->launches);
        return is_last ? from : launch_start_position(recording, from.launch + 1);
    }
    PlayedMove *moves = list_moves(recording, from.launch, first, first + MAX_WARPS);
    const PlayedMove *move = moves;
    Position to;
    if (from.held_back == 0 && !from.at_start && starts_block(recording, from.launch, move)) {
        to = block_start_position(recording, from.launch, move->block);
    } else if (stride == BY_THREAD) {
        to = after_move(from.launch, move, most_held_back(move));
    } else {
        while (move != &arrlast(moves) && !ends_line(recording, from.launch, move)) move++;
        to = after_move(from.launch, move, 0);
    }
    arrfree(moves);
    return to;
}

static Position step_backwards(Recording *recording, Position from, Stride stride) {
    if (from.moves == 0)
        return from.launch == 0 ? from : launch_end_position(recording, from.launch - 1);
    if (from.at_start) return position_after(recording, from.launch, from.moves);

    uint64_t first = from.moves > MAX_WARPS ? from.moves - MAX_WARPS : 1;
    PlayedMove *moves = list_moves(recording, from.launch, first, from.moves);
    const PlayedMove *move = &arrlast(moves);
    while (stride == BY_LINE && move != moves && !ends_line(recording, from.launch, move - 1))
        move--;
    Position to;
    if (stride == BY_THREAD && from.held_back < most_held_back(move))
        to = after_move(from.launch, move, from.held_back + 1);
    else if (move == moves || starts_block(recording, from.launch, move))
        to = block_start_position(recording, from.launch, move->block);
    else
        to = after_move(from.launch, move - 1, 0);
    arrfree(moves);
    return to;
}

// ---- Barriers, blocks and launches

static size_t block_ordinal(const Recording *recording, Position position) {
    const RecordedLaunch *launch = &recording->launches[position.launch];
    return (size_t)(recorded_block(launch, position.block) - launch->blocks);
}

static bool is_at_block_end(const Recording *recording, Position position) {
    return position_compare(position,
                            block_end_position(recording, position.launch, position.block)) >= 0;
}

static Position next_barrier(const Recording *recording, Position from) {
    const RecordedLaunch *launch = &recording->launches[from.launch];
    size_t next = block_ordinal(recording, from) + 1;
    if (!is_at_block_end(recording, from))
        barrier_position(recording, from.launch, from.block, barriers_reached(recording, from) + 1,
                         &from);
    else if (next < arrlenu(launch->blocks))
        return block_start_position(recording, from.launch, launch->blocks[next].index);
    else if (from.launch + 1 < arrlenu(recording->launches))
        return launch_start_position(recording, from.launch + 1);
    return from;
}

static Position previous_barrier(const Recording *recording, Position from) {
    if (!from.at_start) {
        uint64_t reached = barriers_reached(recording, from);
        Position to;
        barrier_position(recording, from.launch, from.block, reached, &to);
        if (reached > 0 && position_compare(to, from) == 0)
            barrier_position(recording, from.launch, from.block, reached - 1, &to);
        return to;
    }
    size_t ordinal = block_ordinal(recording, from), launch = from.launch;
    if (ordinal == 0) {
        if (launch == 0) return from;
        launch--;
        ordinal = arrlenu(recording->launches[launch].blocks);
    }
    return block_end_position(recording, launch,
                              recording->launches[launch].blocks[ordinal - 1].index);
}

static Position step_block(const Recording *recording, Position from, Direction direction) {
    const RecordedLaunch *launch = &recording->launches[from.launch];
    size_t count = arrlenu(launch->blocks);
    if (count < 2) return from;
    size_t ordinal = (block_ordinal(recording, from) + count + direction) % count;
    uint64_t number = is_at_block_end(recording, from) && !from.at_start
                          ? UINT64_MAX
                          : barriers_reached(recording, from);
    barrier_position(recording, from.launch, launch->blocks[ordinal].index, number, &from);
    return from;
}

static Position step_launch(Recording *recording, Position from, Direction direction) {
    if (direction == FORWARDS)
        return from.launch + 1 < arrlenu(recording->launches)
                   ? launch_start_position(recording, from.launch + 1)
                   : launch_end_position(recording, from.launch);
    Position start = launch_start_position(recording, from.launch);
    if (from.launch == 0 || position_compare(from, start) != 0) return start;
    return launch_start_position(recording, from.launch - 1);
}

Position position_step(Recording *recording, Position from, Stride stride, Direction direction) {
    switch (stride) {
    case BY_BARRIER:
        return direction == FORWARDS ? next_barrier(recording, from)
                                     : previous_barrier(recording, from);
    case BY_BLOCK: return step_block(recording, from, direction);
    case BY_LAUNCH: return step_launch(recording, from, direction);
    default:
        return direction == FORWARDS ? step_forwards(recording, from, stride)
                                     : step_backwards(recording, from, stride);
    }
}
