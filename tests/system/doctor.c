// `doctor` tries the sandbox as `grade` does, and both name the cure when it fails.
#include "tests/support/test.h"

#include <sys/stat.h>
#include <unistd.h>

#define EXERCISE "lessons/12-scan-any-size/exercise"

// A bubblewrap that only runs this script. Under root it is started as nobody.
static Surroundings with_bubblewrap(const char *script) {
    const char *folder = scratch_folder();
    chmod(write_in(folder, "bwrap", keep(format_text("#!/bin/sh\n%s\n", script))), 0755);
    chmod(folder, 0755);
    return (Surroundings){.setup = keep(format_text("PATH='%s':$PATH", folder))};
}

static Surroundings failing_with(const char *message) {
    return with_bubblewrap(keep(format_text("echo \"bwrap: %s\" >&2; exit 1", message)));
}

static Outcome try_sandbox(Surroundings surroundings) {
    return RUN_IN(surroundings, warpstep_path(), "doctor", "--sandbox");
}

static Outcome grade(Surroundings surroundings) {
    const char *class = scratch_folder();
    write_in(class, "a.cu", "int a;\n");
    return RUN_IN(surroundings, warpstep_path(), "grade", EXERCISE, class, "-o", scratch_folder());
}

TEST(a_working_sandbox_starts) {
    Outcome outcome = try_sandbox((Surroundings){0});
    assert_status(outcome, 0);
    assert_contains(outcome.output, "ok       the sandbox");
}

static const char *between_marks(const char *text) {
    assert_contains(text, ">>>");
    const char *start = strstr(text, "<<<");
    return keep(strndup(start, strstr(start, ">>>") - start));
}

TEST(the_user_and_the_arguments_are_those_of_grade) {
    // Temporary folders differ, and so does what the warpstep inside is asked to do.
    Surroundings telling = with_bubblewrap(
        "echo \"<<<$(id -u) $*\" |\n"
        "sed -E 's,[^ ]*/warpstep-[^ ]*,FOLDER,g; s,(/warpstep/warpstep) .*,\\1>>>,'; exit 1");
    const char *tried = between_marks(try_sandbox(telling).output);
    assert_contains(tried, keep(format_text("<<<%u --unshare-all", geteuid() ? geteuid() : 65534)));
    assert_string_equal(tried, between_marks(grade(telling).errors));
}

TEST(each_known_failure_gets_its_cure) {
    static const char *const CASES[][2] = {
        {"Unknown option --disable-userns", "0.8 or later"},
        {"setting up uid map: Permission denied", "/bwrap\" flags=(unconfined) { userns, }"},
        {"loopback: Failed RTM_NEWADDR: Operation not permitted", "sudo apparmor_parser -r"},
        {"Creating new namespace failed: Operation not permitted", "user.max_user_namespaces"},
        {"Can't mount proc on /newroot/proc: Operation not permitted", "Most containers"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Outcome outcome = try_sandbox(failing_with(CASES[i][0]));
        assert_status(outcome, 1);
        assert_contains(outcome.output, CASES[i][0]);
        assert_contains(outcome.output, CASES[i][1]);
    }
    assert_contains(grade(failing_with(CASES[1][0])).errors, CASES[1][1]);
}

// The installer is a stand-in. The real one takes minutes to build, and needs the network.
TEST(a_gradescope_bundle_grades_where_bubblewrap_is_too_old) {
    const char *root = scratch_folder(), *bundle = keep(format_text("%s/my bundle.zip", root));
    const char *source = keep(format_text("%s/source", root));
    Surroundings teacher = {
        .setup = keep(format_text("export INSTALLER='%s'", scratch_file("installer", "ours")))};
    const char *script = "lessons/teaching/gradescope/bundle.sh";
    assert_status(RUN_IN(teacher, "sh", script, EXERCISE, bundle, "ten"), 2);
    assert_status(RUN_IN(teacher, "sh", script, EXERCISE, bundle, "10"), 0);
    assert_status(RUN("/usr/bin/python3", "-m", "zipfile", "-e", bundle, source), 0);
    assert_string_equal(contents_of(keep(format_text("%s/warpstep-linux-64.tar.gz", source))),
                        "ours");
    assert_lacks(RUN("find", source).output, "solution");

    write_in(root, "submission/answer.cu", contents_of(EXERCISE "/solution.cu"));
    Surroundings image = failing_with("Unknown option --disable-userns");
    image.setup = keep(format_text("%s; export AUTOGRADER='%s' WARPSTEP='%s'", image.setup, root,
                                   warpstep_path()));
    assert_status(RUN_IN(image, "sh", keep(format_text("%s/run_autograder", source))), 0);
    assert_contains(contents_of(keep(format_text("%s/results/results.json", root))),
                    "\"score\": 10");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_working_sandbox_starts),
        cmocka_unit_test(the_user_and_the_arguments_are_those_of_grade),
        cmocka_unit_test(each_known_failure_gets_its_cure),
        cmocka_unit_test(a_gradescope_bundle_grades_where_bubblewrap_is_too_old),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
