// `make run-gpu` compares a GPU with the committed traces, so they must be what the simulator says.
#include "tests/support/test.h"

#include <unistd.h>

TEST(committed_traces_equal_a_fresh_run) {
    const char *fresh = scratch_folder();
    assert_status(RUN("bash", "gpu/scripts/lesson-traces.sh", warpstep_path(), fresh), 0);
    char **lessons = list_folder(fresh);
    size_t count = arrlenu(lessons), stale = 0;
    for (size_t i = 0; i < count; i++) {
        const char *committed = keep(format_text("lessons/%s/program.trace", lessons[i]));
        const char *made = keep(format_text("%s/%s/program.trace", fresh, lessons[i]));
        if (access(committed, R_OK) == 0 && !strcmp(contents_of(committed), contents_of(made)))
            continue;
        print_error("%s is out of date: run `make lesson-traces LESSON=%s`\n", committed,
                    lessons[i]);
        stale++;
    }
    free_texts(lessons);
    assert_int_not_equal(count, 0);
    assert_int_equal(stale, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(committed_traces_equal_a_fresh_run)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
