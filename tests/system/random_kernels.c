// A sample of the random kernels, against what a GPU printed for them.
#include "tests/support/random_kernels.h"
#include "sim/vm/machine.h"
#include "tests/support/test.h"

enum { SAMPLE = 40, OBJECTS_SAMPLE = 16 };

TEST(every_schedule_gives_what_the_gpu_gave) {
    char *program = random_program(0, SAMPLE);
    const char *source = scratch_file("random.cu", program);
    arrfree(program);
    const char *recorded = contents_of("tests/random/recorded.txt");
    for (int schedule = 0; schedule < SCHEDULE_COUNT; schedule++) {
        Outcome outcome = WARPSTEP("run", "--schedule", SCHEDULE_NAMES[schedule], source);
        assert_status(outcome, 0);
        assert_lacks(outcome.errors, "warning[");
        assert_int_equal(count_occurrences(outcome.output, "\n"), SAMPLE);
        assert_memory_equal(outcome.output, recorded, strlen(outcome.output));
    }
}

TEST(objects_in_two_files_give_what_the_gpu_gave) {
    char *program = random_objects_program(0, OBJECTS_SAMPLE);
    const char *folder = scratch_folder(), *source = write_in(folder, "objects.cu", program);
    arrfree(program);
    const char *other =
        write_in(folder, "other.cu", "#define OTHER_FILE\n#include \"objects.cu\"\n");
    Outcome outcome = WARPSTEP("run", "-w", source, other);
    assert_status(outcome, 0);
    assert_lacks(outcome.errors, "warning[");
    assert_int_equal(count_occurrences(outcome.output, "\n"), OBJECTS_SAMPLE);
    assert_contains(contents_of("tests/random/recorded.txt"), outcome.output);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_schedule_gives_what_the_gpu_gave),
        cmocka_unit_test(objects_in_two_files_give_what_the_gpu_gave)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
