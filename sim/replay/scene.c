#include "sim/replay/scene.h"

enum {
    // How far back a scene looks, in lines run by single threads.
    WINDOW_THREAD_LINES = 1 << 17,
    MAX_TOUCHES = 1 << 20,
    // A line of a whole block takes at most one move of each warp.
    DETAILED_MOVES = MAX_BLOCK_THREADS / 32,
};

bool touch_reads(const Touch *touch) {
    return touch->kind != ACCESS_WRITE && touch->kind != ACCESS_ATOMIC_WRITE;
}

bool touch_writes(const Touch *touch) { return access_writes(touch->kind); }

bool touch_is_atomic(const Touch *touch) { return touch->kind >= ACCESS_ATOMIC_READ; }

// ---- Watching the moves that lead up to the position

static uint32_t pc_of(const Scene *scene, const Actor *actor) {
    return (uint32_t)(actor->instruction - scene->kernel->code);
}

static uint64_t join_halves(const uint32_t *const halves[2], unsigned lane, unsigned size) {
    if (size == 8) return halves[0][lane] | (uint64_t)halves[1][lane] << 32;
    return halves[0][lane] & (UINT32_MAX >> (32 - 8 * size));
}

static LaneMask undefined_lanes(const Warp *warp, Row row) {
    return warp->has_undefined ? warp->undefined[row] : 0;
}

static void see_access(void *context, const Access *access) {
    Scene *scene = context;
    const Actor *actor = &access->actor;
    bool is_last = scene->move.number == scene->position.moves;
    if (access->owner || (arrlen(scene->touches) > MAX_TOUCHES && !is_last)) return;
    LaneMask stores_undefined = actor->instruction->opcode == OP_STORE
                                    ? undefined_lanes(actor->warp, actor->instruction->c)
                                    : 0;
    if (actor->instruction->opcode == OP_COPY_ASYNC) stores_undefined = actor->lanes;
    FOR_EACH_LANE (lane, actor->lanes) {
        Touch touch = {.move = scene->move.number,
                       .block = actor->warp->block->index,
                       .object = access->object->id,
                       .offset = access->offsets[lane],
                       .pc = pc_of(scene, actor),
                       .thread = (uint16_t)(actor->warp->first_thread + lane),
                       .size = (uint8_t)access->size,
                       .kind = (uint8_t)access->kind,
                       .after_defined = !has_lane(stores_undefined, lane)};
        memcpy(&touch.before_definedness, access->definedness + touch.offset, touch.size);
        if (touch_is_atomic(&touch))
            touch.before = join_halves(access->found, lane, touch.size);
        else
            memcpy(&touch.before, access->bytes + touch.offset, touch.size);
        touch.after =
            touch_writes(&touch) ? join_halves(access->written, lane, touch.size) : touch.before;
        arrput(scene->touches, touch);
    }
}

static void see_landing(void *context, const Access *access) {
    Scene *scene = context;
    size_t first = arrlenu(scene->touches);
    see_access(scene, access);
    for (size_t i = first; i < arrlenu(scene->touches); i++)
        scene->touches[i].lands = scene->touches[i].after_defined = true;
}

static void see_matrix(void *context, const MatrixUse *use) {
    Scene *scene = context;
    const Warp *warp = use->actor.warp;
    scene->move.is_collective = true;
    if (warp->block->index != scene->position.block) return;
    while (arrlenu(scene->matrices) <= LARGER(warp->index, warp->block->warp_count - 1))
        arrput(scene->matrices, (SeenMatrices){0});
    SeenMatrices *seen = &scene->matrices[warp->index];
    if (use->operand == WARPSTEP_A || use->actor.instruction->opcode != OP_MMA)
        memset(seen->has, false, sizeof seen->has);
    seen->move = scene->move.number;
    seen->warp = warp->index;
    seen->first_lane = lowest_lane(use->actor.lanes) / MATRIX_LANES * MATRIX_LANES;
    seen->pc = pc_of(scene, &use->actor);
    seen->has[use->operand] = true;
    seen->matrices[use->operand] = *use->matrix;
}

