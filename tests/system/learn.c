// warpstep learn: the stepper follows the text, and the learner's place and work are kept.
#include "tests/support/test.h"

static const char *work;

static int use_new_work_folder(void **state) {
    (void)state;
    work = scratch_folder();
    return setenv("WARPSTEP_WORK", work, 1);
}

static const char *screen(const char *lesson, const char *size, const char *keys) {
    Outcome outcome = WARPSTEP("learn", lesson, "--size", size, "--keys", keys);
    assert_status(outcome, 0);
    return outcome.output;
}

TEST(a_value_is_hidden_until_it_is_predicted) {
    const char *asked = screen("block-sums", "160x40", "<enter><enter>");
    assert_contains(asked, "Your prediction: _");
    assert_contains(asked, "barrier 1 of 7");
    assert_lacks(asked, "11 13");
    // The lesson opens where it was left.
    const char *answered = screen("11", "160x40", "8<enter>");
    assert_contains(answered, "Not quite: you said 8.");
    assert_contains(answered, "0 1 3 5 7 9 11 13");
    assert_contains(answered, "barrier 3 of 7");
    assert_contains(screen("11", "160x40", "<backspace>7<enter>]"), "Right: you said 7.");
    assert_contains(screen("11", "160x40", "]"), "barrier 4 of 7");
    assert_contains(WARPSTEP("learn", "--list").output, "10%");
}

TEST(enter_alone_leads_through_a_lesson_to_its_exercise) {
    char *keys = NULL;
    for (int i = 0; i < 29; i++) append_text(&keys, "<enter>");
    const char *text = screen("block-sums", "160x60", keys);
    arrfree(keys);
    assert_contains(text, "Exercise running-max");
    assert_contains(text, "FAILED [wrong-output]");
    assert_contains(screen("block-sums", "80x24", "xh"), "Hint 1 of 3");

    write_in(work, "running-max.cu", contents_of("lessons/11-block-sums/exercise/solution.cu"));
    assert_contains(screen("block-sums", "80x24", "x<enter>"), "running-max: PASSED");
    assert_contains(WARPSTEP("learn").output, "read   [x] running-max");
}

TEST(a_small_screen_or_none_still_shows_the_text) {
    assert_contains(screen("halo", "20x5", "<end>"), "--print");
    assert_contains(screen("halo", "40x10", "<pgdn>"), "The halo");
    Outcome piped = WARPSTEP("learn", "halo");
    assert_contains(piped.output, "out: 14 20 26 32 38 44 50 56 62 68 74 80 41 14 0");
    assert_lacks(piped.output, "<!--");
    assert_contains(piped.errors, "not a terminal");
}

TEST(bad_input_is_named) {
    assert_contains(WARPSTEP("learn", "blok-sums").errors, "did you mean 'block-sums'");
    const char *course = scratch_folder();
    write_in(course, "01-bad/lesson.md", "# No head\n");
    assert_contains(screen(course, "120x24", "<enter>"), "lesson.md:1: a lesson starts with");
    const char *progress = write_in(work, "progress.json", "{\"version\": 9}");
    assert_contains(screen("halo", "120x24", "<enter>"), "from a newer warpstep");
    assert_string_equal(contents_of(progress), "{\"version\": 9}");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(a_value_is_hidden_until_it_is_predicted, use_new_work_folder),
        cmocka_unit_test_setup(enter_alone_leads_through_a_lesson_to_its_exercise,
                               use_new_work_folder),
        cmocka_unit_test_setup(a_small_screen_or_none_still_shows_the_text, use_new_work_folder),
        cmocka_unit_test_setup(bad_input_is_named, use_new_work_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
