// warpstep check: any right answer passes, and a failure says where to look.
#include "tests/support/test.h"

#define SCAN "lessons/12-scan-any-size/exercise"

// The first line of each is "// verdict: PASSED" or "// verdict: FAILED [REASON]".
static void check_answers(const char *exercise) {
    char **names = list_folder(keep(format_text("tests/answers/%s", exercise)));
    assert_non_null(names);
    for (ptrdiff_t i = 0; i < arrlen(names); i++) {
        const char *path = keep(format_text("tests/answers/%s/%s", exercise, names[i]));
        const char *verdict = contents_of(path) + strlen("// verdict: ");
        Outcome outcome = WARPSTEP("check", exercise, path);
        print_message("%s\n", path);
        assert_contains(outcome.output, keep(format_text("%s: %.*s\n", exercise,
                                                         (int)strcspn(verdict, "\n"), verdict)));
        assert_status(outcome, *verdict == 'F');
        assert_lacks(outcome.output, "\033");
    }
    free_texts(names);
}

TEST(other_scans_get_their_verdicts) { check_answers("scan-any-size"); }
TEST(other_convolutions_get_their_verdicts) { check_answers("conv-halo"); }

TEST(weak_spots_and_ways_round_the_rules_are_closed) {
    static const char *const EXERCISES[] = {"add-index",     "cubes",         "first-largest",
                                            "smallest",      "kokkos-filter", "warp-sum",
                                            "tensor-product"};
    for (size_t i = 0; i < COUNT_OF(EXERCISES); i++) check_answers(EXERCISES[i]);
}

TEST(cases_set_floats_and_ranges_and_earn_parts) {
    const char *folder = scratch_folder();
    write_in(folder, "checks.txt",
             "format 2\nname scale\ncall void solve(const float *in, float *out, int n, float by)\n"
             "input in[n] 1 2\noutput out[n]\ncase n=20 by=0.25\ncase n=20 by=1e-9 worth 2\n"
             "case n=20 by=1e-9 in=-2..-1 worth 4\nlimit threads >= n worth 8\n");
    write_in(folder, "reference.cpp",
             "void solve(const float *in, float *out, int n, float by) { while (n--) out[n] = by * "
             "in[n]; }");
    static const char *const CASES[][3] = {
        {"by * in[n]", "FAILED [threads]\nIt earns 7 of 15 parts, with 3 of 3 cases right.",
         "at least 20"},
        {"by * fabsf(in[n])", "It earns 3 of 15", "in from -2 to -1, n = 20, by = 1e-09\n"},
        {"by < 0.1f ? 0 : in[n] / 4", "It earns 1 of 15", "0.0001 relative, plus 1."},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        const char *answer =
            scratch_file("a.cu", keep(format_text("__global__ void k(const float *in, float *out, "
                                                  "int n, float by) { while (n--) out[n] = %s; }\n"
                                                  "void solve(const float *a, float *b, int n, "
                                                  "float by) { k<<<1, 1>>>(a, b, n, by); }",
                                                  CASES[i][0])));
        Outcome outcome = WARPSTEP("check", folder, answer);
        assert_status(outcome, 1);
        assert_contains(outcome.output, CASES[i][1]);
        assert_contains(outcome.output, CASES[i][2]);
    }
}

TEST(a_change_in_a_header_of_the_reference_is_noticed) {
    const char *folder = scratch_folder(), *exercise = keep(format_text("%s/exercise", folder));
    const char *answer = keep(format_text("%s/solution.cu", exercise));
    assert_status(RUN("cp", "-R", "lessons/01-launch/exercise", folder), 0);
    write_in(exercise, "reference.cpp",
             keep(format_text("#include \"%s\"\nvoid solve(const int *in, int *out, int n) {\n"
                              "    for (int i = 0; i < n; i++) out[i] = in[i] + i + EXTRA;\n}\n",
                              write_in(folder, "extra.h", "#define EXTRA 0\n"))));
    assert_status(WARPSTEP("check", exercise, answer), 0);
    write_in(folder, "extra.h", "#define EXTRA 1\n");
    assert_status(WARPSTEP("check", exercise, answer), 1);
}

TEST(a_failure_gives_the_smallest_input_the_writer_and_a_command_that_works) {
    char *text = NULL;
    append_text(&text, "\xef\xbb\xbf");
    for (const char *at = contents_of(SCAN "/starter.cu"); *at; at++)
        append_text(&text, "%s%c", *at == '\n' ? "\r" : "", *at);
    Outcome outcome = WARPSTEP("check", "scan-any-size", scratch_file("it's \"my\" 답.cu", text));
    arrfree(text);
    assert_status(outcome, 1);
    assert_contains(outcome.output, "n = 129\nout[128] is ");
    assert_contains(
        outcome.output,
        "last written by thread 0 of block 1 in scan_blocks (launch 1) at it's \"my\" 답.cu:19.");
    const char *command = strstr(outcome.output, "  warpstep step ");
    assert_non_null(command);
    command =
        keep(format_text("\"$0\" step --keys '<esc>' %s", command + strlen("  warpstep step ")));
    Outcome stepper = RUN("sh", "-c", command, warpstep_path());
    assert_status(stepper, 0);
    assert_contains(stepper.output, "out[i] = tile[t];");
    assert_contains(stepper.output, "out[128]");
}

