// What the course keeps and reports: progress, verdicts, grades, and the comparison of cells.
#include "lessons/course/data.h"
#include "lessons/course/grades.h"
#include "lessons/course/pool.h"
#include "lessons/course/progress.h"
#include "tests/support/test.h"

#include <math.h>
#include <sys/resource.h>
#include <unistd.h>

static const ProgressKey SLIDE = {"lessons", "01-launch", "slide"},
                         PASSED = {"exercises", "sum", "passed"};

static const char *use_new_work_folder(void) {
    const char *folder = scratch_folder();
    setenv("WARPSTEP_WORK", folder, 1);
    return folder;
}

static int64_t remembered(ProgressKey key) {
    char *error;
    json_t *progress = progress_read(&error);
    assert_null(error);
    int64_t value = progress_get(progress, key);
    json_decref(progress);
    return value;
}

TEST(a_full_disk_leaves_the_earlier_progress_whole) {
    const char *folder = use_new_work_folder();
    assert_null(progress_set(SLIDE, 3));
    struct rlimit before;
    getrlimit(RLIMIT_FSIZE, &before);
    (void)signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){10, before.rlim_max});
    char *error = progress_set(SLIDE, 4);
    setrlimit(RLIMIT_FSIZE, &before);
    assert_contains(keep(error), "progress is not kept");
    assert_int_equal(remembered(SLIDE), 3);
    char **names = list_folder(folder);
    assert_int_equal(arrlen(names), 1);
    free_texts(names);
}

static bool save_until_killed(void *context, size_t index, FILE *report) {
    (void)context, (void)report;
    ualarm(2000 + 700 * index, 0);
    for (int64_t slide = 1;; slide++) free(progress_set(SLIDE, slide));
    return true;
}

static void check_after_kill(void *context, size_t index, WorkResult *result) {
    (void)context, (void)index;
    assert_int_equal(result->signal, SIGALRM);
    assert_int_equal(remembered(PASSED), 1);
}

TEST(a_kill_while_saving_loses_nothing) {
    use_new_work_folder();
    assert_null(progress_set(PASSED, 1));
    assert_true(
        pool_run(&(Pool){.work = save_until_killed, .done = check_after_kill, .at_once = 2}, 8));
}

TEST(progress_that_cannot_be_read_is_not_overwritten) {
    static const char *const CASES[][2] = {
        {"{\"version\": 2}", "newer"}, {"{\"vers", "damaged"}, {"[]", "damaged"}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        const char *path = write_in(use_new_work_folder(), "progress.json", CASES[i][0]);
        assert_contains(keep(progress_set(SLIDE, 1)), CASES[i][1]);
        assert_string_equal(contents_of(path), CASES[i][0]);
    }
}

TEST(a_starter_never_replaces_the_learners_edits) {
    const char *folder = use_new_work_folder();
    Exercise exercise;
    assert_true(exercise_load(&exercise, "lessons/08-halo/exercise"));
    bool is_new;
    const char *path = work_file(&exercise, &is_new);
    assert_true(is_new);
    assert_contains(contents_of(path), "TODO");
    SavedFile saved = saved_file_now(path);
    assert_false(file_was_saved(&saved, path));
    write_in(folder, "conv-halo.cu", "mine");
    assert_false(file_was_saved(&saved, path));
    assert_true(file_was_saved(&saved, path));
    assert_string_equal(contents_of(work_file(&exercise, &is_new)), "mine");
    assert_false(is_new);
    exercise_free(&exercise);
}

TEST(only_a_float_that_is_shown_to_be_close_passes) {
    const Type type = {.kind = TYPE_FLOAT, .size = 4};
    const struct {
        float found, expected;
        bool is_right;
    } cases[] = {{1000.05F, 1000, true}, {1000.2F, 1000, false},    {1e-5F, 0, true},
                 {NAN, 1, false},        {NAN, NAN, false},         {INFINITY, 1, false},
                 {1, INFINITY, false},   {INFINITY, INFINITY, true}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Value found = value_load(&type, (const uint8_t *)&cases[i].found, NULL);
        Value expected = value_load(&type, (const uint8_t *)&cases[i].expected, NULL);
        assert_int_equal(cell_is_right(found, expected, 1e-4), cases[i].is_right);
        found.defined = false;
        assert_false(cell_is_right(found, expected, 1e-4));
    }
}

TEST(a_verdict_stays_text_and_survives_json) {
    Verdict verdict = {0}, again;
    verdict_fail(&verdict, "crash", "%s", "\033[2J 한글 \xff \xc2\x9b");
    assert_string_equal(verdict.summary, "\\x1b[2J 한글 \\xff \\xc2\\x9b");
    json_t *json = verdict_to_json(&verdict);
    const char *text = keep(json_dumps(json, 0));
    assert_true(verdict_from_json(&again, text));
    assert_string_equal(again.summary, verdict.summary);
    verdict_free(&again);
    assert_false(verdict_from_json(&again, keep(format_text("passed\n%s", text))));
    assert_false(verdict_from_json(&again, "{\"version\": 1, \"summary\": \"no reason\"}"));
    json_decref(json);
    verdict_free(&verdict);
}

TEST(every_student_gets_a_row_and_names_stay_text) {
    const char *class = scratch_folder(), *results = scratch_folder();
    static const char *const FILES[] = {".DS_Store", "=1+1.cu",   "a \"b\",\033c.cu", "ann.cu",
                                        "ann.hip",   "bo/sum.cu", "bo/test.cu",       "cy/a.cu",
                                        "cy/b.cu",   "di.pdf"};
    for (size_t i = 0; i < COUNT_OF(FILES); i++) write_in(class, FILES[i], "");
    assert_int_equal(symlink("ann.cu", keep(format_text("%s/ed.cu", class))), 0);
    Submission *submissions = NULL;
    submissions_add(&submissions, class, "sum");
    assert_int_equal(arrlen(submissions), 8);
    assert_contains(submissions[4].path, "bo/sum.cu");
    assert_contains(submissions[5].problem, "several source files");
    assert_contains(submissions[6].problem, ".cu or .hip");
    assert_contains(submissions[7].problem, "a link");
    for (ptrdiff_t i = 0; i < arrlen(submissions); i++)
        verdict_fail(&submissions[i].verdict, "race", "@x");
    assert_true(write_grades(results, "sum", submissions, 5));
    const char *csv = contents_of(keep(format_text("%s/grades.csv", results)));
    assert_contains(csv, "\n\"'=1+1\",sum,fail,0,race,,\"'@x\",1\n\"a \"\"b\"\",\\x1bc\",");
    assert_contains(csv, "\n\"ann (2)\",");
    for (ptrdiff_t i = 0; i < arrlen(submissions); i++) submission_free(&submissions[i]);
    arrfree(submissions);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_full_disk_leaves_the_earlier_progress_whole),
        cmocka_unit_test(a_kill_while_saving_loses_nothing),
        cmocka_unit_test(progress_that_cannot_be_read_is_not_overwritten),
        cmocka_unit_test(a_starter_never_replaces_the_learners_edits),
        cmocka_unit_test(only_a_float_that_is_shown_to_be_close_passes),
        cmocka_unit_test(a_verdict_stays_text_and_survives_json),
        cmocka_unit_test(every_student_gets_a_row_and_names_stay_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
