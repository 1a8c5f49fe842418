// Source files as people really name, save and change them.
#include "tests/support/test.h"

#include <sys/stat.h>

#define KERNEL "__global__ void k() { printf(\"%d\\n\", VALUE); }\n"
#define MAIN "int main() { k<<<1, 1>>>(); cudaDeviceSynchronize(); }\n"
#define PROGRAM "#define VALUE 7\n" KERNEL MAIN

static void assert_one_line(Outcome outcome, int status, const char *message) {
    assert_status(outcome, status);
    assert_contains(outcome.errors, message);
    assert_int_equal(count_occurrences(outcome.errors, "\n"), 1);
}

static void assert_prints(Outcome outcome, const char *output) {
    assert_status(outcome, 0);
    assert_string_equal(outcome.errors, "");
    assert_string_equal(outcome.output, output);
}

static void assert_empty(const char *folder) { assert_prints(RUN("ls", "-A", folder), ""); }

TEST(a_file_that_is_no_program_gets_one_line) {
    assert_one_line(WARPSTEP("run", "absent.cu"), 2, "absent.cu: error: no such file");
    assert_one_line(WARPSTEP("run", scratch_folder()), 2, "this is a folder");
    assert_one_line(WARPSTEP("run", "/dev/zero"), 2, "not an ordinary file");
    assert_one_line(WARPSTEP("run", "/bin/sh"), 2, "binary file");
    assert_one_line(WARPSTEP("run", scratch_file("a.cu", "")), 2, "the file is empty");
    assert_one_line(WARPSTEP("run", scratch_file("a.cu", "\xff\xfei")), 2, "UTF-16");
    assert_one_line(WARPSTEP("run", scratch_file("a.cu.txt", PROGRAM)), 2, "must end in .cu");
    const char *path = scratch_file("a.cu", PROGRAM);
    assert_one_line(WARPSTEP("run", path, path), 2, "named twice");
    assert_one_line(WARPSTEP("run", path, scratch_file("b.cu", "int main() {}")), 2,
                    "main is defined twice");
    assert_one_line(WARPSTEP("run", scratch_file("a.c", PROGRAM)), 2, "kernels go in a .cu file");
    assert_one_line(WARPSTEP("run", scratch_file("a.cu", "__global__ void k() {}\n")), 2,
                    "no main function");
    assert_one_line(WARPSTEP("run", scratch_file("a.cu", "int main() {}\n")), 0,
                    "launched no kernel");
}

TEST(missing_clang_gets_the_command_that_installs_it) {
    assert_one_line(RUN("env", "PATH=/none", warpstep_path(), "run", scratch_file("a.cu", PROGRAM)),
                    2, "sudo apt-get install clang-19");
}

TEST(a_compiler_that_dies_is_reported) {
    const char *clang = scratch_file("clang", "#!/bin/sh\nkill -KILL $$\n");
    chmod(clang, 0755);
    assert_one_line(RUN("env", keep(format_text("WARPSTEP_CLANG=%s", clang)), warpstep_path(),
                        "run", scratch_file("a.cu", PROGRAM)),
                    2, "was stopped: Killed");
}

TEST(windows_line_ends_and_other_scripts_change_nothing) {
    const char *path = scratch_file("a.cu", "\xef\xbb\xbf// 공유 메모리, 共享内存\r\n"
                                            "// caf\xe9 in Latin-1\r\n"
                                            "__global__ void k(int *p) {\r\n"
                                            "\t/* 넘침 */ p[1] = 0;\r\n"
                                            "}\r\n"
                                            "int main() {\r\n"
                                            "\tint *p;\r\n"
                                            "\tcudaMalloc(&p, 4);\r\n"
                                            "\tk<<<1, 1>>>(p);\r\n"
                                            "\tcudaDeviceSynchronize();\r\n"
                                            "}");
    Outcome outcome = WARPSTEP("run", path);
    assert_status(outcome, 1);
    assert_contains(outcome.errors, "error[out-of-bounds]");
    assert_contains(outcome.errors, "a.cu:4:");
    assert_lacks(outcome.errors, "\r");
}

// The second run of each has no compiler to call, so it shows that the cache copes as well.
TEST(odd_paths_work_and_are_cached) {
    static const char *const NAMES[] = {"my 'first' \"try\" #1 $HOME `x`; 50%/스캔 (2).cu", "-o.cu",
                                        "@list.CU"};
    for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
        Surroundings there = {.folder = scratch_folder()};
        write_in(there.folder, NAMES[i], PROGRAM);
        assert_prints(RUN_IN(there, warpstep_path(), "run", NAMES[i]), "7\n");
        chmod(write_in(there.folder, "bin/gcc", "#!/bin/sh\nexit 1\n"), 0755);
        there.setup = "PATH=$PWD/bin:$PATH";
        assert_prints(RUN_IN(there, warpstep_path(), "run", "--", NAMES[i]), "7\n");
    }
}

TEST(a_changed_header_or_flag_is_noticed) {
    Surroundings there = {.folder = scratch_folder()};
    const char *warpstep = warpstep_path();
    write_in(there.folder, "a.cu", "#include \"value.h\"\n" KERNEL MAIN);
    write_in(there.folder, "far/value.h", "#define VALUE (10 + N)\n");
    assert_prints(RUN_IN(there, warpstep, "run", "-Ifar", "-DN=1", "a.cu"), "11\n");
    assert_prints(RUN_IN(there, warpstep, "run", "-I", "far", "-D", "N=2", "a.cu"), "12\n");
    write_in(there.folder, "far/value.h", "#define VALUE (20 + N)\n");
    assert_prints(RUN_IN(there, warpstep, "run", "-Ifar", "-DN=1", "a.cu"), "21\n");
    write_in(there.folder, "value.h", "#define VALUE (30 + N)\n");
    assert_prints(RUN_IN(there, warpstep, "run", "-Ifar", "-DN=1", "a.cu"), "31\n");
}