TEST(watching_checks_again_on_save) {
    const char *work = scratch_folder();
    const char *script =
        "export WARPSTEP_WORK=$1; log=$1/log; : >\"$log\"\n"
        "await() { until grep -q \"$1\" \"$log\"; do sleep 0.1; done; }\n"
        "{ await Watching; cp lessons/11-block-sums/exercise/solution.cu \"$1/running-max.cu\"\n"
        "  await PASSED; echo q; } | \"$0\" check running-max --watch >>\"$log\"";
    assert_status(RUN("sh", "-c", script, warpstep_path(), work), 0);
    const char *log = contents_of(keep(format_text("%s/log", work)));
    assert_contains(log, "The starter is now in");
    assert_int_equal(count_occurrences(log, "FAILED"), 1);
    assert_contains(contents_of(keep(format_text("%s/progress.json", work))), "\"passed\": 1");
}

TEST(bad_input_is_named) {
    assert_contains(WARPSTEP("check", "scan-any-sise").errors, "did you mean 'scan-any-size'");
    assert_contains(WARPSTEP("check", "conv-halo", "none.cu").errors, "none.cu: No such file");
    Outcome no_clang =
        RUN_IN((Surroundings){.setup = "export WARPSTEP_CLANG=none"}, warpstep_path(), "check",
               "scan-any-size", "tests/answers/scan-any-size/tree.cu");
    assert_status(no_clang, 2);
    assert_contains(no_clang.errors, "apt-get install clang-19");
    Outcome empty = WARPSTEP("check", "conv-halo", scratch_file("empty.cu", ""));
    assert_status(empty, 1);
    assert_contains(empty.output, "must define void solve(const int *in, const int *taps");
    Outcome broken =
        WARPSTEP("check", "conv-halo", scratch_file("broken.cu", "\nvoid solve() { x; }"));
    assert_status(broken, 1);
    assert_contains(broken.output, "broken.cu:2:16: error:");
}

TEST(hints_come_one_at_a_time) {
    const char *text = WARPSTEP("check", SCAN, "--hint", "1").output;
    assert_contains(text, "Hint 1 of 3");
    assert_lacks(text, "can call itself");
}

TEST(the_checker_keeps_its_own_code_out_of_a_verdict) {
    const char *empty =
        WARPSTEP("check", "scale-add", "lessons/02-indexing/exercise/starter.cu").output;
    assert_contains(empty, "the array is empty in this case");
    assert_lacks(empty, "cudaMalloc");
    assert_lacks(empty, "a kernel failed");
    const char *past =
        WARPSTEP("check", "three-bugs", "lessons/28-finding-a-bug/exercise/starter.cu").output;
    assert_contains(past, "past the end of in");
    assert_lacks(past, "exercise's main");
}

TEST(a_broken_budget_names_its_costliest_line) {
    assert_contains(
        WARPSTEP("check", "rank-values", "lessons/04-shared-memory/exercise/starter.cu").output,
        "The line with the most is starter.cu:10, with 512.");
}

TEST(the_model_answer_is_shown_only_after_a_pass) {
    const char *failed =
        WARPSTEP("check", "add-index", "lessons/01-launch/exercise/starter.cu", "--model").output;
    assert_lacks(failed, "in[i] + i");
    const char *passed =
        WARPSTEP("check", "add-index", "lessons/01-launch/exercise/solution.cu", "--model").output;
    assert_contains(passed, "What it costs at n = 1024");
    assert_contains(passed, "in[i] + i");
}

int main(void) {
    setenv("WARPSTEP_WORK", keep(format_text("%s/none", scratch_folder())), 1);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_checker_keeps_its_own_code_out_of_a_verdict),
        cmocka_unit_test(a_broken_budget_names_its_costliest_line),
        cmocka_unit_test(the_model_answer_is_shown_only_after_a_pass),
        cmocka_unit_test(other_scans_get_their_verdicts),
        cmocka_unit_test(other_convolutions_get_their_verdicts),
        cmocka_unit_test(weak_spots_and_ways_round_the_rules_are_closed),
        cmocka_unit_test(cases_set_floats_and_ranges_and_earn_parts),
        cmocka_unit_test(a_change_in_a_header_of_the_reference_is_noticed),
        cmocka_unit_test(a_failure_gives_the_smallest_input_the_writer_and_a_command_that_works),
        cmocka_unit_test(watching_checks_again_on_save),
        cmocka_unit_test(bad_input_is_named),
        cmocka_unit_test(hints_come_one_at_a_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
