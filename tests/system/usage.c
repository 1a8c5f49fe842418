// The command line: help, mistakes in it, and exit statuses.
#include "tests/support/test.h"

#include <stdio.h>

static const char STATUS_PROGRAM[] =
    "__global__ void k(int *p, int i) { p[i] = 1; }\n"
    "int main(int count, char **words) {\n"
    "    int *p;\n"
    "    cudaMalloc(&p, 4);\n"
    "    k<<<1, 1>>>(p, count > 2 && !strcmp(words[2], \"overrun\"));\n"
    "    cudaDeviceSynchronize();\n"
    "    for (int i = 1; i < count; i++) printf(\"[%s]\", words[i]);\n"
    "    fflush(stdout);\n"
    "    if (count > 2 && !strcmp(words[2], \"abort\")) abort();\n"
    "    while (count > 2 && !strcmp(words[2], \"spin\")) rand();\n"
    "    return atoi(words[1]);\n"
    "}\n";
static const char *program;

static void assert_refused(Outcome outcome, const char *message) {
    assert_status(outcome, 2);
    assert_contains(outcome.errors, message);
    assert_string_equal(outcome.output, "");
}

TEST(every_command_has_help_with_an_example) {
    Outcome overview = WARPSTEP("--help");
    assert_status(overview, 0);
    size_t commands = 0;
    char name[32];
    for (const char *line = strstr(overview.output, "Commands:");
         line && (line = strchr(line + 1, '\n')) && line[1] == ' '; commands++) {
        assert_int_equal(sscanf(line, "%31s", name), 1);
        Outcome help = WARPSTEP(name, "--help");
        assert_status(help, 0);
        assert_contains(help.output, keep(format_text("Usage: warpstep %s", name)));
        assert_contains(help.output, keep(format_text("Example:\n  warpstep %s", name)));
        assert_string_equal(WARPSTEP("help", name).output, help.output);
        for (const char *row = help.output; *row; row += strcspn(row, "\n") + 1)
            if (strcspn(row, "\n") > 80) fail_msg("too wide: %.100s", row);
    }
    assert_true(commands >= 2);
    assert_contains(WARPSTEP("--version").output, "warpstep 1.");
    assert_refused(RUN(warpstep_path()), "Commands:");
}

TEST(suggests_what_was_meant) {
    assert_refused(WARPSTEP("rnu", "a.cu"), "did you mean `warpstep run`?");
    assert_refused(WARPSTEP("DOCTER"), "did you mean `warpstep doctor`?");
    assert_refused(WARPSTEP("scan.cu"), "did you mean `warpstep run scan.cu`?");
    assert_contains(WARPSTEP("learn", "hlao").errors, "08-halo");
    assert_refused(WARPSTEP("xylophone"), "`warpstep --help` lists them");
    assert_refused(WARPSTEP("run", "a.cu", "--shedule=warp"), "did you mean --schedule?");
    assert_refused(WARPSTEP("run", "a.cu", "-Z2"), "run has no option -Z2");
}

TEST(checks_values) {
    assert_refused(WARPSTEP("run"), "usage: warpstep run FILE...");
    assert_refused(WARPSTEP("doctor", "now"), "too many");
    assert_refused(WARPSTEP("run", "a.cu", "--warp-size", "16"), "takes 32|64, not '16'");
    assert_refused(WARPSTEP("run", "a.cu", "--json"), "--json needs a value");
    assert_refused(WARPSTEP("run", "a.cu", "-D"), "needs a value");
    assert_refused(WARPSTEP("run", "a.cu", "--costs=1"), "--costs takes no value");
    static const char *const NUMBERS[] = {"0", "-1", "1e6", "1,000", "99999999999999999999"};
    for (size_t i = 0; i < COUNT_OF(NUMBERS); i++)
        assert_refused(WARPSTEP("run", "a.cu", "--max-steps", NUMBERS[i]), "a whole number");
}

TEST(never_writes_a_report_over_a_source) {
    assert_refused(WARPSTEP("run", "--json", program, program), "would overwrite");
    assert_refused(WARPSTEP("run", "--trace", program, program), "would overwrite");
    assert_string_equal(contents_of(program), STATUS_PROGRAM);
}

TEST(passes_arguments_and_keeps_standard_output_for_the_program) {
    Outcome outcome = WARPSTEP("run", program, "--", "0", "--help", "a b", "");
    assert_status(outcome, 0);
    assert_string_equal(outcome.output, "[0][--help][a b][]");
    assert_string_equal(outcome.errors, "");
}

TEST(exit_status_is_the_programs_and_then_the_findings) {
    assert_status(WARPSTEP("run", program, "--", "7"), 7);
    assert_status(WARPSTEP("run", program, "--", "7", "overrun"), 7);
    assert_status(WARPSTEP("run", program, "--", "0", "overrun"), 1);
    assert_status(WARPSTEP("run", program, "--no-checks", "--", "0", "overrun"), 0);
    Outcome crash = WARPSTEP("run", program, "--", "0", "abort");
    assert_status(crash, 128 + 6);
    assert_contains(crash.errors, "status.cu:9: Aborted (signal 6)");
    Outcome endless = WARPSTEP("run", program, "--max-seconds", "1", "--", "0", "spin");
    assert_status(endless, 124);
    assert_contains(endless.errors, "ran out of time");
}

TEST(says_when_a_report_cannot_be_written) {
    Outcome outcome = WARPSTEP("run", program, "--json", "/dev/full", "--", "0");
    assert_status(outcome, 2);
    assert_contains(outcome.errors, "cannot write /dev/full: No space left on device");
}

TEST(doctor_says_what_is_missing) {
    Outcome well = WARPSTEP("doctor");
    assert_status(well, 0);
    assert_contains(well.output, "compiles and runs");
    Outcome ill = RUN("env", "PATH=/nonexistent", warpstep_path(), "doctor");
    assert_status(ill, 1);
    assert_contains(ill.output, "missing  clang-19            sudo apt-get install clang-19");
}

int main(void) {
    program = scratch_file("status.cu", STATUS_PROGRAM);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_command_has_help_with_an_example),
        cmocka_unit_test(suggests_what_was_meant),
        cmocka_unit_test(checks_values),
        cmocka_unit_test(never_writes_a_report_over_a_source),
        cmocka_unit_test(passes_arguments_and_keeps_standard_output_for_the_program),
        cmocka_unit_test(exit_status_is_the_programs_and_then_the_findings),
        cmocka_unit_test(says_when_a_report_cannot_be_written),
        cmocka_unit_test(doctor_says_what_is_missing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
