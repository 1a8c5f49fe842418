// Building, writing and reading traces.
#include "tests/support/test.h"
#include "tests/support/traces.h"

#include <math.h>

static const char SAMPLE[] = "hardware \"A GPU\" driver \"580.1\" lanes 64\n"
                             "source 0123456789abcdef\n"
                             "limits launches=2,blocks=2,cells=6,history=100\n"
                             "shared 0 \"tile\" i32 static \"my scan.cu\" line 4\n"
                             "shared 1 \"raw\" f32 dynamic \"\" line 0\n"
                             "launch 1 \"scan<int, 8>\" grid 3 1 1 threads 8 2 1 barriers-vary\n"
                             "block 1 barriers 5\n"
                             "barrier 1 line 9 shared 0 cells 8 : -1 7*4 ?\n"
                             "barrier 1 line 9 shared 1 cells 4 : 0.1 -inf nan ~\n"
                             "buffer 2 \"out\" u64 cells 2 : 18446744073709551615 @\n";

static const uint32_t THREE[] = {3, 1, 1};

TEST(writes_what_it_read) {
    struct trace trace = trace_of(SAMPLE);
    assert_string_equal(trace.device, "A GPU");
    assert_int_equal(trace_find_shared(&trace, 0, 1, 1, "tile")->cells[0].bits, 0xffffffff);
    assert_int_equal(trace_find_buffer(&trace, 0, 2)->cells[1].state, TRACE_ADDRESS);
    assert_null(trace_find_shared(&trace, 0, 0, 1, "tile"));
    assert_null(trace_find_shared(&trace, 0, 1, 2, "tile"));
    assert_null(trace_find_buffer(&trace, 1, 2));
    assert_string_equal(text_of_trace(&trace), sealed_trace(SAMPLE));
    trace_free(&trace);
}

TEST(every_value_survives_its_text) {
    uint64_t seed = 1;
    for (int i = 0; i < 20000; i++) {
        enum trace_type type = next_random(&seed) % TRACE_TYPE_COUNT;
        struct trace_cell cell = {.bits = next_random(&seed) >> (64 - 8 * trace_type_size(type))};
        struct trace_cell read;
        char text[TRACE_CELL_TEXT_SIZE];
        trace_cell_text(type, cell, text);
        assert_true(trace_parse_cell(type, text, &read));
        if (trace_type_is_float(type) && isnan(trace_float_value(type, cell.bits)))
            assert_true(isnan(trace_float_value(type, read.bits)));
        else
            assert_int_equal(read.bits, cell.bits);
    }
    assert_true(trace_float_value(TRACE_F16, 0xc100) == -2.5);
    assert_true(trace_float_value(TRACE_F16, 1) == 0x1p-24);
}

TEST(a_cut_anywhere_is_refused) {
    const char *whole = sealed_trace(SAMPLE);
    for (int length = strlen("warpstep-trace 1"); whole[length + 1]; length++)
        assert_contains(refusal_of(keep(format_text("%.*s", length, whole))), "cut off");
}

TEST(an_edit_is_refused_at_its_line) {
    char *text = keep(format_text("%s", sealed_trace(SAMPLE)));
    strstr(text, "7*4")[0] = '8';
    assert_contains(refusal_of(text), "t:9: this line was edited");

    text = keep(format_text("%s", sealed_trace(SAMPLE)));
    const char *end = strstr(text, "end ");
    memmove(strstr(text, "buffer"), end, strlen(end) + 1);
    assert_contains(refusal_of(text), "t:11: the trace was edited: lines were added or removed");
    assert_contains(refusal_of(keep(format_text("%smore", sealed_trace(SAMPLE)))), "after the end");
}

TEST(other_files_are_refused) {
    assert_contains(refusal_of("warpstep-trace 2\nanything\n"), "t:1: this trace has version 2");
    assert_contains(refusal_of("#include <stdio.h>\n"), "t:1: this is not a warpstep trace");
    const char *paths[][2] = {{"/dev/null", "the file is empty"},
                              {"/dev/zero", "not a warpstep trace"},
                              {"/", "Is a directory"},
                              {"/no/such/trace", "No such file"}};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        struct trace trace;
        struct trace_error error;
        assert_false(trace_load(paths[i][0], &trace, &error));
        assert_contains(error.message, paths[i][1]);
    }
}

