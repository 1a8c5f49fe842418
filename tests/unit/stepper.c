// Random keys and clicks at random sizes must never crash the stepper or draw outside its area.
#include "tui/stepper.h"

#include "tests/support/test.h"

static Stepper *open_program(const char *const *source, Schedule schedule) {
    StepperOptions options = {
        .compile = {.sources = source, .source_count = 1},
        .record.machine = {
            .warp_size = 32, .schedule = schedule, .seed = 1, .max_steps = DEFAULT_MAX_STEPS}};
    char *error = NULL;
    Stepper *stepper = stepper_open(&options, &error);
    if (!stepper) fail_msg("%s", error);
    return stepper;
}

static void draw_in_a_frame(Stepper *stepper, int width, int height) {
    Canvas canvas = canvas_create(width + 2, height + 2, false);
    Area area = area_part(canvas_area(&canvas), 1, 1, width, height);
    stepper_draw(stepper, area);
    for (int i = 0; i < canvas.width * canvas.height; i++) {
        wchar_t character = canvas.glyphs[i].character;
        if (!area_contains(area, i % canvas.width, i / canvas.width))
            assert_int_equal(character, ' ');
        assert_true(character == 0 || wcwidth(character) > 0);
    }
    canvas_free(&canvas);
}

static void press_at_random(const char *source, Schedule schedule, uint64_t seed, int presses) {
    static const char KEYS[] =
        "sssSnnnnnnN]]][bBllLhHvVaAcCewwmxXjkp+-111123456789999tTuUf!yY.dD?\t\033";
    Stepper *stepper = open_program(&source, schedule);
    for (int press = 0; press < presses; press++) {
        int width = 30 + (int)(next_random(&seed) % 170),
            height = 10 + (int)(next_random(&seed) % 50);
        draw_in_a_frame(stepper, width, height);
        Input input = {KEYS[next_random(&seed) % (sizeof KEYS - 1)],
                       (int)(next_random(&seed) % width), (int)(next_random(&seed) % height)};
        if (next_random(&seed) % 3 == 0)
            input.key = INPUT_UP + (int)(next_random(&seed) % (INPUT_WHEEL_DOWN + 1 - INPUT_UP));
        if (press == presses / 2) input.key = 'o';
        assert_int_not_equal(stepper_input(stepper, input), INPUT_QUITS);
        stepper_idle(stepper);
    }
    stepper_close(stepper);
}

TEST(any_keys_are_safe) {
    // More programs can be tried by hand: STEPPER_PROGRAM=mine.cu build/tests/unit/stepper
    const char *own = getenv("STEPPER_PROGRAM");
    press_at_random(own ? own : "tests/screens/programs/gallery.cu", SCHEDULE_LOCKSTEP, 1, 200);
    press_at_random(own ? own : "tests/screens/programs/medley.cu", SCHEDULE_RANDOM, 2, 200);
    press_at_random(own ? own : "tests/screens/programs/homework.cu", SCHEDULE_WARP, 3, 200);
}

TEST(autoplay_repeats_the_last_step_until_the_end) {
    const char *source = "tests/screens/programs/prefix.cu";
    Stepper *stepper = open_program(&source, SCHEDULE_LOCKSTEP);
    assert_false(stepper_idle(stepper));
    stepper_input(stepper, (Input){.key = ']'});
    stepper_input(stepper, (Input){.key = 'p'});
    int patience = stepper_patience_ms(stepper);
    stepper_input(stepper, (Input){.key = '+'});
    assert_true(stepper_patience_ms(stepper) < patience);
    assert_true(stepper_idle(stepper));
    assert_int_equal(stepper_scene(stepper)->barriers_reached, 2);
    while (stepper_idle(stepper)) continue;
    assert_true(stepper_scene(stepper)->at_end);
    assert_string_equal(stepper_scene(stepper)->kernel->name, "carry");
    stepper_close(stepper);
}

TEST(a_saved_file_is_reloaded_at_the_same_place) {
    const char *folder = scratch_folder(), *text = contents_of("tests/screens/programs/prefix.cu");
    const char *source = write_in(folder, "prefix.cu", text);
    Stepper *stepper = open_program(&source, SCHEDULE_LOCKSTEP);
    assert_null(stepper_go_to(stepper, "block=1,barrier=3"));
    char *edited = keep(format_text("\n%s", text));
    strstr(edited, "0.5f")[0] = '2';
    write_in(folder, "prefix.cu", edited);
    assert_true(stepper_idle(stepper));
    const Scene *scene = stepper_scene(stepper);
    assert_int_equal(scene->position.block, 1);
    assert_int_equal(scene->barriers_reached, 3);
    assert_string_equal(value_label(scene_cell(scene, scene->shared, 1)).text, "32.5");
    stepper_close(stepper);
}

static void assert_drawn(const char *text, int width, bool ascii_only, const char *expected) {
    Canvas canvas = canvas_create(width, 1, ascii_only);
    area_put_cut(canvas_area(&canvas), 0, 0, STYLE_PLAIN, text, width);
    char *drawn = canvas_text(&canvas);
    assert_string_equal(drawn, expected);
    arrfree(drawn);
    canvas_free(&canvas);
}

TEST(text_stays_text) {
    assert_drawn("a\033[2Jb\xc2\x9b\xff", 10, false, "a␛[2Jb��\n");
    assert_drawn("a\033[2J▶값", 10, true, "a^[2J>??\n");
    assert_drawn("ab\tc", 10, false, "ab  c\n");
    assert_drawn("값값값", 4, false, "값…\n");
}

int main(void) {
    canvas_set_locale();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_keys_are_safe),
        cmocka_unit_test(autoplay_repeats_the_last_step_until_the_end),
        cmocka_unit_test(a_saved_file_is_reloaded_at_the_same_place),
        cmocka_unit_test(text_stays_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
