// Estimated times: against what an H100 measured for the same work, and against each other.
#include "tests/support/test.h"

#include <jansson.h>
#include <math.h>

static json_t *report;
static const char *report_text;

static int estimate_kernels(void **state) {
    (void)state;
    const char *path = keep(format_text("%s/estimates.json", scratch_folder()));
    Outcome outcome = WARPSTEP("run", "--estimate", "--no-checks", "--check-budget", "0", "--json",
                               path, "tests/estimate/kernels.cu");
    report = json_load_file(path, 0, NULL);
    report_text = outcome.errors;
    return outcome.status || !report;
}

static int free_report(void **state) {
    (void)state;
    json_decref(report);
    return 0;
}

static json_t *field(const char *kernel, const char *key) {
    json_t *estimates = json_object_get(report, "estimates");
    for (size_t i = 0; i < json_array_size(estimates); i++) {
        json_t *estimate = json_array_get(estimates, i);
        if (!strcmp(json_string_value(json_object_get(estimate, "kernel")), kernel))
            return json_object_get(estimate, key);
    }
    fail_msg("no estimate for %s", kernel);
    return NULL;
}

static double time_of(const char *kernel) {
    return json_number_value(field(kernel, "microseconds")) /
           json_number_value(field(kernel, "launches"));
}

