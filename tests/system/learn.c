// warpstep learn: the stepper follows the text, and the learner's place and work are kept.
#include "tests/support/test.h"

// The lesson and the progress file are as version 1.0.0 had them.
#define OLD_COURSE "tests/course/format-1"

static const char *work;

static int use_new_work_folder(void **state) {
    (void)state;
    work = scratch_folder();
    return setenv("WARPSTEP_WORK", work, 1) || unsetenv("WARPSTEP_LESSONS");
}

static int use_old_course(void **state) {
    return use_new_work_folder(state) || setenv("WARPSTEP_LESSONS", OLD_COURSE, 1);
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

    write_in(work, "running-max.cu", contents_of(OLD_COURSE "/11-block-sums/exercise/solution.cu"));
    assert_contains(screen("block-sums", "80x24", "xm"), "opens once yours has passed");
    const char *passed = screen("block-sums", "80x24", "x<enter>");
    assert_contains(passed, "running-max: PASSED");
    assert_contains(passed, "yours     model");
    assert_contains(screen("block-sums", "80x24", "xm"), "The model answer");
    assert_contains(WARPSTEP("learn").output, "read   [x] running-max");
}

TEST(old_progress_opens_whole) {
    write_in(work, "progress.json", contents_of("tests/course/progress-1.json"));
    const char *list = WARPSTEP("learn", "--list").output;
    assert_contains(list, "read   [x] add-index");
    assert_contains(list, "%");
    assert_contains(screen("block-sums", "80x24", "<down>"), " 3/");
}

TEST(at_80_by_24_text_and_stepper_take_turns) {
    const char *text = screen("block-sums", "80x24", "<enter>");
    assert_contains(text, "Predict:");
    assert_contains(text, "Tab show the stepper");
    assert_contains(screen("block-sums", "80x24", "<tab>"), "barrier 1 of 7");
    assert_contains(screen("block-sums", "80x24", "]"), "barrier 2 of 7");
    assert_contains(screen("block-sums", "80x24", "]<tab>"), "Predict:");
    assert_contains(screen("block-sums", "80x24", "<enter><tab>"), "barrier 1 of 7");
    assert_contains(screen("block-sums", "80x24", "7<tab><tab><enter>"), "Right: you said 7.");
}

TEST(a_track_orders_lessons_and_choices_are_marked) {
    const char *course = scratch_folder();
    write_in(course, "01-mine/program.cu", "int main() {}\n");
    write_in(course, "01-mine/lesson.md",
             "<!-- lesson format=2 -->\n# Mine\n\n1. this\n2. that\n\n<details>\n\n"
             "<!-- choice 2 -->\nBecause.\n\n</details>\n");
    const char *track =
        write_in(course, "tracks/week.track",
                 "format 1\r\ntitle One week\npart Monday\nlesson halo \nlesson mine\n");
    const char *list = WARPSTEP("learn", track, "--list").output;
    assert_true(starts_with(list, "One week\n Monday\n  08  The halo"));
    assert_contains(list, "01  Mine");
    const char *lesson = keep(format_text("%s/01-mine", course));
    assert_contains(screen(lesson, "80x24", "1<enter>"),
                    "Not quite: you chose 1. The answer is 2.");
    assert_contains(screen(lesson, "80x24", "<home>72<enter>"), "Right: you chose 2.");
    write_in(course, "tracks/week.track", "format 1\nlesson hallo\n");
    assert_contains(WARPSTEP("learn", track).errors, "week.track:2: there is no lesson 'hallo'");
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
        cmocka_unit_test_setup(a_value_is_hidden_until_it_is_predicted, use_old_course),
        cmocka_unit_test_setup(enter_alone_leads_through_a_lesson_to_its_exercise, use_old_course),
        cmocka_unit_test_setup(old_progress_opens_whole, use_new_work_folder),
        cmocka_unit_test_setup(at_80_by_24_text_and_stepper_take_turns, use_old_course),
        cmocka_unit_test_setup(a_track_orders_lessons_and_choices_are_marked, use_new_work_folder),
        cmocka_unit_test_setup(a_small_screen_or_none_still_shows_the_text, use_new_work_folder),
        cmocka_unit_test_setup(bad_input_is_named, use_new_work_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
