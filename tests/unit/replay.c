// However the cursor gets somewhere, the state there is the one that a straight run went through.
#include "sim/replay/scene.h"
#include "sim/replay/search.h"
#include "tests/support/programs.h"

enum { STEPS = 150, MIX = 0, SERVE = 2, WAIT_FOR = 3, RAISE_FLAG = 4 };

static int compile_medley(void **state) {
    const char *source = "tests/screens/programs/medley.cu";
    char *error = NULL;
    *state = program_compile(
        &(CompileOptions){.sources = &source, .source_count = 1, .keep_all_variables = true},
        &error);
    if (!*state) fail_msg("%s", error);
    return 0;
}

static int free_medley(void **state) {
    program_free(*state);
    return 0;
}

static void mix_in(uint64_t *hash, uint64_t value) {
    *hash ^= value;
    *hash = next_random(hash);
}

static void mix_in_storage(uint64_t *hash, Storage storage) {
    mix_in(hash, stbds_hash_bytes(storage.bytes, storage.size, 0));
    for (uint64_t i = 0; i < storage.size; i++)
        *hash = *hash * 3 + (storage.definedness[i] == DEFINED);
}

static void mix_in_thread(uint64_t *hash, const Block *block, unsigned thread) {
    const Variable *variables = block->launch->config.kernel->variables;
    mix_in(hash, thread_pc(block, thread) * 8 + thread_state(block, thread));
    for (ptrdiff_t i = 0; i < arrlen(variables); i++) {
        if (!variables[i].type || !variable_in_scope(&variables[i], thread_pc(block, thread)))
            continue;
        for (uint64_t part = 0; part < type_cell_count(variables[i].type); part++) {
            Value value = variable_cell(block, thread, &variables[i], part);
            mix_in(hash, value.defined ? value.bits : UINT64_MAX);
        }
    }
}

// All that a user could see.
static uint64_t hash_state(const Launch *launch) {
    uint64_t hash = 0;
    Object **objects = launch->machine->memory.objects;
    for (ptrdiff_t id = 0; id < arrlen(objects); id++)
        if (objects[id]->bytes && !objects[id]->is_freed)
            mix_in_storage(
                &hash, (Storage){objects[id]->bytes, objects[id]->definedness, objects[id]->size});
    for (ptrdiff_t i = 0; i < arrlen(launch->resident); i++) {
        const Block *block = launch->resident[i];
        for (ptrdiff_t j = 0; j < arrlen(launch->config.kernel->shared_objects); j++)
            mix_in_storage(
                &hash,
                block_storage(block, objects[launch->config.kernel->shared_objects[j]], 0, 0));
        for (unsigned thread = 0; thread < block->thread_count; thread++)
            mix_in_thread(&hash, block, thread);
    }
    return hash;
}

typedef struct {
    uint64_t key; // the launch's operation, and its moves
    uint64_t value;
} Moment;

static uint64_t moment_key(uint32_t operation, uint64_t moves) {
    return (uint64_t)operation << 32 | moves;
}

static LaunchState run_one_move(void *context, Launch *launch, uint64_t until) {
    Moment **moments = context;
    uint64_t before = launch->moves;
    LaunchState state = launch_run(launch, SMALLER(until, before + 1));
    uint64_t key = moment_key(launch->config.operation->sequence, launch->moves);
    if (launch->moves > before) hmput(*moments, key, hash_state(launch));
    return state;
}

static Moment *run_straight(const Program *program, MachineOptions options) {
    Moment *moments = NULL;
    Machine *machine = machine_create(program->module, options);
    Session *session = session_run(
        machine,
        &(SessionOptions){.program = program, .hooks = {.context = &moments, .run = run_one_move}});
    assert_int_equal(session_outcome(session)->end, SESSION_EXITED);
    machine_free(machine);
    session_free(session);
    return moments;
}

static Recording *record(const Program *program, MachineOptions machine, uint64_t history_bytes) {
    return recording_make(&(RecordOptions){.machine = machine,
                                           .session.program = program,
                                           .history_bytes = history_bytes,
                                           .checkpoint_interval = 13});
}

static MachineOptions options_for(Schedule schedule) {
    return (MachineOptions){32, schedule, 5, .max_steps = DEFAULT_MAX_STEPS};
}

static void assert_same_position(Position a, Position b) {
    assert_int_equal(position_compare(a, b), 0);
}

static void walk_at_random(Recording *recording, Moment *moments, uint64_t seed) {
    static const Stride STRIDES[] = {BY_THREAD, BY_THREAD,  BY_LINE,  BY_LINE,  BY_LINE,
                                     BY_LINE,   BY_BARRIER, BY_BLOCK, BY_LAUNCH};
    Position position = launch_start_position(recording, 0);
    Scene scene = {0};
    int compared = 0;
    size_t launches = LARGER(arrlenu(recording->launches), 1);
    for (int step = 0; step < STEPS; step++) {
        Direction direction = next_random(&seed) % 5 < 3 ? FORWARDS : BACKWARDS;
        position = position_step(recording, position,
                                 STRIDES[next_random(&seed) % COUNT_OF(STRIDES)], direction);
        if (next_random(&seed) % 8 == 0) {
            size_t launch = next_random(&seed) % launches;
            position = position_after(recording, launch,
                                      next_random(&seed) % (recording->launches[launch].moves + 1));
        }
        scene_capture(&scene, recording, position);
        assert_non_null(scene.block);
        if (position.at_start || position.held_back > 0) continue;
        uint64_t key = moment_key(scene.recorded->operation, position.moves);
        assert_int_equal(hash_state(scene.launch), hmget(moments, key));
        compared++;
    }
    assert_true(compared > STEPS / 4);
    scene_free(&scene);
}

