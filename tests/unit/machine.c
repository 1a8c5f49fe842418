// The machine alone, with no host program and no checker: kernels run on one buffer of ints.
#include "sim/vm/launch.h"
#include "tests/support/programs.h"

static const char KERNELS[] =
    "__global__ void racy_scan(int *x) {\n"
    "    __shared__ int tile[8];\n"
    "    int t = threadIdx.x;\n"
    "    tile[t] = t;\n"
    "    __syncthreads();\n"
    "    for (int offset = 1; offset < 8; offset *= 2) {\n"
    "        if (t >= offset) tile[t] += tile[t - offset];\n"
    "        __syncthreads();\n"
    "    }\n"
    "    x[t] = tile[t];\n"
    "}\n"
    "__global__ void rejoin(int *x) {\n"
    "    int t = threadIdx.x, seen = 0;\n"
    "    for (int i = 0; i < 3; i++) {\n"
    "        seen += __popcll(__activemask());\n"
    "        if (t % 2) continue;\n"
    "        for (int j = 0; j < t; j++)\n"
    "            if (j == 5) break;\n"
    "        seen += 1000 * __popcll(__activemask());\n"
    "    }\n"
    "    x[t] = seen;\n"
    "}\n"
    "__global__ void partly_defined(int *x) {\n"
    "    int v;\n"
    "    if (threadIdx.x % 2) v = 7;\n"
    "    x[threadIdx.x] = v + 1;\n"
    "    x[4 + threadIdx.x] = v * 0;\n"
    "}\n"
    "__device__ int depth(int n) { int cells[2] = {n, 1}; return n ? depth(n - 1) + cells[n > 0] : "
    "0; }\n"
    "__global__ void locked(int *x) {\n"
    "    while (atomicCAS(&x[0], 0, 1)) {}\n"
    "    x[2 + x[1]++ % 50] += depth(threadIdx.x % 3) + blockIdx.x;\n"
    "    atomicExch(&x[0], 0);\n"
    "}\n"
    "__global__ void waits(volatile int *x) { while (!x[0]) {} x[1] = 5; }\n"
    "__global__ void gives_up(volatile int *x) { int i = 0; while (!x[0] && ++i < 9000) {} x[1] = "
    "i; }\n"
    "__global__ void endless(int *x) { for (unsigned i = 0; i != 1; i += 2) x[0] = i; }\n"
    "template <int shift> __device__ void gather(int *x) {\n"
    "    __shared__ int s[40];\n"
    "    int t = threadIdx.x;\n"
    "    for (int i = t; i < 40; i += blockDim.x) s[i] = 100 + i;\n"
    "    __syncthreads();\n"
    "    x[32 + t] = (s + shift)[x[t]];\n"
    "}\n"
    "__global__ void gather_below(int *x) { gather<-3>(x); }\n"
    "__global__ void gather_level(int *x) { gather<0>(x); }\n"
    "__global__ void gather_above(int *x) { gather<3>(x); }\n"
    "__global__ void tally(int *x) { x[32 + threadIdx.x] = atomicAdd(&x[threadIdx.x], 5); }\n"
    "__global__ void stray(int *x) { __shared__ int s[4]; s[threadIdx.x - 1] = 1; x[-2] = 1; }\n";

enum { CELLS = 64 };

typedef struct {
    Machine *machine;
    Launch *launch;
    Object *buffer;
    Fault *faults;
} Bench;

static void note_fault(void *context, const Fault *fault) {
    arrput(((Bench *)context)->faults, *fault);
}

static void start(Bench *bench, void **module, const char *name, MachineOptions options,
                  uint32_t blocks, uint32_t threads) {
    if (!options.warp_size) options.warp_size = 32;
    *bench = (Bench){.machine = machine_create(*module, options)};
    machine_observe(bench->machine, (Observer){.context = bench, .fault = note_fault});
    bench->buffer = memory_allocate(&bench->machine->memory, SPACE_GLOBAL, CELLS * sizeof(int), 0);
    memset(bench->buffer->definedness, DEFINED, bench->buffer->size);
    LaunchConfig config = {.kernel = kernel_named(*module, name),
                           .grid = {blocks, 1, 1},
                           .block = {threads, 1, 1},
                           .arguments = (const uint8_t *)&bench->buffer->address};
    bench->launch = launch_create(bench->machine, &config);
}

static void finish(Bench *bench) {
    launch_free(bench->launch);
    machine_free(bench->machine);
    arrfree(bench->faults);
}

static int *cells(const Bench *bench) { return (int *)bench->buffer->bytes; }

static LaunchState run_until_stuck(Launch *launch) {
    while (launch_run(launch, TO_THE_END) == LAUNCH_YIELDED) continue;
    return launch->state;
}