static void see_exchange(void *context, const Exchange *exchange) {
    Scene *scene = context;
    const Actor *actor = &exchange->actor;
    scene->move.is_collective = true;
    if (actor->warp->block->index != scene->position.block) return;
    SeenExchange seen = {.move = scene->move.number,
                         .warp = actor->warp->index,
                         .pc = pc_of(scene, actor),
                         .kind = exchange->kind,
                         .lanes = actor->lanes,
                         .mask = exchange->mask};
    if (exchange->kind != WARPSTEP_SYNC_WARP) {
        seen.undefined_results = undefined_lanes(actor->warp, actor->instruction->result);
        FOR_EACH_LANE (lane, actor->lanes) {
            seen.values[lane] = exchange->values[lane];
            seen.results[lane] = exchange->results[lane];
            if (exchange->source_lanes) seen.sources[lane] = exchange->source_lanes[lane];
        }
    }
    arrput(scene->exchanges, seen);
}

static void see_instruction(void *context, const Actor *actor) {
    Scene *scene = context;
    SeenInstruction seen = {scene->move.number, actor->warp->index, pc_of(scene, actor),
                            actor->lanes};
    if (actor->warp->block->index == scene->position.block) arrput(scene->instructions, seen);
}

static uint64_t window_start(const Scene *scene, const Recording *recording) {
    const MachineOptions *options = &recording->stage->options;
    uint64_t lanes = options->schedule == SCHEDULE_THREAD ? 2 : options->warp_size;
    uint64_t moves = scene->position.moves, most = WINDOW_THREAD_LINES / lanes;
    if (scene->position.at_start) return moves;
    return LARGER(scene->previous_phase_start, moves - SMALLER(moves, most));
}

static void play_to_position(Scene *scene) {
    Player *player = &scene->player;
    uint64_t end = scene->position.moves;
    Observer observer = {.context = scene,
                         .access = see_access,
                         .copy_landed = see_landing,
                         .exchange = see_exchange,
                         .matrix = see_matrix};
    player_observe(player, observer);
    PlayedMove previous = {0};
    while (player->launch->moves < end && player_next(player, &scene->move)) {
        if (!observer.instruction && scene->move.number + DETAILED_MOVES > end) {
            observer.instruction = see_instruction;
            player_observe(player, observer);
        }
        if (previous.number == 0 ||
            move_ends_line(scene->machine, scene->kernel, &previous, &scene->move))
            scene->line_start = scene->move.number - 1;
        scene->has_move = scene->move.block == scene->position.block;
        if (scene->move.number == end && scene->has_move)
            scene->before_move = block_clone(player->launch->next.warp->block, player->launch);
        arrfree(player->recording->stage->output);
        player_run(player, scene->move.number);
        previous = scene->move;
    }
    player_observe(player, (Observer){0});
}

// ---- Holding lanes back

static bool is_held_back(const Scene *scene, unsigned thread) {
    unsigned size = scene->machine->options.warp_size;
    return thread / size == scene->move.warp && has_lane(scene->held_back, thread % size);
}

static void put_bytes(const Scene *scene, const Touch *touch, uint64_t bytes,
                      uint64_t definedness) {
    Object *object = scene->machine->memory.objects[touch->object];
    Storage storage = block_storage(scene->block, object, touch->thread, 0);
    if (!storage.size) return;
    memcpy(storage.bytes + touch->offset, &bytes, touch->size);
    memcpy(storage.definedness + touch->offset, &definedness, touch->size);
    object->version++;
}