#define assert_near(value, wanted, factor)                                                         \
    if (!(fabs(log((value) / (wanted))) <= log(factor)))                                           \
    fail_msg("%s is %g, and should be near %g", #value, (double)(value), (double)(wanted))

TEST(each_kernel_gets_its_own_limit_and_advice) {
    static const char *const EXPECTED[][3] = {
        {"copy<64>", "dram", "fewer bytes"},
        {"strided", "l2", "neighbouring addresses"},
        {"column<32>", "banks", "pad each row"},
        {"sines<float>", "issue", "fewer instructions"},
        {"sines<double>", "issue", "use float"},
        {"one_counter", "atomics", "shared memory"},
        {"few", "too-few-blocks", "the grid has 4"},
        {"crowded", "latency", "less shared memory"},
        {"relay", "chain", "larger tiles"},
        {"tiny_blocks", "small-blocks", "make them larger"},
        {"nothing", "launches", "do more in each"},
    };
    for (size_t i = 0; i < COUNT_OF(EXPECTED); i++) {
        assert_string_equal(json_string_value(field(EXPECTED[i][0], "limit")), EXPECTED[i][1]);
        assert_contains(json_string_value(field(EXPECTED[i][0], "advice")), EXPECTED[i][2]);
    }
}

// The rows of gpu/bench/card/h100.txt, less the 5.1 us that the events and the host add.
TEST(times_are_those_of_the_microbenchmarks) {
    assert_near(time_of("copy<64>"), 34.53 - 5.1, 1.15);
    assert_near(time_of("copy<16>"), 11.39 - 5.1, 1.25);
    assert_near(time_of("one_counter"), 1.8 + 64 * 8 * 111.02 / 1980, 1.1);
    assert_near(time_of("column<32>"), 1.8 + 8 * 8 * 32 * 32.08 / 1980, 1.1);
    assert_true(time_of("column<33>") < time_of("column<32>") / 5);
}

TEST(the_estimate_follows_optimised_code) {
    assert_true(time_of("sum_in_register") < time_of("sum_in_memory") / 3);
    assert_string_equal(json_string_value(field("quads<false>", "limit")), "banks");
    assert_true(time_of("quads<true>") < time_of("quads<false>") / 2);
}

TEST(the_text_has_the_occupancy_the_guilty_lines_and_the_roofline) {
    assert_contains(report_text,
                    "25%: 4 blocks of 128 threads on a multiprocessor; shared memory is full");
    assert_contains(report_text, "  to[thread() % 65536 * 32 + thread() / 65536] = 1;");
    json_t *blame = json_array_get(field("column<32>", "blame"), 0);
    const char *line = contents_of("tests/estimate/kernels.cu");
    for (json_int_t i = json_integer_value(json_object_get(blame, "line")); i > 1; i--)
        line = strchr(line, '\n') + 1;
    assert_contains(keep(strndup(line, strcspn(line, "\n"))), "column load");
    assert_int_equal(count_occurrences(report_text, "roofline: GFLOP/s against"), 1);
    assert_lacks(report_text, "times between events");
}

static double printed(Outcome outcome, const char *name) {
    assert_contains(outcome.output, name);
    return strtod(strstr(outcome.output, name) + strlen(name), NULL);
}

TEST(events_give_the_estimate_and_the_run_says_so_once) {
    Outcome run = WARPSTEP("run", "tests/estimate/events.cu");
    assert_status(run, 0);
    assert_int_equal(count_occurrences(run.errors, "estimates for an H100"), 1);
    assert_lacks(run.errors, "timed the simulator");
    assert_near(printed(run, "one_launch"), 6.88, 1.1);
    assert_near(printed(run, "200_launches"), 803.5, 1.1);
    assert_near(printed(run, "copy"), 113.98, 1.1);
    assert_near(printed(run, "both_ways"), printed(run, "copy"), 1.1);
    assert_near(printed(run, "one_stream"), 2 * 2000 * 107.62 / 1980, 1.2);
    assert_near(printed(run, "two_streams"), printed(run, "one_stream") / 2, 1.15);
    // The same launch with other data.
    assert_true(printed(run, "scattered") > 1.5 * printed(run, "in_order"));
    Outcome again =
        WARPSTEP("run", "--no-checks", "--check-budget", "0", "tests/estimate/events.cu");
    assert_string_equal(again.output, run.output);
}

TEST(a_host_clock_around_a_launch_has_timed_the_simulator) {
    const char *note = "has timed the simulator";
    assert_contains(WARPSTEP("run", "tests/estimate/events.cu", "--", "around").errors, note);
    assert_string_equal(WARPSTEP("run", "tests/estimate/events.cu", "--", "beside").errors, "");
}

TEST(a_rehearsal_leaves_no_trace) {
    Outcome plain = WARPSTEP("run", "tests/estimate/traceless.cu");
    Outcome estimated = WARPSTEP("run", "--estimate", "tests/estimate/traceless.cu");
    assert_contains(plain.errors, "uninitialized");
    assert_contains(estimated.errors, "estimate for change");
    assert_contains(estimated.errors, plain.errors);
    assert_string_equal(estimated.output, plain.output);
}

TEST(an_exercise_can_set_a_budget) {
    const char *folder = scratch_folder();
    const char *answer =
        "__global__ void add(int *cells, int n) {\n"
        "    for (int i = blockIdx.x * 64 + threadIdx.x; i < n; i += gridDim.x * 64)\n"
        "        cells[i] += 1;\n"
        "}\n"
        "void solve(int *cells, int n) { add<<<%d, 64>>>(cells, n); }\n";
    const char *checks = "call void solve(int *cells, int n)\ninout cells[n] 0 9\ncase n=8192\n"
                         "limit nanoseconds <= 5000\n";
    write_in(folder, "checks.txt", keep(format_text("format 1\nname add\n%s", checks)));
    write_in(folder, "reference.cpp",
             "void solve(int *cells, int n) { while (n--) cells[n]++; }\n");
    for (int blocks = 1; blocks <= 128; blocks *= 128) {
        const char *mark = strstr(answer, "%d");
        const char *path = scratch_file(
            "answer.cu",
            keep(format_text("%.*s%d%s", (int)(mark - answer), answer, blocks, mark + 2)));
        Outcome outcome = WARPSTEP("check", folder, path);
        assert_contains(outcome.output, blocks == 1 ? "FAILED [nanoseconds]" : "PASSED");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kernel_gets_its_own_limit_and_advice),
        cmocka_unit_test(times_are_those_of_the_microbenchmarks),
        cmocka_unit_test(the_estimate_follows_optimised_code),
        cmocka_unit_test(the_text_has_the_occupancy_the_guilty_lines_and_the_roofline),
        cmocka_unit_test(events_give_the_estimate_and_the_run_says_so_once),
        cmocka_unit_test(a_host_clock_around_a_launch_has_timed_the_simulator),
        cmocka_unit_test(a_rehearsal_leaves_no_trace),
        cmocka_unit_test(an_exercise_can_set_a_budget),
    };
    return cmocka_run_group_tests(tests, estimate_kernels, free_report);
}
