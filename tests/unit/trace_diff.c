// Comparing traces, and merging those of several schedules.
#include "gpu/trace/internal.h"
#include "tests/support/test.h"
#include "tests/support/traces.h"

#define LAUNCH                                                                                     \
    "shared 0 \"tile\" i32 static \"a.cu\" line 3\nlaunch 1 \"scan\" grid 2 1 1 threads 4 1 1"
#define TILE(barrier, cells) "barrier " #barrier " line 9 shared 0 cells 4 : " cells "\n"
#define OUT(cells) "buffer 0 \"out\" i32 cells 4 : " cells "\n"

static Outcome diff(const char *first, const char *second, bool all_rows) {
    char *output, *errors;
    size_t output_size, errors_size;
    FILE *out = open_memstream(&output, &output_size);
    FILE *error_file = open_memstream(&errors, &errors_size);
    int status =
        trace_diff_files(scratch_file("a", sealed_trace(first)),
                         scratch_file("b", sealed_trace(second)), all_rows, out, error_file);
    fclose(out);
    fclose(error_file);
    return (Outcome){.status = status, .output = keep(output), .errors = keep(errors)};
}

static enum trace_verdict verdict(enum trace_type type, const char *expected, const char *actual) {
    struct trace_cell cells[2];
    assert_true(trace_parse_cell(type, expected, &cells[0]));
    assert_true(trace_parse_cell(type, actual, &cells[1]));
    return trace_compare_cells(type, cells[0], cells[1]);
}

TEST(cells_are_equal_only_when_shown_to_be_close) {
    const char *equal[][2] = {{"1000", "1000.005"}, {"0", "-0"}, {"nan", "-nan"}, {"inf", "inf"}};
    const char *different[][2] = {{"1000", "1000.02"}, {"1", "nan"},    {"nan", "1"}, {"0", "1e-5"},
                                  {"inf", "3e38"},     {"inf", "-inf"}, {"1", "inf"}, {"1", "?"}};
    for (size_t i = 0; i < COUNT_OF(equal); i++)
        assert_int_equal(verdict(TRACE_F32, equal[i][0], equal[i][1]), TRACE_CELL_EQUAL);
    for (size_t i = 0; i < COUNT_OF(different); i++)
        assert_int_equal(verdict(TRACE_F32, different[i][0], different[i][1]),
                         TRACE_CELL_DIFFERENT);
    assert_int_equal(verdict(TRACE_F64, "1000", "1000.005"), TRACE_CELL_DIFFERENT);
    assert_int_equal(verdict(TRACE_I64, "9007199254740992", "9007199254740993"),
                     TRACE_CELL_DIFFERENT);
}

TEST(undefined_and_unordered_cells_do_not_fail_in_either_order) {
    const char *simulator = SIMULATOR_HEADER LAUNCH "\n" OUT("1 ? ~ @");
    const char *hardware = HARDWARE_HEADER LAUNCH "\n" OUT("1 -77 5 6");
    Outcome outcome = diff(simulator, hardware, false);
    assert_status(outcome, TRACE_DIFF_MATCH);
    assert_contains(outcome.output, "Test GPU, driver 1.2, 32 lanes, source 0000000000000001");
    assert_contains(outcome.output, "    simulator 1   ? ~ @\n    hardware  1 -77 5 6\n");
    assert_contains(outcome.output,
                    "match: 1 cell equal, 2 without a value (?), 1 order-dependent");
    assert_string_equal(diff(hardware, simulator, false).output, outcome.output);
}

TEST(the_first_difference_is_named) {
    Outcome outcome = diff(SIMULATOR_HEADER LAUNCH "\nblock 1 barriers 2\n" TILE(1, "1 2 3 4")
                               TILE(2, "1 3 5 7") OUT("0*4"),
                           HARDWARE_HEADER LAUNCH "\nblock 1 barriers 2\n" TILE(1, "1 2 3 4")
                               TILE(2, "1 3 60 8") OUT("1*4"),
                           false);
    assert_status(outcome, TRACE_DIFF_DIFFERENT);
    assert_contains(outcome.output, "    hardware  1 3 60 8\n                   ^ ^\n");
    assert_contains(outcome.output, "first difference: launch 1 (scan), block 1, barrier 2 (line "
                                    "9), array tile, cell 2: simulator 5, hardware 60\n");
}