// Takes back all that the move wrote, then writes again for the lanes that are shown.
static void hold_lanes_back(Scene *scene) {
    LaneMask shown = scene->move.lanes;
    for (unsigned i = 0; i < scene->position.held_back && count_lanes(shown) > 1; i++)
        shown &= ~LANE_BIT(highest_lane(shown));
    scene->held_back = scene->move.lanes & ~shown;

    size_t first = arrlenu(scene->touches);
    for (; first > 0 && scene->touches[first - 1].move == scene->move.number; first--) {
        const Touch *touch = &scene->touches[first - 1];
        if (touch_writes(touch)) put_bytes(scene, touch, touch->before, touch->before_definedness);
    }
    size_t kept = first;
    for (size_t i = first; i < arrlenu(scene->touches); i++) {
        Touch touch = scene->touches[i];
        if (is_held_back(scene, touch.thread)) continue;
        if (touch_writes(&touch))
            put_bytes(scene, &touch, touch.after, touch.after_defined ? UINT64_MAX : NEVER_WRITTEN);
        scene->touches[kept++] = touch;
    }
    arrsetlen(scene->touches, kept);
    for (ptrdiff_t i = 0; i < arrlen(scene->instructions); i++)
        if (scene->instructions[i].move == scene->move.number)
            scene->instructions[i].lanes &= ~scene->held_back;
}

// ---- The whole scene

static void find_phase(Scene *scene, const Recording *recording) {
    Position position = scene->position;
    const RecordedBlock *block = recorded_block(scene->recorded, position.block);
    scene->barriers = recorded_barriers(scene->recorded, position.block);
    size_t reached = scene->barriers_reached = barriers_reached(recording, position);
    scene->at_barrier = reached > 0 && scene->barriers[reached - 1].moves == position.moves;
    scene->at_end = !position.at_start && position.held_back == 0 && position.moves >= block->ended;
    size_t behind = reached - scene->at_barrier;
    scene->phase_start = behind > 0 ? scene->barriers[behind - 1].moves : block->started;
    scene->previous_phase_start = behind > 1 ? scene->barriers[behind - 2].moves : block->started;
}

static void add_buffer(Scene *scene, uint32_t id) {
    const Object *object = scene->machine->memory.objects[id];
    if (!object->bytes || (object->declaration && !object->declaration->name)) return;
    for (ptrdiff_t i = 0; i < arrlen(scene->buffers); i++)
        if (scene->buffers[i].object == id) return;
    Array *parts = object_arrays(scene->machine, scene->launch, object);
    for (ptrdiff_t i = 0; i < arrlen(parts); i++) arrput(scene->buffers, parts[i]);
    arrfree(parts);
}

static void list_arrays(Scene *scene, const Recording *recording) {
    if (scene->block) scene->shared = shared_arrays(scene->block);
    scene->buffers = parameter_arrays(scene->launch);
    const Turn *turn =
        &recording->turns[recorded_turn(recording, scene->position.launch, scene->position.moves)];
    for (ptrdiff_t i = 0; i < arrlen(turn->written); i++)
        if (turn->written[i] < arrlenu(scene->machine->memory.objects))
            add_buffer(scene, turn->written[i]);
    for (ptrdiff_t i = 0; i < arrlen(scene->touches); i++)
        if (i == 0 || scene->touches[i].object != scene->touches[i - 1].object)
            add_buffer(scene, scene->touches[i].object);
}

static void finish_scene(Scene *scene, const Recording *recording) {
    Position position = scene->position;
    if (position.at_start)
        player_next(&scene->player, &scene->move);
    else
        play_to_position(scene);
    scene->block = player_block(&scene->player, position.block);
    scene->has_move &= scene->block && scene->before_move;
    if (scene->has_move && position.held_back > 0) hold_lanes_back(scene);
    scene->printed = recording->stage->output;
    recording->stage->output = NULL;
    list_arrays(scene, recording);
}

void scene_capture(Scene *scene, Recording *recording, Position position) {
    scene_free(scene);
    scene->position = position;
    scene->machine = recording->stage;
    scene->recorded = &recording->launches[position.launch];
    scene->kernel = scene->recorded->config.kernel;
    find_phase(scene, recording);

    scene->player = player_start(recording, position.launch, window_start(scene, recording));
    scene->launch = scene->player.launch;
    finish_scene(scene, recording);
}

