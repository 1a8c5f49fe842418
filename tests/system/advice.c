// Doing what `help:` says cures the program. Each program of tests/programs/parts/advice has many
// mistakes, and one line of each is marked:
//
//   // help: TEXT            exactly one finding names this line; it is an error, with TEXT in its
//   help
//   // warning help: TEXT    the same for a warning
//
// There may be no other finding. With -DCURED the program does as each help says; it must then get
// no finding under any schedule, and its own assertions must hold.
#include "sim/vm/machine.h"
#include "tests/support/test.h"

#include <jansson.h>

static const char *const PROGRAMS[] = {"tests/programs/parts/advice/in_launch.cu",
                                       "tests/programs/parts/advice/handovers.cu"};

static bool names_line(const json_t *finding, int line) {
    size_t index;
    json_t *location;
    json_array_foreach(json_object_get(finding, "locations"), index, location) {
        if (json_integer_value(json_object_get(location, "line")) == line) return true;
    }
    return false;
}

static void check_mark(const json_t *findings, int line, const char *severity, const char *help) {
    size_t index, count = 0;
    json_t *finding;
    json_array_foreach(findings, index, finding) {
        if (!names_line(finding, line)) continue;
        assert_contains(json_string_value(json_object_get(finding, "help")), help);
        assert_string_equal(json_string_value(json_object_get(finding, "severity")), severity);
        count++;
    }
    if (count != 1) fail_msg("line %d has %zu findings", line, count);
}

// Returns how many marks there are.
static size_t check_marks(const json_t *findings, const char *source) {
    static const char MARK[] = " help: ";
    size_t count = 0;
    for (int line = 1; *source; line++, source += strcspn(source, "\n") + 1) {
        const char *text = keep(strndup(source, strcspn(source, "\n"))), *mark = strstr(text, MARK);
        if (!mark) continue;
        check_mark(findings, line, strstr(text, "// warning") ? "warning" : "error",
                   mark + strlen(MARK));
        count++;
    }
    return count;
}

TEST(each_mistake_gets_one_finding_with_its_own_help) {
    for (size_t i = 0; i < COUNT_OF(PROGRAMS); i++) {
        const char *path = keep(format_text("%s/findings.json", scratch_folder()));
        Outcome outcome = WARPSTEP("run", "--json", path, PROGRAMS[i]);
        assert_status(outcome, 1);
        json_t *report = json_load_file(path, 0, NULL);
        const json_t *findings = json_object_get(report, "findings");
        if (check_marks(findings, contents_of(PROGRAMS[i])) != json_array_size(findings))
            fail_msg("some finding has no mark, or two:\n%s", outcome.errors);
        json_decref(report);
    }
}

TEST(the_help_cures_each) {
    for (size_t i = 0; i < COUNT_OF(PROGRAMS); i++)
        for (Schedule schedule = 0; schedule < SCHEDULE_COUNT; schedule++) {
            Outcome outcome = WARPSTEP("run", "-DCURED", "--no-hints", "--schedule",
                                       SCHEDULE_NAMES[schedule], PROGRAMS[i]);
            assert_status(outcome, 0);
            assert_string_equal(outcome.errors, "");
        }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_mistake_gets_one_finding_with_its_own_help),
        cmocka_unit_test(the_help_cures_each),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