static void lockstep_hides_a_racy_scan_and_single_threads_expose_it(void **module) {
    for (Schedule schedule = 0; schedule <= SCHEDULE_THREAD; schedule++) {
        Bench bench;
        start(&bench, module, "racy_scan", (MachineOptions){.schedule = schedule}, 1, 8);
        assert_int_equal(run_until_stuck(bench.launch), LAUNCH_FINISHED);
        assert_int_equal(cells(&bench)[7] == 28, schedule != SCHEDULE_THREAD);
        finish(&bench);
    }
}

static void lanes_rejoin_after_branches_and_loops_on_every_schedule(void **module) {
    for (Schedule schedule = 0; schedule < SCHEDULE_COUNT; schedule++) {
        Bench bench;
        start(&bench, module, "rejoin", (MachineOptions){.schedule = schedule}, 1, 32);
        assert_int_equal(run_until_stuck(bench.launch), LAUNCH_FINISHED);
        for (int t = 0; t < 32; t++) assert_int_equal(cells(&bench)[t], t % 2 ? 96 : 48096);
        finish(&bench);
    }
}

static void an_undefined_value_flows_to_memory_with_its_origin(void **module) {
    Bench bench;
    start(&bench, module, "partly_defined", (MachineOptions){0}, 1, 4);
    run_until_stuck(bench.launch);
    const Origin *origin = &bench.machine->origins.entries[bench.buffer->definedness[0]];
    assert_string_equal(origin->name, "v");
    assert_int_equal(machine_place(bench.machine, origin->stored).line,
                     machine_place(bench.machine, origin->source).line + 2);
    for (int cell = 0; cell < 8; cell++)
        assert_int_equal(bench.buffer->definedness[cell * 4] == DEFINED, cell != 0 && cell != 2);
    assert_int_equal(cells(&bench)[1], 8);
    assert_int_equal(arrlen(bench.faults), 0);
    finish(&bench);
}

// Stops at random moves, and each time goes on with a clone.
static void run_in_pieces(Bench *bench, uint64_t seed) {
    while (bench->launch->state != LAUNCH_FINISHED) {
        launch_run(bench->launch, bench->launch->moves + 1 + next_random(&seed) % 200);
        if (next_random(&seed) % 2) launch_prepare(bench->launch);
        Launch *clone = launch_clone(bench->launch, bench->machine);
        launch_free(bench->launch);
        bench->launch = clone;
    }
}

static void pausing_and_cloning_never_change_a_run(void **module) {
    for (uint64_t seed = 0; seed < 16; seed++) {
        MachineOptions options = {seed & 4 ? 64 : 32, seed % SCHEDULE_COUNT, .seed = seed};
        Bench straight, pieces;
        start(&straight, module, "locked", options, 3, 40);
        start(&pieces, module, "locked", options, 3, 40);
        assert_int_equal(run_until_stuck(straight.launch), LAUNCH_FINISHED);
        run_in_pieces(&pieces, seed);
        assert_int_equal(cells(&straight)[1], 120);
        assert_int_equal(pieces.launch->moves, straight.launch->moves);
        assert_memory_equal(cells(&pieces), cells(&straight), CELLS * sizeof(int));
        finish(&straight);
        finish(&pieces);
    }
}

static void a_launch_stalls_until_someone_changes_memory(void **module) {
    Bench bench;
    start(&bench, module, "waits", (MachineOptions){0}, 4, 64);
    assert_int_equal(run_until_stuck(bench.launch), LAUNCH_STALLED);
    assert_int_equal(run_until_stuck(bench.launch), LAUNCH_STALLED);
    cells(&bench)[0] = 1;
    assert_int_equal(run_until_stuck(bench.launch), LAUNCH_FINISHED);
    assert_int_equal(cells(&bench)[1], 5);
    finish(&bench);
}

static void a_wait_with_a_way_out_is_no_stall(void **module) {
    Bench bench;
    start(&bench, module, "gives_up", (MachineOptions){0}, 1, 1);
    assert_int_equal(run_until_stuck(bench.launch), LAUNCH_FINISHED);
    assert_int_equal(cells(&bench)[1], 9000);
    finish(&bench);
}

static void an_endless_kernel_meets_the_step_limit(void **module) {
    Bench bench;
    start(&bench, module, "endless", (MachineOptions){.max_steps = 9000}, 1, 1);
    assert_int_equal(run_until_stuck(bench.launch), LAUNCH_FAILED);
    assert_int_equal(bench.launch->failure, FAULT_STEP_LIMIT);
    assert_in_range(bench.launch->moves, 9000 / (1 + STEPS_PER_ACCESS), 9000);
    finish(&bench);
}

