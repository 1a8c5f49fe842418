// What the course keeps and reports: progress and verdicts.
#include "lessons/course/pool.h"
#include "lessons/course/progress.h"
#include "lessons/course/verdict.h"
#include "tests/support/test.h"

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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_full_disk_leaves_the_earlier_progress_whole),
        cmocka_unit_test(a_kill_while_saving_loses_nothing),
        cmocka_unit_test(progress_that_cannot_be_read_is_not_overwritten),
        cmocka_unit_test(a_starter_never_replaces_the_learners_edits),
        cmocka_unit_test(a_verdict_stays_text_and_survives_json),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
