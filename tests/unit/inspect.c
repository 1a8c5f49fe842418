// The names and values that users see for memory and variables.
#include "sim/inspect/inspect.h"

#include "tests/support/programs.h"

static const char KERNELS[] = "struct Point { float x; short y[2]; };\n"
                              "struct Job { int count; Point *points; double **rows; };\n"
                              "__global__ void names(int *low, unsigned char *high, Job job) {\n"
                              "    __shared__ int cube[2][3][4];\n"
                              "    extern __shared__ char pool[];\n"
                              "    float *weights = (float *)pool;\n"
                              "    short *keys = (short *)(weights + 2);\n"
                              "    int sum = sizeof job.points->x - 4;\n"
                              "    for (int round = -1; round < 2; round++)\n"
                              "        for (int k = 4; k > 0; k /= 2) {\n"
                              "            sum += threadIdx.x;\n"
                              "            cube[1][2][3] = weights[0] = keys[0] = sum;\n"
                              "            __syncthreads();\n"
                              "        }\n"
                              "}\n";

typedef struct {
    Module *module;
    Machine *machine;
    Launch *launch;
    Object *halves, *points, *row, *stranger;
} Fixture;

static int stop_at_first_barrier(void **state) {
    Fixture *fixture = *state = allocate(1, sizeof *fixture);
    fixture->module = load_kernels(KERNELS, 32);
    fixture->machine = machine_create(fixture->module, (MachineOptions){32, .max_steps = 1000});
    Memory *memory = &fixture->machine->memory;
    fixture->halves = memory_allocate(memory, SPACE_GLOBAL, 64, 0);
    fixture->points = memory_allocate(memory, SPACE_GLOBAL, 40, 0);
    fixture->row = memory_allocate(memory, SPACE_GLOBAL, 16, 0);
    fixture->stranger =
        memory_allocate(memory, SPACE_GLOBAL, 8, kernel_named(fixture->module, "names")->declared);
    Object *rows = memory_allocate(memory, SPACE_GLOBAL, 16, 0);
    memcpy(rows->bytes + 8, &fixture->row->address, 8);
    memset(rows->definedness + 8, DEFINED, 8);
    uint64_t arguments[] = {fixture->halves->address + 8, fixture->halves->address + 32, 5,
                            fixture->points->address, rows->address};
    fixture->launch = launch_create(
        fixture->machine, &(LaunchConfig){.kernel = kernel_named(fixture->module, "names"),
                                          .grid = {1, 1, 1},
                                          .block = {2, 2, 1},
                                          .dynamic_shared_bytes = 14,
                                          .arguments = (const uint8_t *)arguments});
    do launch_run(fixture->launch, fixture->launch->moves + 1);
    while (!block_full_barrier(fixture->launch->current));
    return 0;
}

static int free_fixture(void **state) {
    Fixture *fixture = *state;
    launch_free(fixture->launch);
    machine_free(fixture->machine);
    module_free(fixture->module);
    free(fixture);
    return 0;
}

static void assert_named(const Fixture *fixture, const Object *object, int64_t offset,
                         uint64_t size, const char *name) {
    assert_string_equal(memory_name(fixture->machine, fixture->launch, object, offset, size).text,
                        name);
}

static void buffers_take_the_names_of_pointers(void **state) {
    const Fixture *fixture = *state;
    assert_named(fixture, fixture->halves, 12, 4, "low[1]");
    assert_named(fixture, fixture->halves, 0, 4, "low[-2]");
    assert_named(fixture, fixture->halves, -4, 4, "low[-3]");
    assert_named(fixture, fixture->halves, 35, 1, "high[3]");
    assert_named(fixture, fixture->halves, 64, 1, "high[32]");
    assert_named(fixture, fixture->points, 32, 4, "job.points[4].x");
    assert_named(fixture, fixture->points, 14, 2, "job.points[1].y[1]");
    assert_named(fixture, fixture->points, 8, 8, "job.points[1]");
    assert_named(fixture, fixture->row, 8, 8, "job.rows[1][1]");
    assert_named(fixture, fixture->stranger, 4, 4, "buffer@test.cu:3[1]");
}

static void every_cell_is_found_at_its_own_offset(void **state) {
    const Fixture *fixture = *state;
    Array *arrays = parameter_arrays(fixture->launch);
    assert_int_equal(arrlen(arrays), 4);
    assert_int_equal(array_cell_count(&arrays[2]), 15);
    assert_string_equal(array_range_name(&arrays[0], 0, 8).text, "low[-2..5]");
    for (const Array *array = arrays; array < END_OF(arrays); array++)
        for (uint64_t i = 0; i < array_cell_count(array); i++) {
            Cell cell = array_cell(array, i);
            assert_int_equal(array_cell_at(array, cell.offset + cell.type->size - 1), i);
        }
    arrfree(arrays);
}

static void shared_memory_is_shown_as_the_kernel_carved_it(void **state) {
    const Fixture *fixture = *state;
    const Block *block = fixture->launch->current;
    Array *arrays = shared_arrays(block);
    assert_int_equal(arrlen(arrays), 3);
    assert_string_equal(array_cell_name(&arrays[0], 23).text, "cube[1][2][3]");
    assert_int_equal(array_row_length(&arrays[0]), 4);
    assert_string_equal(array_range_name(&arrays[1], 0, arrays[1].count).text, "weights[0..1]");
    assert_string_equal(array_range_name(&arrays[2], 0, arrays[2].count).text, "keys[0..2]");
    assert_string_equal(value_label(array_read(fixture->machine, block, &arrays[1], 0)).text, "1");
    assert_string_equal(value_label(array_read(fixture->machine, block, &arrays[1], 1)).text, "?");
    arrfree(arrays);
}

static void loop_variables_are_those_that_all_threads_agree_on(void **state) {
    const Fixture *fixture = *state;
    const Block *block = fixture->launch->current;
    assert_int_equal(thread_state(block, 3), THREAD_AT_BARRIER);
    assert_int_equal(machine_place(fixture->machine, thread_site(block, 3)).line, 13);
    assert_string_equal(loop_variables_label(block, 0, thread_pc(block, 0)).text,
                        "round = -1, k = 4");
    assert_string_equal(launch_label(&fixture->launch->config).text, "names<<<1,(2,2)>>>");
}

TEST(each_member_of_a_union_has_its_own_name) {
    const Type word = {TYPE_SIGNED, .size = 4}, real = {TYPE_FLOAT, .size = 4};
    Type both = {TYPE_STRUCT, .size = 4};
    arrput(both.fields, ((Field){"i", 0, &word}));
    arrput(both.fields, ((Field){"f", 0, &real}));
    Array array = array_of_pointer("u", &both, 0, 0, 8);
    assert_string_equal(array_cell_name(&array, 3).text, "u[1].f");
    assert_int_equal(array_cell(&array, 3).offset, 4);
    arrfree(both.fields);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(buffers_take_the_names_of_pointers),
        cmocka_unit_test(every_cell_is_found_at_its_own_offset),
        cmocka_unit_test(shared_memory_is_shown_as_the_kernel_carved_it),
        cmocka_unit_test(loop_variables_are_those_that_all_threads_agree_on),
        cmocka_unit_test(each_member_of_a_union_has_its_own_name),
    };
    return cmocka_run_group_tests(tests, stop_at_first_barrier, free_fixture);
}