TEST(records_that_make_no_sense_are_refused) {
    const char *cases[][2] = {
        {"barrier 1 line 1 shared 0 cells 1 : 1", "t:7: this record is unknown or out of place"},
        {"block 2 barriers 1", "a block past the grid"},
        {"block 1 barriers 1\nblock 0 barriers 1", "t:8: a number is missing or out of place"},
        {"block 0 barriers 1\nbarrier 2 line 1 shared 0 cells 1 : 1", "out of place"},
        {"block 0 barriers 1\nbarrier 1 line 1 shared 1 cells 1 : 1", "no such shared array"},
        {"buffer 0 \"b\" i8 cells 2 : -128 128", "cell 1 is missing or is no i8"},
        {"buffer 0 \"b\" u8 cells 2 : 1*3", "cell 0"},
        {"buffer 0 \"b\" u8 cells 2 : 1", "cell 1 is missing"},
        {"buffer 0 \"b\" u8 cells 1 : 1 2", "unexpected text"},
        {"buffer 0 \"b u8 cells 1 : 1", "a name in quotes"},
        {"buffer 0 \"b\" u8 cells 99999999999 : 0*99999999999", "too large"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *records = keep(format_text("simulator lanes 32\nsource 0000000000000000\n"
                                         "limits cells=99999999999\n"
                                         "shared 0 \"s\" i32 static \"a.cu\" line 1\n"
                                         "launch 1 \"k\" grid 2 1 1 threads 1 1 1\n%s\n",
                                         cases[i][0]));
        assert_contains(refusal_of(sealed_trace(records)), cases[i][1]);
    }
}

TEST(a_trace_saved_on_windows_is_read) {
    char *text = NULL;
    append_text(&text, "\xef\xbb\xbf");
    for (const char *at = sealed_trace(SAMPLE); *at; at++)
        append_text(&text, *at == '\n' ? "\r%c" : "%c", *at);
    assert_string_equal(refusal_of(text), "");
    arrfree(text);
}

TEST(a_trace_copied_from_a_terminal_is_read) {
    char *text = NULL;
    for (const char *at = sealed_trace(SAMPLE); *at; at++)
        append_text(&text, *at == '\n' ? "%60c" : "%c", *at);
    append_text(&text, "  \n");
    assert_string_equal(refusal_of(text), "");
    arrfree(text);
}

TEST(recording_stops_at_its_limits) {
    struct trace trace = trace_start(32, (struct trace_limits){1, 2, 4, 8});
    struct trace_array array = {"s", "some/folder/a.cu", 3, TRACE_I16, false};
    assert_int_equal(trace_add_launch(&trace, "k\"\x1b[0m", THREE, THREE), 0);
    assert_int_equal(trace_add_launch(&trace, "late", THREE, THREE), 1);
    for (int barrier = 0; barrier < 5; barrier++)
        if (trace_add_barrier(&trace, 0, 1))
            trace_fill_row(trace_add_shared(&trace, 0, 1, 7, array, 6), (int16_t[]){-1, 2, 3, 4});
    assert_false(trace_add_barrier(&trace, 0, 2));
    assert_false(trace_add_barrier(&trace, 1, 0));
    assert_null(trace_add_buffer(&trace, 1, 0, "out", TRACE_I32, 1));

    const char *text = text_of_trace(&trace);
    assert_contains(text, "\"k??[0m\"");
    assert_contains(text, "static \"a.cu\" line 3");
    assert_contains(text, "block 1 barriers 5");
    assert_contains(text, "barrier 2 line 7 shared 0 cells 6 : -1 2 3 4 #");
    assert_lacks(text, "barrier 3");
    assert_contains(text, "end launches 2");
    assert_string_equal(refusal_of(text), "");
    assert_false(trace_save(&trace, "/dev/full"));
    trace_free(&trace);
}

TEST(a_kernels_name_does_not_depend_on_its_files_path) {
    struct trace trace = trace_start(32, TRACE_DEFAULT_LIMITS);
    trace_add_launch(&trace, "each<(lambda at a (1)/b.cu:3:14), (lambda at b.cu:9:2)>", THREE,
                     THREE);
    assert_string_equal(trace.launches[0].kernel, "each<(lambda), (lambda)>");
    trace_free(&trace);
}

TEST(limits_are_parsed) {
    struct trace_limits limits = {1, 1, 1, 1};
    assert_true(trace_parse_limits("cells=70,blocks=9", &limits));
    assert_memory_equal(&limits, (&(struct trace_limits){1, 9, 70, 1}), sizeof limits);
    const char *malformed[] = {"",       "cells",    "cells=0", "cells=-1",
                               "rows=1", "cells=1,", "cells=1x"};
    for (size_t i = 0; i < COUNT_OF(malformed); i++)
        assert_false(trace_parse_limits(malformed[i], &limits));
}

static uint64_t hash_of(const char *source) {
    struct trace trace = trace_start(32, TRACE_DEFAULT_LIMITS);
    assert_true(trace_add_source(&trace, scratch_file("a.cu", source)));
    return trace.source_hash;
}

TEST(the_source_hash_ignores_how_a_file_was_saved) {
    assert_int_equal(hash_of("int a;\nint b;\n"), hash_of("\xef\xbb\xbfint a;\r\nint b;"));
    assert_int_not_equal(hash_of("int a;\n"), hash_of("int b;\n"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(writes_what_it_read),
        cmocka_unit_test(every_value_survives_its_text),
        cmocka_unit_test(a_cut_anywhere_is_refused),
        cmocka_unit_test(an_edit_is_refused_at_its_line),
        cmocka_unit_test(other_files_are_refused),
        cmocka_unit_test(records_that_make_no_sense_are_refused),
        cmocka_unit_test(a_trace_saved_on_windows_is_read),
        cmocka_unit_test(a_trace_copied_from_a_terminal_is_read),
        cmocka_unit_test(recording_stops_at_its_limits),
        cmocka_unit_test(a_kernels_name_does_not_depend_on_its_files_path),
        cmocka_unit_test(limits_are_parsed),
        cmocka_unit_test(the_source_hash_ignores_how_a_file_was_saved),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
