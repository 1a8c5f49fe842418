// warpstep audit: a teacher's own folder is held to real runs. tests/course.sh audits ours.
#include "tests/support/test.h"

static const char *write_lesson(const char *quotes, const char *wrong) {
    static const char *const FILES[][2] = {
        {"program.cu",
         "__global__ void third(float *out) {\n    __shared__ float tile[4];\n"
         "    if (threadIdx.x < 3) tile[threadIdx.x] = threadIdx.x / 3.0f;\n    "
         "__syncthreads();\n}\n"
         "int main() { third<<<1, 4>>>(0); cudaDeviceSynchronize(); puts(\"got 12\"); }\n"},
        {"exercise/task.md",
         "# Halve\n\n<details><summary>Hint</summary>\n\nDivide.\n\n</details>\n"},
        {"exercise/checks.txt",
         "format 1\nname halve\ncall void solve(const float *in, float *out, int n)\n"
         "input in[n] -1 1\noutput out[n] any-order\ncase n=5\nforbid fdividef\n"},
        {"exercise/reference.cpp",
         "void solve(const float *in, float *out, int n) { while (n--) out[n] = in[n] / 2; }"},
        {"exercise/driver.cu",
         "void solve(const float *in, float *out, int n) { halve<<<1, n>>>(in, out); }"},
        {"exercise/starter.cu", "__global__ void halve(const float *in, float *out) {}"},
        {"exercise/solution.cu", "__global__ void halve(const float *in, float *out) {\n"
                                 "    out[4 - threadIdx.x] = in[threadIdx.x] * 0.5f;\n}\n"},
    };
    const char *folder = keep(format_text("%s/my lesson", scratch_folder()));
    for (size_t i = 0; i < COUNT_OF(FILES); i++) write_in(folder, FILES[i][0], FILES[i][1]);
    write_in(folder, "lesson.md",
             keep(format_text("<!-- lesson format=1 -->\n# Thirds\n<details>\n\n%s\n\n</details>\n",
                              quotes)));
    write_in(folder, "exercise/wrong.md",
             keep(format_text(
                 "<!-- wrong starter fails=wrong-output -->\n<!-- wrong nan fails=%s -->\n```diff\n"
                 "-out[4 - threadIdx.x] = in[threadIdx.x] * 0.5f;\n+out[threadIdx.x] = NAN;\n```\n",
                 wrong)));
    return folder;
}

TEST(a_folder_anywhere_is_a_lesson) {
    const char *folder = write_lesson(
        "`0 0.33 0.6667 ?`<!--= tile barrier=1 --> `12`<!--= output --> `1`<!--= cost.barriers -->",
        "wrong-output");
    assert_status(WARPSTEP("audit", folder), 0);
    Surroundings named = {.setup = keep(format_text("export WARPSTEP_LESSONS='%s'", folder))};
    assert_status(RUN_IN(named, warpstep_path(), "check", "halve",
                         keep(format_text("%s/exercise/solution.cu", folder))),
                  0);

    const char *exported = scratch_folder();
    assert_status(WARPSTEP("audit", folder, "--export", exported), 0);
    // The simulator stands in for the GPU, to show that the exported program really compares.
    const char *program = keep(format_text("%s/exercises/halve/main.cu", exported));
    const char *inputs = keep(format_text("%s/exercises/halve/case-01", exported));
    assert_status(WARPSTEP("run", program, "--", inputs), 0);
    size_t size;
    char *bytes = keep(read_file(inputs, &size));
    bytes[size - 1] ^= 1;
    assert_true(write_file(inputs, bytes, size));
    assert_contains(WARPSTEP("run", program, "--", inputs).errors,
                    "parameter 2, cell 4: the GPU has");
}

TEST(every_untrue_statement_is_named) {
    Outcome outcome = WARPSTEP(
        "audit",
        write_lesson(
            "`0.34`<!--= tile[1] barrier=1 -->\n`2`<!--= output -->\n`1`<!--= tile barrier=2 -->\n"
            "`race`<!--= finding -->\n`9`<!--= total.threads -->\n`0`<!--= tile[4] -->\n"
            "```cuda\nint missing;\n```",
            "race"));
    assert_status(outcome, 1);
    static const char *const PROBLEMS[] = {
        "lesson.md:5: tile[1] is quoted as `0.34`, and is `0.333",
        "lesson.md:6: `2` is not in the output",
        "lesson.md:7: there is no such stop",
        "lesson.md:8: 'main' has no finding of kind race",
        "lesson.md:9: total.threads is quoted as `9`, and is `4`",
        "tile[4] is not a range within 4 cells",
        "has no line: int missing;",
        "wrong.md:2: 'nan' must fail for race",
        "FAILED [wrong-output]"};
    for (size_t i = 0; i < COUNT_OF(PROBLEMS); i++) assert_contains(outcome.output, PROBLEMS[i]);
}