TEST(differences_of_structure_are_named) {
    const char *cases[][2] = {
        {LAUNCH "\nblock 0 barriers 2\n" TILE(1, "1*4") OUT("0*4"),
         "simulator 1 barrier, hardware 2"},
        {LAUNCH "\n" OUT("0*4"), "block 0: simulator 1 barrier, hardware 0"},
        {LAUNCH "\nblock 0 barriers 1\n" OUT("0*4"),
         "array tile: the hardware trace does not have"},
        {LAUNCH "\nblock 0 barriers 1\n" TILE(1, "1*4"), "buffer out: the hardware trace does not"},
        {LAUNCH "\nblock 0 barriers 1\nbarrier 1 line 9 shared 0 cells 5 : 1*5\n",
         "simulator 4 cells of i32, hardware 5"},
        {"launch 1 \"scan\" grid 3 1 1 threads 4 1 1\n", "hardware 3x1x1 blocks of 4x1x1"},
        {"launch 1 \"other\" grid 2 1 1 threads 4 1 1\n", "the hardware trace launches other"},
        {"", "the number of launches: simulator 1, hardware 0"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Outcome outcome =
            diff(SIMULATOR_HEADER LAUNCH "\nblock 0 barriers 1\n" TILE(1, "1*4") OUT("0*4"),
                 keep(format_text(HARDWARE_HEADER "%s", cases[i][0])), false);
        assert_status(outcome, TRACE_DIFF_DIFFERENT);
        assert_contains(outcome.output, cases[i][1]);
    }
}

TEST(an_array_that_is_not_declared_yet_may_be_missing) {
    assert_status(diff(SIMULATOR_HEADER LAUNCH "\nblock 0 barriers 1\n" TILE(1, "?*4"),
                       HARDWARE_HEADER LAUNCH "\nblock 0 barriers 1\n", false),
                  TRACE_DIFF_MATCH);
}

TEST(an_edited_program_is_compared_and_another_refused) {
#define EDITED "simulator lanes 32\nsource 0000000000000002\nlimits launches=4\n"
    Outcome outcome =
        diff(SIMULATOR_HEADER LAUNCH "\n" OUT("0*4"), EDITED LAUNCH "\n" OUT("1*4"), false);
    assert_status(outcome, TRACE_DIFF_DIFFERENT);
    assert_contains(outcome.output, "the source was changed");
    assert_contains(outcome.output, "buffer out, cell 0: first 0, second 1");

    outcome = diff(SIMULATOR_HEADER LAUNCH "\n",
                   EDITED "launch 1 \"sum\" grid 1 1 1 threads 1 1 1\n", false);
    assert_status(outcome, TRACE_DIFF_REFUSED);
    assert_contains(outcome.errors, "/b:3: this trace is of another program");
}

TEST(a_long_row_is_shown_around_its_difference) {
    const char *simulator = SIMULATOR_HEADER LAUNCH "\nbuffer 0 \"out\" i32 cells 900 : 5*900\n";
    const char *hardware =
        HARDWARE_HEADER LAUNCH "\nbuffer 0 \"out\" i32 cells 900 : 5*700 6 5*199\n";
    assert_contains(diff(simulator, hardware, false).output, "out, cells 696 to 737 of 900");
    assert_int_equal(count_occurrences(diff(simulator, hardware, true).output, " 5"),
                     900 + 899 + 1);
}

TEST(what_was_left_out_is_said) {
    const char *records =
        "simulator lanes 32\nsource 0000000000000001\n"
        "limits blocks=1,cells=3,history=3\n" LAUNCH "\nblock 0 barriers 6\n" TILE(1, "1 2 3");
    const char *output = diff(records, records, false).output;
    assert_contains(output, "left out: the shared memory of 1 later block (limit blocks=1)");
    assert_contains(output, "left out: 5 later barriers (limit history=3)");
    assert_contains(output, "left out: 1 later cell (limit cells=3)");
}

static const char *merged(const char *records, const char *other_records) {
    struct trace trace = trace_of(records), other = trace_of(other_records);
    trace_merge(&trace, &other);
    const char *text = text_of_trace(&trace);
    trace_free(&trace);
    trace_free(&other);
    return text;
}

TEST(merging_marks_a_buffer_cell_by_cell_until_most_vary) {
    const char *first = SIMULATOR_HEADER LAUNCH "\n" OUT("1 2 3 ?");
    assert_contains(merged(first, SIMULATOR_HEADER LAUNCH "\n" OUT("1 9 3 4")), ": 1 ~ 3 ? #");
    assert_contains(merged(first, SIMULATOR_HEADER LAUNCH "\n" OUT("1 3 2 ?")), ": ~ ~ ~ ? #");
}

TEST(merging_marks_an_array_in_every_block_from_its_first_varying_barrier) {
#define TWO_BLOCKS(varying)                                                                        \
    SIMULATOR_HEADER LAUNCH "\nblock 0 barriers 2\n" TILE(1, "1*4")                                \
        TILE(2, "2*4") "block 1 barriers 2\n" TILE(1, "3*4") TILE(2, varying)
    const char *text = merged(TWO_BLOCKS("4*4"), TWO_BLOCKS("4 4 4 5"));
    assert_contains(text, ": 1*4");
    assert_contains(text, ": 3*4");
    assert_int_equal(count_occurrences(text, ": ~*4"), 2);
    assert_lacks(text, "barriers-vary");
}

// Of 100 blocks, one finds that it is the last, and may pass a second barrier.
static struct trace run_with_last_block(uint64_t last, bool second_barrier) {
    struct trace trace = trace_start(32, TRACE_DEFAULT_LIMITS);
    const uint32_t shape[] = {100, 1, 1};
    trace_add_launch(&trace, "sum", shape, shape);
    for (uint64_t block = 0; block < shape[0]; block++) {
        trace_note_scalar(&trace, 0, block, block == last);
        if (trace_add_barrier(&trace, 0, block)) {
            struct trace_array flag = {"is_last", "", 1, TRACE_I32, false};
            struct trace_array tile = {"tile", "", 2, TRACE_I32, false};
            trace_fill_row(trace_add_shared(&trace, 0, block, 5, flag, 1), (int[]){block == last});
            trace_fill_row(trace_add_shared(&trace, 0, block, 5, tile, 2), (int[]){7, 8});
        }
        if (block == last && second_barrier) trace_add_barrier(&trace, 0, block);
    }
    return trace;
}

TEST(luck_in_blocks_that_are_not_recorded_is_noticed) {
    for (int second_barrier = 0; second_barrier < 2; second_barrier++) {
        struct trace trace = run_with_last_block(99, second_barrier);
        struct trace other = run_with_last_block(50, second_barrier);
        struct trace hardware = run_with_last_block(0, second_barrier);
        assert_int_not_equal(trace_compare(&trace, &hardware, NULL, NULL).differences, 0);
        trace_merge(&trace, &other);
        struct trace_comparison result = trace_compare(&trace, &hardware, NULL, NULL);
        assert_int_equal(result.differences, 0);
        assert_int_equal(result.cells[TRACE_CELL_EQUAL], second_barrier ? 0 : 8);
        trace_free(&trace);
        trace_free(&other);
        trace_free(&hardware);
    }
}

TEST(blocks_that_share_work_may_pass_any_number_of_barriers) {
    assert_status(diff(SIMULATOR_HEADER LAUNCH
                       " barriers-vary\nblock 0 barriers 1\n" TILE(1, "~*4"),
                       HARDWARE_HEADER LAUNCH "\nblock 0 barriers 7\n" TILE(1, "2*4"), false),
                  TRACE_DIFF_MATCH);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cells_are_equal_only_when_shown_to_be_close),
        cmocka_unit_test(undefined_and_unordered_cells_do_not_fail_in_either_order),
        cmocka_unit_test(the_first_difference_is_named),
        cmocka_unit_test(differences_of_structure_are_named),
        cmocka_unit_test(an_array_that_is_not_declared_yet_may_be_missing),
        cmocka_unit_test(an_edited_program_is_compared_and_another_refused),
        cmocka_unit_test(a_long_row_is_shown_around_its_difference),
        cmocka_unit_test(what_was_left_out_is_said),
        cmocka_unit_test(merging_marks_a_buffer_cell_by_cell_until_most_vary),
        cmocka_unit_test(merging_marks_an_array_in_every_block_from_its_first_varying_barrier),
        cmocka_unit_test(luck_in_blocks_that_are_not_recorded_is_noticed),
        cmocka_unit_test(blocks_that_share_work_may_pass_any_number_of_barriers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
