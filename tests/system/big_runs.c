// Big runs: sampling, native code, repeats, the host's hot loops, and loops that are long.
#include "tests/support/random_kernels.h"
#include "tests/support/test.h"

#include <jansson.h>

#define PROGRAMS "tests/big/"

typedef struct {
    Outcome outcome;
    const char *findings; // the kind, message, first line and count of each
    json_int_t blocks, checked, native, repeated;
} Report;

static const char *summarise(const json_t *findings) {
    char *text = NULL;
    append_text(&text, "%s", "");
    for (size_t i = 0; i < json_array_size(findings); i++) {
        const char *kind = "", *message = "";
        json_int_t line = 0, count = 0;
        assert_false(json_unpack(json_array_get(findings, i), "{ss ss s[{sI}] sI}", "kind", &kind,
                                 "message", &message, "locations", "line", &line, "count", &count));
        append_text(&text, "%s at %d: %s (%d)\n", kind, (int)line, message, (int)count);
    }
    const char *kept = keep(format_text("%s", text));
    arrfree(text);
    return kept;
}

// `words` are split at spaces.
static Report run_with(const char *source, const char *words) {
    const char *path = scratch_file("report.json", "");
    const char *script = keep(format_text("exec \"$0\" run --json \"$1\" \"$2\" %s", words));
    Report report = {RUN("sh", "-c", script, warpstep_path(), path, source), .findings = ""};
    json_t *json = json_load_file(path, 0, NULL), *findings = NULL;
    if (json_unpack(json, "{so s{sI sI sI sI}}", "findings", &findings, "coverage", "blocks",
                    &report.blocks, "checked_blocks", &report.checked, "native_blocks",
                    &report.native, "repeated_launches", &report.repeated))
        fail_msg("no coverage from %s: %s", source, report.outcome.errors);
    report.findings = summarise(findings);
    json_decref(json);
    return report;
}

static void assert_same_in_every_tier(const char *source, const char *words) {
    Report checked = run_with(source, keep(format_text("--check-all %s", words)));
    assert_int_equal(checked.checked, checked.blocks);
    for (int cores = 1; cores <= 3; cores += 2) {
        Report native =
            run_with(source, keep(format_text("--check-budget 0 --cores %d %s", cores, words)));
        assert_true(native.native > 0);
        assert_string_equal(native.outcome.output, checked.outcome.output);
        assert_string_equal(native.findings, checked.findings);
        assert_int_equal(native.outcome.status, checked.outcome.status);
    }
}

TEST(results_are_the_same_in_every_tier) {
    assert_same_in_every_tier(PROGRAMS "tiers.cu", "");
    assert_same_in_every_tier(PROGRAMS "order.cu", "");
    assert_same_in_every_tier(PROGRAMS "order.cu", "--warp-size 64");
    assert_same_in_every_tier(PROGRAMS "textures.cu", "");
    assert_int_equal(run_with(PROGRAMS "textures.cu", "--check-budget 0").repeated, 1);
}

TEST(a_fault_in_native_code_is_the_same_finding) {
    assert_same_in_every_tier(PROGRAMS "faults.cu", "");
    Report report = run_with(PROGRAMS "faults.cu", "--check-budget 0");
    assert_contains(report.findings, "out-of-bounds at 8:");
    assert_contains(report.findings, "barrier-divergence");
    assert_contains(report.findings, "assert");
}

TEST(random_kernels_in_native_code_give_what_the_gpu_gave) {
    enum { SAMPLE = 8 };
    char *program = random_program(0, SAMPLE);
    Report report = run_with(scratch_file("random.cu", program), "--check-budget 0");
    arrfree(program);
    assert_int_equal(report.native, report.blocks);
    assert_int_equal(count_occurrences(report.outcome.output, "\n"), SAMPLE);
    assert_memory_equal(report.outcome.output, contents_of("tests/random/recorded.txt"),
                        strlen(report.outcome.output));
}

TEST(a_sample_finds_what_every_block_the_last_or_neighbours_do) {
    static const char *const CASES[][2] = {{"none", ""},
                                           {"every", "race at"},
                                           {"last", "race at"},
                                           {"beside", "race at"},
                                           {"below", "race at"},
                                           {"undefined", "uninitialized at"},
                                           {"middle", "out-of-bounds at"}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Report report = run_with(PROGRAMS "sampled.cu",
                                 keep(format_text("--check-budget 20000 -- %s", CASES[i][0])));
        assert_true(report.checked * 10 < report.blocks);
        assert_contains(report.outcome.errors, "--check-all");
        assert_contains(report.findings, CASES[i][1]);
        assert_int_equal(report.outcome.status, *CASES[i][1] != '\0');
    }
}

TEST(only_an_exact_repeat_is_skipped) {
    Report checked = run_with(PROGRAMS "repeats.cu", "--check-all");
    Report sampled = run_with(PROGRAMS "repeats.cu", "--check-budget 0");
    assert_lacks(checked.outcome.errors, "--check-all");
    assert_string_equal(sampled.outcome.output, checked.outcome.output);
    assert_int_equal(sampled.repeated, 9);
}

TEST(a_long_loop_ends_and_an_endless_one_is_stopped) {
    Report report = run_with(PROGRAMS "loops.cu", "-- long");
    assert_status(report.outcome, 0);
    assert_string_equal(report.outcome.output, "1000000\n");
    assert_contains(run_with(PROGRAMS "loops.cu", "--check-budget 0 -- endless").findings,
                    "step-limit");
}

TEST(running_out_of_time_says_where) {
    const char *source = PROGRAMS "loops.cu";
    Outcome outcome = WARPSTEP("run", "--max-seconds", "1", source, "--", "host");
    assert_status(outcome, 124);
    assert_contains(outcome.errors, "ran out of time in host code, at tests/big/loops.cu:");
}

// The second run finds the optimised loops in the cache, and so is sure to enter them.
TEST(hot_host_loops_keep_their_results_and_findings) {
    for (int run = 0; run < 2; run++) {
        Report report = run_with(PROGRAMS "host_loops.cu", "");
        assert_string_equal(report.outcome.output, contents_of(PROGRAMS "host_loops.out"));
        assert_contains(report.findings, "uninitialized at 66:");
        assert_contains(report.findings, "out-of-bounds at 72:");
        assert_int_equal(count_occurrences(report.findings, "\n"), 2);
    }
}

TEST(numbers_of_streams_events_and_buffers_are_used_again) {
    Report report = run_with(PROGRAMS "churn.cu", "");
    assert_string_equal(report.outcome.output, "17000 17000 stale handles refused\n");
    assert_contains(report.findings, "race at");
    assert_int_equal(count_occurrences(report.findings, "\n"), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(results_are_the_same_in_every_tier),
        cmocka_unit_test(a_fault_in_native_code_is_the_same_finding),
        cmocka_unit_test(random_kernels_in_native_code_give_what_the_gpu_gave),
        cmocka_unit_test(a_sample_finds_what_every_block_the_last_or_neighbours_do),
        cmocka_unit_test(only_an_exact_repeat_is_skipped),
        cmocka_unit_test(a_long_loop_ends_and_an_endless_one_is_stopped),
        cmocka_unit_test(running_out_of_time_says_where),
        cmocka_unit_test(hot_host_loops_keep_their_results_and_findings),
        cmocka_unit_test(numbers_of_streams_events_and_buffers_are_used_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
