// What version 1 of each format wrote still opens, and what is written today has all its keys.
// tests/system/learn.c opens old progress, and tests/system/audit.c an old lesson.
#include "lessons/course/verdict.h"
#include "tests/support/test.h"

#define OLD "tests/course/version-1"
#define OLD_EXERCISE "tests/course/format-1/11-block-sums/exercise"

static const char *path_in(const char *folder, const char *name) {
    return keep(format_text("%s/%s", folder, name));
}

static void assert_has_shape(json_t *today, json_t *old, const char *where) {
    if (!today || (json_typeof(today) != json_typeof(old) && !json_is_null(old)))
        fail_msg("%s is missing, or of another type", where);
    const char *key;
    json_t *value;
    json_object_foreach(old, key, value) assert_has_shape(json_object_get(today, key), value, key);
    if (json_array_size(old))
        assert_has_shape(json_array_get(today, 0), json_array_get(old, 0), where);
}

static void assert_keys_kept(const char *path, const char *old_path) {
    json_t *today = json_load_file(path, 0, NULL), *old = json_load_file(old_path, 0, NULL);
    assert_non_null(old);
    assert_has_shape(today, old, path);
    json_decref(today);
    json_decref(old);
}

TEST(a_trace_and_findings) {
    const char *folder = scratch_folder();
    const char *trace = path_in(folder, "trace"), *findings = path_in(folder, "findings");
    assert_status(RUN_IN((Surroundings){.folder = OLD}, warpstep_path(), "run", "race.cu",
                         "--costs", "--trace", trace, "--json", findings),
                  1);
    assert_status(WARPSTEP("diff", path_in(OLD, "race.trace"), trace), 0);
    assert_keys_kept(findings, OLD "/findings.json");
}

TEST(checks_and_a_verdict) {
    const char *path = path_in(scratch_folder(), "verdict");
    assert_status(
        WARPSTEP("check", OLD_EXERCISE, path_in(OLD_EXERCISE, "starter.cu"), "--json", path), 1);
    assert_keys_kept(path, OLD "/verdict.json");
    Verdict old, today;
    assert_true(verdict_from_json(&old, contents_of(OLD "/verdict.json")));
    assert_true(verdict_from_json(&today, contents_of(path)));
    assert_string_equal(today.summary, old.summary);
    verdict_free(&old);
    verdict_free(&today);
}

TEST(grades_keep_their_seed_and_their_columns) {
    const char *class = scratch_folder(), *grades = path_in(class, "grades");
    assert_status(RUN("cp", "-R", path_in(OLD, "grades"), grades), 0);
    write_in(class, "right.cu", contents_of(OLD_EXERCISE "/solution.cu"));
    assert_status(WARPSTEP("grade", OLD_EXERCISE, class, "-o", grades, "--points", "5"), 0);
    assert_string_equal(contents_of(path_in(grades, "seed")), contents_of(OLD "/grades/seed"));
    const char *old = contents_of(OLD "/grades/grades.csv"),
               *today = contents_of(path_in(grades, "grades.csv"));
    assert_string_equal(contents_of(path_in(grades, "earlier-1/grades.csv")), old);
    assert_int_equal(count_occurrences(today, "\n"), 2);
    for (int line = 0; line < 2; line++) {
        size_t length = strcspn(old, "\n");
        assert_memory_equal(today, old, length);
        assert_int_equal(today[length], ',');
        old += length + 1;
        today += strcspn(today, "\n") + 1;
    }
    assert_keys_kept(path_in(grades, "results.json"), OLD "/grades/results.json");
    assert_keys_kept(path_in(grades, "feedback/right.json"), OLD "/grades/feedback/right.json");
}

int main(void) {
    setenv("WARPSTEP_WORK", path_in(scratch_folder(), "none"), 1);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_trace_and_findings),
        cmocka_unit_test(checks_and_a_verdict),
        cmocka_unit_test(grades_keep_their_seed_and_their_columns),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