void scene_advance(Scene *scene, Position position) {
    const Recording *recording = scene->player.recording;
    if (scene->before_move) block_free(scene->before_move);
    scene->before_move = NULL;
    arrfree(scene->barriers);
    arrfree(scene->instructions);
    arrfree(scene->printed);
    arrfree(scene->shared);
    arrfree(scene->buffers);
    scene->position = position;
    find_phase(scene, recording);
    // Old touches go only once they are the greater part, so that few are ever moved.
    size_t half = arrlenu(scene->touches) / 2;
    if (half > 0 && scene->touches[half].move <= window_start(scene, recording))
        arrdeln(scene->touches, 0, half);
    finish_scene(scene, recording);
}

void scene_free(Scene *scene) {
    if (scene->before_move) block_free(scene->before_move);
    player_stop(&scene->player);
    arrfree(scene->barriers);
    arrfree(scene->touches);
    arrfree(scene->exchanges);
    arrfree(scene->matrices);
    arrfree(scene->instructions);
    arrfree(scene->printed);
    arrfree(scene->shared);
    arrfree(scene->buffers);
    *scene = (Scene){0};
}

// ---- Questions

const Block *scene_block_of(const Scene *scene, unsigned thread) {
    return is_held_back(scene, thread) ? scene->before_move : scene->block;
}

unsigned scene_actor(const Scene *scene) {
    return scene->move.warp * scene->machine->options.warp_size +
           highest_lane(scene->move.lanes & ~scene->held_back);
}

Place scene_place(const Scene *scene, uint32_t pc) {
    return machine_place(scene->machine, scene->kernel->code[pc].site);
}

size_t scene_round_barrier(const Scene *scene) {
    size_t next = scene->barriers_reached;
    if (scene->at_barrier) return next - 1;
    if (next == 0 || !scene->has_move) return next;
    const RecordedBarrier *passed = &scene->barriers[next - 1];
    unsigned thread = scene_actor(scene);
    bool is_same_round =
        passed->counter && variable_in_scope(passed->counter, scene->move.pc) &&
        variable_value(scene->block, thread, passed->counter).bits == passed->counter_bits;
    return next - is_same_round;
}

Label scene_loop_variables(const Scene *scene) {
    if (!scene->has_move && !scene->at_barrier) return (Label){""};
    unsigned thread = scene->at_barrier ? first_live_thread(scene->block) : scene_actor(scene);
    return loop_variables_label(scene->block, thread, thread_pc(scene->block, thread));
}

Value scene_variable(const Scene *scene, unsigned thread, const char *name) {
    if (!scene->block || thread >= scene->block->thread_count) return (Value){0};
    const Block *block = scene_block_of(scene, thread);
    const Variable *variable = variable_find(scene->kernel, thread_pc(block, thread), name);
    return variable ? variable_value(block, thread, variable) : (Value){0};
}

static bool find_named(const Array *arrays, const char *name, Array *found) {
    for (ptrdiff_t i = 0; i < arrlen(arrays); i++) {
        if (strcmp(arrays[i].name.text, name) != 0) continue;
        *found = arrays[i];
        return true;
    }
    return false;
}

bool scene_find_array(const Scene *scene, const char *name, Array *array) {
    if (find_named(scene->shared, name, array) || find_named(scene->buffers, name, array))
        return true;
    for (ptrdiff_t id = 0; id < arrlen(scene->machine->module->objects); id++) {
        const Object *object = memory_static_object(&scene->machine->memory, id);
        const char *declared = object ? object->declaration->name : NULL;
        if (!object || !object->bytes || !declared || strcmp(declared, name) != 0) continue;
        *array = array_at(scene->machine, scene->launch, object, 0);
        return true;
    }
    return false;
}

Value scene_cell(const Scene *scene, const Array *array, uint64_t index) {
    return array_read(scene->machine, scene->block, array, index);
}