// Each case is a first header, what the source says, and the new header that must then be taken.
TEST(a_header_that_appears_is_noticed) {
    static const char *const CASES[][3] = {
        {"far/lib/v.h", "#include <lib/v.h>", "near/lib/v.h"},
        {"far/v.h", "#include \"sub/outer.h\"", "sub/v.h"},
        {"old.h", "#if __has_include(\"v.h\")\n#include \"v.h\"\n#else\n#include \"old.h\"\n#endif",
         "v.h"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Surroundings there = {.folder = scratch_folder()};
        write_in(there.folder, "a.cu", keep(format_text("%s\n%s", CASES[i][1], KERNEL MAIN)));
        write_in(there.folder, "sub/outer.h", "#include \"v.h\"\n");
        write_in(there.folder, CASES[i][0], "#define VALUE 1\n");
        assert_prints(RUN_IN(there, warpstep_path(), "run", "-Inear", "-Ifar", "a.cu"), "1\n");
        write_in(there.folder, CASES[i][2], "#define VALUE 2\n");
        assert_prints(RUN_IN(there, warpstep_path(), "run", "-Inear", "-Ifar", "a.cu"), "2\n");
    }
}

TEST(a_users_header_replaces_one_that_we_would_precompile) {
    Surroundings there = {.folder = scratch_folder()};
    write_in(there.folder, "a.cu", "#include <Kokkos_Core.hpp>\nstruct Kokkos;\n" KERNEL MAIN);
    write_in(there.folder, "real/Kokkos_Core.hpp", "#define VALUE 3\n");
    assert_prints(RUN_IN(there, warpstep_path(), "run", "-Ireal", "a.cu"), "3\n");
}

TEST(a_damaged_or_full_cache_stops_nothing) {
    Surroundings there = {.folder = scratch_folder(), .setup = "export WARPSTEP_CACHE=$PWD/cache"};
    write_in(there.folder, "a.cu", PROGRAM);
    assert_prints(RUN_IN(there, warpstep_path(), "run", "a.cu"), "7\n");
    assert_prints(RUN_IN(there, "find", "cache", "-name", "program", "-size", "-1000k", "-exec",
                         "truncate", "-s9", "{}", "+"),
                  "");
    assert_prints(RUN_IN(there, warpstep_path(), "run", "a.cu"), "7\n");
    assert_prints(RUN_IN(there, "bwrap", "--dev-bind", "/", "/", "--size", "65536", "--tmpfs",
                         keep(format_text("%s/cache", there.folder)), warpstep_path(), "run",
                         "a.cu"),
                  "7\n");
}

TEST(a_warning_is_shown_once_on_every_run) {
    const char *path = scratch_file("a.cu", "int forgets() {}\n" PROGRAM);
    for (int run = 0; run < 2; run++) {
        Outcome outcome = WARPSTEP("run", path);
        assert_status(outcome, 0);
        assert_int_equal(count_occurrences(outcome.errors, "a.cu:1:16: warning: "), 1);
    }
}

TEST(runs_without_a_cache_and_leaves_no_files) {
    Surroundings there = {.folder = scratch_folder(),
                          .setup = "export WARPSTEP_CACHE=/dev/null/none TMPDIR=$PWD"};
    assert_prints(RUN_IN(there, warpstep_path(), "run", scratch_file("a.cu", PROGRAM)), "7\n");
    assert_empty(there.folder);
}

TEST(an_interrupted_compile_ends_at_once_and_leaves_no_files) {
    // clang waits for ever to read the pipe. Opening its other end tells us that it got that far.
    Surroundings there = {.folder = scratch_folder(),
                          .setup = "mkfifo pipe; mkdir temporary\n"
                                   "export WARPSTEP_CACHE=/dev/null/none TMPDIR=$PWD/temporary"};
    write_in(there.folder, "a.cu", "#include \"pipe\"\n");
    Outcome outcome = RUN_IN(there, "sh", "-c", "\"$0\" run a.cu & exec 3>pipe; kill $!; wait $!",
                             warpstep_path());
    assert_status(outcome, 128 + 15);
    assert_empty(keep(format_text("%s/temporary", there.folder)));
}

TEST(simultaneous_runs_agree) {
    const char *script = "for i in 1 2 3; do \"$0\" run \"$1\" & done; wait";
    assert_prints(RUN("sh", "-c", script, warpstep_path(), scratch_file("a.cu", PROGRAM)),
                  "7\n7\n7\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_that_is_no_program_gets_one_line),
        cmocka_unit_test(missing_clang_gets_the_command_that_installs_it),
        cmocka_unit_test(a_compiler_that_dies_is_reported),
        cmocka_unit_test(windows_line_ends_and_other_scripts_change_nothing),
        cmocka_unit_test(odd_paths_work_and_are_cached),
        cmocka_unit_test(a_changed_header_or_flag_is_noticed),
        cmocka_unit_test(a_header_that_appears_is_noticed),
        cmocka_unit_test(a_users_header_replaces_one_that_we_would_precompile),
        cmocka_unit_test(a_damaged_or_full_cache_stops_nothing),
        cmocka_unit_test(a_warning_is_shown_once_on_every_run),
        cmocka_unit_test(runs_without_a_cache_and_leaves_no_files),
        cmocka_unit_test(an_interrupted_compile_ends_at_once_and_leaves_no_files),
        cmocka_unit_test(simultaneous_runs_agree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
