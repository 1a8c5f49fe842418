// Advice must cure. Each CASE in tests/cures is compiled twice: as it is, it must draw one finding
// or hint whose help holds the case's words; with that help followed (CURED), it must draw nothing
// and get its answer right. Advice about races is tested in advice.c.
#include "tests/support/test.h"

static Outcome run_case(const char *path, const char *warp_size, const char *name, bool is_cured) {
    return WARPSTEP("run", "--max-steps", "200000", "--warp-size", warp_size,
                    is_cured ? "-DCURED=1" : "-DCURED=0", path, "--", name);
}

static void try_cases(const char *file, const char *warp_size) {
    static const char START[] = "\nCASE(";
    const char *path = keep(format_text("tests/cures/%s", file)), *rest = contents_of(path);
    assert_contains(rest, START);
    while ((rest = strstr(rest, START))) {
        rest += strlen(START);
        const char *name = keep(strndup(rest, strcspn(rest, ",")));
        rest += strcspn(rest, "\"") + 1;
        const char *words = keep(strndup(rest, strcspn(rest, "\"")));

        const char *wrong = run_case(path, warp_size, name, false).errors;
        if (count_occurrences(wrong, "]: ") != 1) fail_msg("%s draws:\n%s", name, wrong);
        assert_contains(wrong, "\nhelp: ");
        assert_contains(strstr(wrong, "\nhelp: "), words);
        Outcome cured = run_case(path, warp_size, name, true);
        if (cured.status || strstr(cured.errors, "]: "))
            fail_msg("%s, cured, ends with %d:\n%s", name, cured.status, cured.errors);
    }
}

TEST(advice_about_memory_cures) { try_cases("memory.cu", "32"); }
TEST(advice_about_calls_cures) { try_cases("calls.cu", "32"); }
TEST(advice_about_threads_cures) { try_cases("threads.cu", "32"); }
TEST(advice_about_streams_cures) { try_cases("streams.cu", "32"); }
TEST(advice_about_modern_kernels_cures) { try_cases("device.cu", "32"); }
TEST(hints_cure) { try_cases("hints.cu", "32"); }

TEST(advice_about_vendors_cures) {
    try_cases("nvidia.cu", "32");
    try_cases("constants.cu", "32");
    try_cases("amd.hip", "64");
    try_cases("names.hip", "32");
}

TEST(a_failed_launch_is_listed_before_its_symptom) {
    const char *errors = run_case("tests/cures/calls.cu", "32", "symptom", false).errors;
    assert_true(starts_with(errors, "error[api-error]"));
    assert_contains(errors, "warning[uninitialized]");
    assert_contains(errors, "cure the failed launch first");
}

static Outcome run_hints(const char *option, const char *name) {
    return WARPSTEP("run", "--json", "/dev/stdout", option, "-DCURED=0", "tests/cures/hints.cu",
                    "--", name);
}

TEST(hints_are_few_and_apart_and_change_no_status) {
    Outcome shown = run_hints("--check-all", "many"), hidden = run_hints("--no-hints", "many");
    assert_status(shown, 0);
    assert_int_equal(count_occurrences(shown.errors, "hint["), 3);
    assert_int_equal(count_occurrences(shown.output, "\"severity\": \"hint\""), 3);
    assert_contains(shown.output, "\"findings\": []");
    assert_status(hidden, 0);
    assert_lacks(hidden.errors, "hint");
    assert_contains(hidden.output, "\"hints\": []");
}

TEST(common_idioms_get_no_hint) {
    Outcome outcome = run_hints("--check-all", "idioms");
    assert_status(outcome, 0);
    assert_lacks(outcome.errors, "]: ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(advice_about_memory_cures),
        cmocka_unit_test(advice_about_calls_cures),
        cmocka_unit_test(advice_about_threads_cures),
        cmocka_unit_test(advice_about_streams_cures),
        cmocka_unit_test(advice_about_modern_kernels_cures),
        cmocka_unit_test(hints_cure),
        cmocka_unit_test(advice_about_vendors_cures),
        cmocka_unit_test(a_failed_launch_is_listed_before_its_symptom),
        cmocka_unit_test(hints_are_few_and_apart_and_change_no_status),
        cmocka_unit_test(common_idioms_get_no_hint),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