static void any_walk_lands_where_a_straight_run_did(void **state) {
    for (Schedule schedule = 0; schedule < SCHEDULE_COUNT; schedule++) {
        Moment *moments = run_straight(*state, options_for(schedule));
        Recording *recording = record(*state, options_for(schedule), 0);
        assert_true(arrlen(recording->launches) == 5 &&
                    arrlen(recording->launches[SERVE].turns) > 8);
        walk_at_random(recording, moments, schedule);
        recording_free(recording);
        hmfree(moments);
    }
}

static void a_small_budget_thins_checkpoints_and_then_ends_the_recording(void **state) {
    MachineOptions options = options_for(SCHEDULE_THREAD);
    Moment *moments = run_straight(*state, options);
    Recording *whole = record(*state, options, 0), *thinned = record(*state, options, 2 << 20);
    Recording *cut = record(*state, options, 100 << 10);
    assert_false(thinned->out_of_history);
    assert_true(arrlen(thinned->launches[MIX].checkpoints) <
                arrlen(whole->launches[MIX].checkpoints) / 2);
    assert_true(cut->out_of_history);
    assert_int_equal(cut->outcome->end, SESSION_EXITED);
    walk_at_random(thinned, moments, 1);
    walk_at_random(cut, moments, 2);
    recording_free(whole);
    recording_free(thinned);
    recording_free(cut);
    hmfree(moments);
}

static void going_back_retraces_every_step(void **state) {
    Recording *recording = record(*state, options_for(SCHEDULE_LOCKSTEP), 0);
    for (Stride stride = BY_THREAD; stride <= BY_BARRIER; stride++) {
        Position position = launch_start_position(recording, 0);
        // Thread by thread, the end of the first launch is enough.
        if (stride == BY_THREAD)
            position = position_after(recording, MIX, recording->launches[MIX].moves - 6);
        for (;;) {
            Position next = position_step(recording, position, stride, FORWARDS);
            if (position_compare(next, position) == 0) break;
            assert_same_position(position_step(recording, next, stride, BACKWARDS), position);
            position = next;
        }
        assert_same_position(position, launch_end_position(recording, RAISE_FLAG));
    }
    recording_free(recording);
}

static Stop writer_of(Recording *recording, Position position, const char *name, uint64_t index) {
    Scene scene = {0};
    Array array;
    scene_capture(&scene, recording, position);
    assert_true(scene_find_array(&scene, name, &array));
    scene_free(&scene);
    return search_writer(recording, position, watch_cell(&array, index, position), (Progress){0});
}

static void a_held_back_lane_has_not_written_yet(void **state) {
    Recording *recording = record(*state, options_for(SCHEDULE_LOCKSTEP), 0);
    Stop stop = writer_of(recording, launch_end_position(recording, MIX), "pairs", 3);
    assert_int_equal(stop.kind, STOP_WRITE);
    assert_int_equal(stop.thread, 1);
    assert_int_equal(stop.position.block, 2);

    Position barrier;
    assert_true(barrier_position(recording, MIX, 1, 1, &barrier));
    stop = writer_of(recording, barrier, "tile", 4);
    Scene scene = {0};
    scene_capture(&scene, recording, stop.position);
    assert_int_equal(scene_actor(&scene), 4);
    assert_string_equal(value_label(scene_cell(&scene, scene.shared, 4)).text, "5");
    assert_string_equal(value_label(scene_cell(&scene, scene.shared, 5)).text, "?");
    scene_free(&scene);
    assert_int_equal(writer_of(recording, barrier, "tile", 3).kind, STOP_NOTHING);
    recording_free(recording);
}

static void the_writer_may_be_the_host_or_a_launch_that_started_later(void **state) {
    Recording *recording = record(*state, options_for(SCHEDULE_LOCKSTEP), 0);
    assert_int_equal(writer_of(recording, launch_end_position(recording, SERVE), "mail", 0).kind,
                     STOP_HOST_WRITE);
    Stop stop = writer_of(recording, launch_end_position(recording, WAIT_FOR), "flag", 0);
    assert_int_equal(stop.kind, STOP_WRITE);
    assert_int_equal(stop.position.launch, RAISE_FLAG);
    assert_int_equal(
        writer_of(recording, launch_start_position(recording, WAIT_FOR), "flag", 0).position.launch,
        1);
    recording_free(recording);
}

static void a_search_can_be_interrupted(void **state) {
    Recording *recording = record(*state, options_for(SCHEDULE_LOCKSTEP), 0);
    const volatile sig_atomic_t raised = 1;
    Position end = launch_end_position(recording, MIX);
    Watch cell = {.object = recording->turns[0].written[0], .size = 1};
    assert_int_equal(search_writer(recording, end, cell, (Progress){.interrupt = &raised}).kind,
                     STOP_INTERRUPTED);
    recording_free(recording);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_walk_lands_where_a_straight_run_did),
        cmocka_unit_test(a_small_budget_thins_checkpoints_and_then_ends_the_recording),
        cmocka_unit_test(going_back_retraces_every_step),
        cmocka_unit_test(a_held_back_lane_has_not_written_yet),
        cmocka_unit_test(the_writer_may_be_the_host_or_a_launch_that_started_later),
        cmocka_unit_test(a_search_can_be_interrupted),
    };
    return cmocka_run_group_tests(tests, compile_medley, free_medley);
}
