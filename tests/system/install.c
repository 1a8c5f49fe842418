// An installed tree works on its own, wherever it is moved, and can be removed.
#include "tests/support/test.h"

static Outcome install_script(const char *action, const char *stage) {
    const char *warpstep = warpstep_path();
    return RUN("env", keep(format_text("DESTDIR=%s", stage)), "PREFIX=/opt/my tools", "sh",
               "packaging/install.sh", action,
               keep(strndup(warpstep, path_name(warpstep) - warpstep)));
}

static const char *installed(void) {
    const char *stage = scratch_folder();
    assert_status(install_script("install", stage), 0);
    return stage;
}

TEST(works_from_another_place_through_a_link) {
    Surroundings there = {.folder = installed(),
                          .setup = "mv 'opt/my tools' moved && ln -s moved/bin/warpstep link"};
    Outcome outcome = RUN_IN(there, "./link", "doctor");
    assert_status(outcome, 0);
    assert_contains(outcome.output, "/moved/lib/warpstep/sim/include");
    assert_contains(outcome.output, "/moved/lib/warpstep/lessons");
    assert_contains(outcome.output, "ok       the sandbox");
    there.setup = NULL;
    assert_status(
        RUN_IN(there, "./link", "replay", "moved/lib/warpstep/lessons/11-block-sums/program.cu"),
        0);
    assert_status(RUN_IN(there, "./link", "with", "nvcc", "-run",
                         "moved/lib/warpstep/lessons/11-block-sums/program.cu"),
                  0);
    // A conda package would lose an empty folder.
    assert_string_equal(RUN_IN(there, "find", "moved/lib", "-type", "d", "-empty").output, "");
    // The toolkit's links are relative, and lead somewhere.
    assert_string_equal(RUN("find", there.folder, "-lname", "/*", "-o", "-xtype", "l").output, "");
}

TEST(has_a_manual_page_and_completion) {
    Surroundings there = {.folder = keep(format_text("%s/opt/my tools", installed()))};
    const char *manual = RUN_IN(there, "cat", "share/man/man1/warpstep.1").output;
    static const char *const COMMANDS[] = {"doctor", "with", "toolkit", "replay", "site"};
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++)
        assert_contains(manual, keep(format_text(".SS %s\n", COMMANDS[i])));
    assert_contains(manual, ".TP\n.B \\-\\-warp\\-size 32|64\n");

    const char *script = ". share/bash-completion/completions/warpstep\n"
                         "try() {\n"
                         "    COMP_WORDS=(bin/warpstep \"$@\") COMP_CWORD=$#\n"
                         "    _warpstep bin/warpstep \"${COMP_WORDS[-1]}\" \"${COMP_WORDS[-2]}\"\n"
                         "    echo \"${COMPREPLY[*]}\"\n"
                         "}\n"
                         "try doc; try run --sch; try run --schedule t; try run --costs ''";
    assert_string_equal(RUN_IN(there, "bash", "-c", script).output,
                        "doctor\n--schedule\nthread\n\n");
}

TEST(uninstall_removes_only_our_files) {
    const char *stage = installed(), *other = write_in(stage, "opt/my tools/bin/other", "");
    assert_status(install_script("uninstall", stage), 0);
    assert_string_equal(RUN("find", stage, "!", "-type", "d").output,
                        keep(format_text("%s\n", other)));
}

TEST(everything_that_is_built_for_the_program_is_installed) {
    const char *warpstep = warpstep_path();
    const char *built =
        keep(format_text("%.*slib/warpstep", (int)(path_name(warpstep) - warpstep), warpstep));
    const char *copied = keep(format_text("%s/opt/my tools/lib/warpstep", installed()));
    assert_string_equal(RUN("ls", copied).output, RUN("ls", built).output);
}

TEST(the_conda_installer_leaves_a_folder_in_use_alone) {
    const char *folder = scratch_folder(), *mine = write_in(folder, "conda-meta/history", "mine");
    Outcome refused = RUN("sh", "packaging/conda/install.sh", folder);
    assert_status(refused, 2);
    assert_contains(refused.errors, "is in use");
    assert_string_equal(contents_of(mine), "mine");
    refused = RUN("sh", "packaging/conda/install.sh", keep(format_text("%s/my tools", folder)));
    assert_contains(refused.errors, "without spaces");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(works_from_another_place_through_a_link),
        cmocka_unit_test(has_a_manual_page_and_completion),
        cmocka_unit_test(everything_that_is_built_for_the_program_is_installed),
        cmocka_unit_test(the_conda_installer_leaves_a_folder_in_use_alone),
        cmocka_unit_test(uninstall_removes_only_our_files),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