static void a_stray_address_is_traced_to_its_own_array(void **module) {
    Bench bench;
    start(&bench, module, "stray", (MachineOptions){0}, 1, 1);
    assert_int_equal(run_until_stuck(bench.launch), LAUNCH_FINISHED);
    assert_int_equal(arrlen(bench.faults), 2);
    assert_string_equal(bench.faults[0].object->declaration->name, "s");
    assert_int_equal(bench.faults[0].offset, 4 * (int64_t)UINT32_MAX);
    assert_ptr_equal(bench.faults[1].object, bench.buffer);
    assert_int_equal(bench.faults[1].offset, -8);
    finish(&bench);
}

// The shapes that have quick ways: a run, rows of a tile, broadcasts, and none. One lane may stray.
static void choose_indices(int *indices, uint64_t *seed) {
    static const int STRAYS[] = {-4, -3, -1, 36, 37, 39, 40, 42, 43, 1 << 30, INT32_MIN};
    int shape = (int)(next_random(seed) % 4), first = (int)(next_random(seed) % 18) - 4;
    for (int lane = 0; lane < 32; lane++) {
        int by_shape[] = {lane, lane % 8 + lane / 16 * 20, lane / 8, (int)(next_random(seed) % 30)};
        indices[lane] = first + by_shape[shape];
    }
    if (next_random(seed) % 2) return;
    size_t lane = next_random(seed) % 32;
    indices[lane] = STRAYS[next_random(seed) % COUNT_OF(STRAYS)];
}

static void exactly_the_lanes_out_of_bounds_are_stopped(void **module) {
    static const char *const NAMES[] = {"gather_below", "gather_level", "gather_above"};
    uint64_t seed = 14;
    for (int round = 0; round < 1500; round++) {
        Bench bench;
        uint32_t threads = round % 5 ? 32 : 27;
        start(&bench, module, NAMES[round % 3], (MachineOptions){0}, 1, threads);
        choose_indices(cells(&bench), &seed);
        assert_int_equal(run_until_stuck(bench.launch), LAUNCH_FINISHED);
        LaneMask stopped = 0;
        for (ptrdiff_t i = 0; i < arrlen(bench.faults); i++) stopped |= bench.faults[i].actor.lanes;
        for (unsigned lane = 0; lane < threads; lane++) {
            int64_t index = (int64_t)cells(&bench)[lane] + (round % 3 - 1) * 3;
            bool is_inside = index >= 0 && index < 40;
            assert_int_equal(has_lane(stopped, lane), !is_inside);
            assert_int_equal(cells(&bench)[32 + lane], is_inside ? 100 + index : 0);
        }
        finish(&bench);
    }
}

static void a_warp_that_adds_to_a_run_keeps_each_word_as_defined_as_it_was(void **module) {
    for (size_t unset = 31; unset <= 32; unset++) { // word 32 is not one that it adds to
        Bench bench;
        start(&bench, module, "tally", (MachineOptions){0}, 1, 32);
        for (int i = 0; i < 32; i++) cells(&bench)[i] = i;
        memset(bench.buffer->definedness + unset * sizeof(int), NEVER_WRITTEN, sizeof(int));
        assert_int_equal(run_until_stuck(bench.launch), LAUNCH_FINISHED);
        for (size_t i = 0; i < 32; i++) {
            assert_int_equal(cells(&bench)[i], i + 5);
            assert_int_equal(cells(&bench)[32 + i], i);
            assert_int_equal(bench.buffer->definedness[i * sizeof(int)] == DEFINED, i != unset);
        }
        finish(&bench);
    }
}

static int load(void **module) {
    *module = load_kernels(KERNELS, 32);
    return 0;
}

static int unload(void **module) {
    module_free(*module);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lockstep_hides_a_racy_scan_and_single_threads_expose_it),
        cmocka_unit_test(lanes_rejoin_after_branches_and_loops_on_every_schedule),
        cmocka_unit_test(an_undefined_value_flows_to_memory_with_its_origin),
        cmocka_unit_test(pausing_and_cloning_never_change_a_run),
        cmocka_unit_test(a_launch_stalls_until_someone_changes_memory),
        cmocka_unit_test(a_wait_with_a_way_out_is_no_stall),
        cmocka_unit_test(an_endless_kernel_meets_the_step_limit),
        cmocka_unit_test(a_stray_address_is_traced_to_its_own_array),
        cmocka_unit_test(exactly_the_lanes_out_of_bounds_are_stopped),
        cmocka_unit_test(a_warp_that_adds_to_a_run_keeps_each_word_as_defined_as_it_was),
    };
    return cmocka_run_group_tests(tests, load, unload);
}
