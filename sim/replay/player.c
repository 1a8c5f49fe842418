#include "sim/replay/player.h"

static const Turn *next_turn(const Player *player) {
    if (player->next_turn == arrlenu(player->recorded->turns)) return NULL;
    return &player->recording->turns[player->recorded->turns[player->next_turn]];
}

// Puts in place what the host and other launches did while this one was set aside.
static void enter_turn(Player *player) {
    const Turn *entered = NULL;
    for (const Turn *turn; (turn = next_turn(player)) && turn->started <= player->launch->moves;) {
        entered = turn;
        player->next_turn++;
    }
    Recording *recording = player->recording;
    if (!entered) return;
    snapshot_restore(&entered->memory, &recording->stage->memory, &recording->restored);
    if (entered->next_block) player->launch->blocks_started = entered->next_block;
}

Player player_start(Recording *recording, size_t launch, uint64_t moves) {
    const RecordedLaunch *recorded = &recording->launches[launch];
    const Checkpoint *checkpoint = &arrlast(recorded->checkpoints);
    while (checkpoint->launch->moves > moves) checkpoint--;

    Machine *stage = recording->stage;
    machine_drop_observers(stage);
    stage->origins = recording->original->origins;
    snapshot_restore(&checkpoint->memory, &stage->memory, &recording->restored);
    Player player = {recording, recorded, launch_clone(checkpoint->launch, stage), 0};
    while (next_turn(&player) && next_turn(&player)->started < player.launch->moves)
        player.next_turn++;
    player_run(&player, moves);
    arrfree(stage->output);
    return player;
}

void player_stop(Player *player) {
    if (!player->launch) return;
    machine_drop_observers(player->recording->stage);
    launch_free(player->launch);
    player->launch = NULL;
}

void player_observe(Player *player, Observer observer) {
    machine_drop_observers(player->recording->stage);
    machine_observe(player->recording->stage, observer);
}

void player_run(Player *player, uint64_t until) {
    until = SMALLER(until, player->recorded->moves);
    while (player->launch->moves < until && player->launch->state < LAUNCH_FINISHED) {
        enter_turn(player);
        const Turn *turn = next_turn(player);
        launch_run(player->launch, turn ? SMALLER(until, turn->started) : until);
    }
}

bool player_next(Player *player, PlayedMove *move) {
    Launch *launch = player->launch;
    enter_turn(player);
    LaunchState state = launch_prepare(launch);
    if (launch->moves >= player->recorded->moves) return false;
    while (state == LAUNCH_YIELDED || state == LAUNCH_STALLED) state = launch_prepare(launch);
    if (state != LAUNCH_RUNNING) return false;
    const Warp *warp = launch->next.warp;
    *move = (PlayedMove){.number = launch->moves + 1,
                         .block = warp->block->index,
                         .warp = warp->index,
                         .lanes = launch->next.lanes,
                         .pc = launch->next.pc};
    return true;
}

Block *player_block(const Player *player, uint64_t index) {
    for (ptrdiff_t i = 0; i < arrlen(player->launch->resident); i++)
        if (player->launch->resident[i]->index == index) return player->launch->resident[i];
    return NULL;
}

static void mark_collective(void *context, const Exchange *exchange) {
    (void)exchange;
    ((PlayedMove *)context)->is_collective = true;
}

static void mark_matrix(void *context, const MatrixUse *use) {
    (void)use;
    mark_collective(context, NULL);
}

PlayedMove *list_moves(Recording *recording, size_t launch, uint64_t first, uint64_t last) {
    PlayedMove *moves = NULL, move;
    Player player = player_start(recording, launch, LARGER(first, 1) - 1);
    player_observe(
        &player, (Observer){.context = &move, .exchange = mark_collective, .matrix = mark_matrix});
    while (player.launch->moves < last && player_next(&player, &move)) {
        player_run(&player, move.number);
        arrput(moves, move);
    }
    player_stop(&player);
    return moves;
}

Place move_place(const Machine *machine, const Kernel *kernel, const PlayedMove *move) {
    return machine_place(machine, kernel->code[move->pc].site);
}

bool on_same_line(Place a, Place b) {
    return a.line == b.line && a.file && b.file && strcmp(a.file, b.file) == 0;
}

bool move_ends_line(const Machine *machine, const Kernel *kernel, const PlayedMove *move,
                    const PlayedMove *next) {
    if (next->block != move->block || next->warp <= move->warp) return true;
    return !on_same_line(move_place(machine, kernel, move), move_place(machine, kernel, next));
}
