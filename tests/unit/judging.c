// The parts of judging and auditing that need no compiler: tolerances, outputs, mutants and drift.
#include "lessons/course/audit.h"
#include "lessons/course/judge.h"
#include "lessons/course/mutants.h"
#include "tests/support/test.h"

#include <math.h>

TEST(only_a_float_that_is_shown_to_be_close_passes) {
    const Type type = {.kind = TYPE_FLOAT, .size = 4};
    const Tolerance tolerance = {1e-4, 2e-5};
    const struct {
        float found, expected;
        bool is_right;
    } cases[] = {{1000.05F, 1000, true}, {1000.2F, 1000, false}, {1e-5F, 0, true},
                 {3e-5F, 0, false},      {NAN, 1, false},        {NAN, NAN, false},
                 {INFINITY, 1, false},   {1, INFINITY, false},   {INFINITY, INFINITY, true}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Value found = value_load(&type, (const uint8_t *)&cases[i].found, NULL);
        Value expected = value_load(&type, (const uint8_t *)&cases[i].expected, NULL);
        assert_int_equal(cell_is_right(found, expected, tolerance), cases[i].is_right);
        found.defined = false;
        assert_false(cell_is_right(found, expected, tolerance));
    }
}

// At any scale and in either format, a sum in another order passes and zeros do not.
TEST(the_tolerance_scales_with_the_output) {
    enum { ROWS = 200, TERMS = 500 };
    uint64_t random = 1;
    for (int power = -30; power <= 30; power += 3) {
        double *expected = NULL, *scratch = NULL, backwards[ROWS];
        for (int row = 0; row < ROWS; row++) {
            float terms[TERMS], up = 0, down = 0;
            for (int i = 0; i < TERMS; i++)
                up += terms[i] =
                    (float)(((double)(next_random(&random) % 2001) - 1000) / 7 * pow(10, power));
            for (int i = TERMS; i-- > 0;) down += terms[i];
            arrput(expected, up);
            arrput(scratch, up);
            backwards[row] = down;
        }
        Exercise exercise = {.format = 1 + (power & 1)};
        Tolerance tolerance = tolerance_of(&exercise, (Tolerance){1e-4, NAN}, scratch, 1);
        int zeros = 0;
        for (int row = 0; row < ROWS; row++) {
            assert_true(is_close(backwards[row], expected[row], tolerance));
            zeros += is_close(0, expected[row], tolerance);
        }
        assert_in_range(zeros, 0, 2);
        arrfree(expected);
        arrfree(scratch);
    }
}

TEST(a_lone_sum_that_cancels_is_judged_by_its_inputs) {
    double *expected = NULL;
    arrput(expected, 1e-7);
    assert_true(is_close(
        0, 1e-7, tolerance_of(&(Exercise){.format = 2}, (Tolerance){1e-4, NAN}, expected, 1)));
    assert_false(is_close(
        0, 1e-7, tolerance_of(&(Exercise){.format = 2}, (Tolerance){1e-4, 0}, expected, 1)));
    arrfree(expected);
}

static const char *mismatch_of(const char *output, const char *model) {
    Exercise exercise = {.format = 2, .tolerance = {1e-4, NAN}};
    arrput(exercise.ignored, "^took [0-9]+ ms$");
    Expectation expectation = {0};
    append_bytes(&expectation.bytes, model, strlen(model));
    Trial trial = {0};
    match_output(&trial, &exercise, &expectation, output, strlen(output));
    char *text = format_text("%s%s", trial.mismatch ? trial.mismatch : "",
                             trial.difference ? trial.difference : "");
    trial_free(&trial);
    arrfree(expectation.bytes);
    arrfree(exercise.ignored);
    return keep(text);
}