TEST(a_stop_may_name_a_line_and_a_time_may_be_quoted) {
    const char *folder =
        write_lesson("`?`<!--= tile[1] line=3 --> `0.33`<!--= tile[1] line=\"__sync\" -->\n"
                     "`11`<!--= estimate.sum --> `9.5`<!--= h100.sum -->\n"
                     "`20`<!--= estimate.sum --> `9`<!--= h100.sum -->\n"
                     "`0`<!--= tile[0] barrier=1 line=3 -->",
                     "wrong-output");
    write_in(folder, "timed.cu", "int main() { puts(\"summit: 1 us\\nsum: 10 us\"); }");
    write_in(folder, "timed.h100.txt", "sum: 9.5 us\n");
    const char *problems = WARPSTEP("audit", folder).output;
    assert_int_equal(count_occurrences(problems, "lesson.md:"), 3);
    assert_contains(problems, "lesson.md:7: estimate.sum is quoted as `20`, and is `10`");
    assert_contains(problems, "lesson.md:7: h100.sum is quoted as `9`, and is `9.5`");
    assert_contains(problems, "lesson.md:8: there is no such stop: the block does not run line 3");
}

TEST(a_track_teaches_each_term_before_it_uses_it) {
    const char *course = scratch_folder();
    write_in(course, "first/lesson.md",
             "# Warps\n\nThe `grid` has Warps.\n\nA **lane** is a lane.\n");
    write_in(course, "second/lesson.md", "# Two\n\nA **warp** has lanes, and is warped.\n");
    const char *track =
        write_in(course, "tracks/mine.track", "format 1\nlesson first\nlesson second\n");
    Outcome outcome = WARPSTEP("audit", track);
    assert_status(outcome, 1);
    assert_contains(outcome.output, "first/lesson.md:3: 'warp' is used before");
    assert_int_equal(count_occurrences(outcome.output, "is used before"), 1);
    write_in(course, "tracks/mine.track", "format 1\nlesson second\nlesson first\n");
    assert_contains(WARPSTEP("audit", track).output, "second/lesson.md:3: 'lane' is used before");
    write_in(course, "tracks/mine.track", "format 1\nafter first-course\nlesson first\n");
    assert_status(WARPSTEP("audit", track), 0);
    write_in(course, "tracks/mine.track", "format 1\nafter mine\nlesson first\n");
    assert_contains(WARPSTEP("audit", track).output, "go round in a circle");
}

TEST(a_weak_exercise_is_found_out) {
    const char *folder = keep(format_text("%s/exercise", write_lesson("", "wrong-output")));
    const char *checks = strchr(contents_of(keep(format_text("%s/checks.txt", folder))), '\n');
    write_in(folder, "solution.cu",
             "__global__ void halve(const float *in, float *out) {\n    __syncthreads();\n"
             "    out[4 - threadIdx.x] = in[threadIdx.x] * 0.5f;\n}\n");
    write_in(folder, "starter.cu",
             "__global__ void halve(const float *x, float *out) {\n// TODO\n}\n");
    static const char *const WEAKNESSES[] = {
        "solution.cu:2: it still passes without `__syncthreads()` (mutant barrier-1)",
        "starter.cu:1: the starter has drifted"};
    for (int format = 1; format <= 2; format++) {
        write_in(folder, "checks.txt", keep(format_text("format %d%s", format, checks)));
        Outcome outcome = WARPSTEP("audit", folder);
        assert_status(outcome, format == 2);
        assert_int_equal(count_occurrences(outcome.output, "still passes"), 1);
        for (size_t i = 0; i < COUNT_OF(WEAKNESSES); i++)
            assert_contains(outcome.output, WEAKNESSES[i]);
    }
    write_in(folder, "wrong.md", "<!-- harmless barrier-1 index-1 fence-1 -->\n");
    write_in(folder, "checks.txt",
             keep(format_text("format 2%stolerance out absolute=1\n", checks)));
    const char *problems = WARPSTEP("audit", folder).output;
    assert_lacks(problems, "barrier-1");
    assert_contains(problems, "wrong.md:1: mutant index-1 is not harmless");
    assert_contains(problems, "the solution has no mutant called fence-1");
    assert_contains(problems, "zeros pass for out in every case");
    assert_contains(problems, "(mutant zero-1)");
}

TEST(a_lesson_of_format_1_still_passes) {
    assert_status(WARPSTEP("audit", "--no-mutants", "tests/course/format-1"), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_folder_anywhere_is_a_lesson),
        cmocka_unit_test(every_untrue_statement_is_named),
        cmocka_unit_test(a_stop_may_name_a_line_and_a_time_may_be_quoted),
        cmocka_unit_test(a_track_teaches_each_term_before_it_uses_it),
        cmocka_unit_test(a_weak_exercise_is_found_out),
        cmocka_unit_test(a_lesson_of_format_1_still_passes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