TEST(output_is_compared_by_words_and_numbers) {
    static const char *const CASES[][3] = {
        {"a[1]=2.50001,\n\ntook 3 ms\n", "\xef\xbb\xbftook 12 ms\r\na[1] = 2.5,\r\n", ""},
        {"0.334 -0.000 1e2", "0.333 0.000 100", ""},
        {"x\n100001", "x\n100000", "Line 2 of the output is wrong."},
        {"0.2", "0.1", "It is off by 0.1. The tolerance is 2e-05"},
        {"0 0 0", "1.5e-9 2.5e-9 1e-9", "Line 1"},
        {"nan", "1.5", "  expected  1.5\n  yours     nan\n"},
        {"1 2\n", "1 2\n3\n", "the output ends too soon"},
        {"1 2 3", "1 2", "expected  (nothing more)"},
        {"P5 \1\n", "P5 \1 ", "Byte 4 of the output is 10 and should be 32."},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        if (*CASES[i][2])
            assert_contains(mismatch_of(CASES[i][0], CASES[i][1]), CASES[i][2]);
        else
            assert_string_equal(mismatch_of(CASES[i][0], CASES[i][1]), "");
    }
}

TEST(each_kind_of_mistake_is_made) {
    Loader loader = {0};
    Mutant *mutants =
        mutants_of(&loader, "__global__ void k(int a[4], int *flag, int n) {\n"
                            "    __shared__ int tile[32], more[4];\n"
                            "    int i = threadIdx.x, v = i < n ? a[i] : 0; // __syncthreads();\n"
                            "    if (i >= n || !v) { return; }\n"
                            "    __syncthreads();\n"
                            "    if (v > 1 && (v >> 1 & 1)) *flag = v;\n"
                            "    else __threadfence();\n"
                            "}\n"
                            "void solve() { for (;;) k<<<dim3(2, 2), 32>>>(0, 0, 1); }\n");
    char *list = NULL;
    for (const Mutant *each = mutants; each < END_OF(mutants); each++)
        append_text(&list, "%u %s %s\n", each->line, each->name, each->change);
    assert_string_equal(list, "3 guard-1 with `true` for `i < n`\n"
                              "3 index-1 with 1 added to the index `i`\n"
                              "4 guard-2 with `false` for `i >= n`\n"
                              "5 barrier-1 without `__syncthreads()`\n"
                              "6 guard-3 with `true` for `v > 1`\n"
                              "6 zero-1 with `0` for `v`\n"
                              "7 fence-1 without `__threadfence()`\n"
                              "9 launch-1 without `k<<<dim3(2, 2), 32>>>(0, 0, 1)`\n"
                              "9 one-block-1 with `1` for `dim3(2, 2)`\n");
    assert_contains(mutants[6].text, "else (void)0 ;");
    assert_contains(mutants[8].text, "for (;;) k<<<1 , 32>>>");
    arrfree(list);
    arrfree(mutants);
    loader_free(&loader);
}

static const char *drift_of(const char *starter) {
    static const char SOLUTION[] =
        "const int N = 2;\nvoid f() {\n    a();\n    if (b) {\n        c();\n    }\n    d();\n}\n"
        "void g() { e(); }\nvoid h() {}\n";
    char *text = NULL;
    size_t size;
    FILE *problems = open_memstream(&text, &size);
    audit_starter(problems, &(SourceText){"starter", starter, false},
                  &(SourceText){"solution", SOLUTION, false});
    assert_int_equal(fclose(problems), 0);
    return keep(text);
}

TEST(a_starter_may_differ_only_under_a_todo) {
    static const char *const CASES[][2] = {
        {"const int N=2; // two\nvoid f() {\nx(); // TODO\nif (b) {\n// "
         "TODO\ny();\nz();\n}\nd();\n}\n"
         "// TODO\nvoid g() {\nw();\n}\nvoid h() {}",
         ""},
        {"void bugs() {}", ""},
        {"const int N = 3;\nvoid f() {\n// TODO\n}\n", "starter:1:"},
        {"void f() {\nif (b) {\n// TODO\n}\nx();\n}\n", "starter:5:"},
        {"// TODO\nvoid g() {}\nvoid h() { x(); }\n", "starter:3:"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        const char *problems = drift_of(CASES[i][0]);
        assert_contains(problems, CASES[i][1]);
        assert_int_equal(!*problems, !*CASES[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_a_float_that_is_shown_to_be_close_passes),
        cmocka_unit_test(the_tolerance_scales_with_the_output),
        cmocka_unit_test(a_lone_sum_that_cancels_is_judged_by_its_inputs),
        cmocka_unit_test(output_is_compared_by_words_and_numbers),
        cmocka_unit_test(each_kind_of_mistake_is_made),
        cmocka_unit_test(a_starter_may_differ_only_under_a_todo),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
