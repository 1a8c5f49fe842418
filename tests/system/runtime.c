// Host code that fails, as a user sees it.
#include "tests/support/test.h"

#include <signal.h>
#include <unistd.h>

#define PARTS "tests/programs/runtime/parts/"
static const char ENDINGS[] = PARTS "endings.cu", FAILURE[] = PARTS "failure.cu";

static Outcome end_by(const char *how) { return WARPSTEP("run", ENDINGS, "--", how); }

// "endings.cu:LINE", of the first line that has this text.
static const char *place_of(const char *text) {
    const char *source = contents_of(ENDINGS), *found = strstr(source, text);
    assert_non_null(found);
    size_t line = count_occurrences(source, "\n") - count_occurrences(found, "\n") + 1;
    return keep(format_text("endings.cu:%zu", line));
}

TEST(a_failed_kernel_gives_the_codes_of_a_real_one) {
    const char *const ways[] = {"null", "misaligned", "trap", "assert"};
    const char *output = "";
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        Outcome outcome = WARPSTEP("run", FAILURE, "--", ways[i]);
        assert_status(outcome, 1);
        assert_lacks(outcome.errors, "api-error");
        output = keep(format_text("%s%s", output, outcome.output));
    }
    assert_string_equal(output, contents_of(PARTS "failure.out"));
}

TEST(a_crash_has_its_signal_its_line_and_the_output_so_far) {
    const struct {
        const char *how, *line;
        int signal;
    } crashes[] = {{"null", "*null = 1", SIGSEGV},
                   {"abort", "abort()", SIGABRT},
                   {"recurse", "int recurse", SIGSEGV}};
    for (size_t i = 0; i < COUNT_OF(crashes); i++) {
        Outcome outcome = end_by(crashes[i].how);
        assert_status(outcome, 128 + crashes[i].signal);
        assert_string_equal(outcome.output, "started\n");
        assert_contains(outcome.errors, place_of(crashes[i].line));
    }
}

TEST(a_million_threads_that_print_are_cut_off_with_a_word) {
    const char *source = scratch_file(
        "chatty.cu",
        "__global__ void chat() { printf(\"one of a million threads says this\\n\"); }\n"
        "int main() { chat<<<4096, 256>>>(); return cudaDeviceSynchronize(); }\n");
    Outcome outcome = WARPSTEP("run", source);
    assert_status(outcome, 0);
    assert_in_range(strlen(outcome.output), 15 << 20, 16 << 20);
    assert_contains(outcome.errors, "of kernels' printf were dropped");
}

TEST(status_and_input_pass_through) {
    assert_status(end_by("exit"), 7);
    Outcome outcome =
        RUN_IN((Surroundings){.input = "typed"}, warpstep_path(), "run", ENDINGS, "--", "echo");
    assert_string_equal(outcome.output, "started\ntyped");
}

TEST(a_library_that_is_given_a_device_pointer_is_caught_at_its_call) {
    Outcome outcome = end_by("library");
    assert_status(outcome, 1);
    assert_contains(outcome.errors, "device-pointer");
    assert_contains(outcome.errors, place_of("puts((char *)device)"));
}

TEST(output_that_nobody_waited_for_is_lost_with_a_word) {
    Outcome outcome = end_by("unfetched");
    assert_string_equal(outcome.output, "started\n");
    assert_contains(outcome.errors, "cudaDeviceSynchronize");
}

TEST(a_forked_process_has_no_device_and_does_not_outlive_the_run) {
    Outcome outcome = end_by("fork");
    assert_status(outcome, 0);
    assert_contains(outcome.output, "cudaErrorInitializationError\ncudaSuccess\nsleeper ");
    long sleeper = strtol(strrchr(outcome.output, ' '), NULL, 10);
    bool is_alive = true;
    for (int tries = 0; is_alive && tries < 500; tries++) {
        char *status = read_file(keep(format_text("/proc/%ld/stat", sleeper)), NULL);
        is_alive = status && !strstr(status, ") Z ");
        free(status);
        usleep(10000);
    }
    assert_false(is_alive);
}

TEST(an_interrupt_ends_a_host_that_waits) { assert_status(end_by("interrupt"), 128 + SIGINT); }

TEST(memory_runs_out_with_a_code_in_a_small_address_space) {
    Outcome outcome = RUN_IN((Surroundings){.setup = "ulimit -v 4000000"}, warpstep_path(), "run",
                             ENDINGS, "--", "exhaust");
    assert_status(outcome, 0);
    assert_contains(outcome.output,
                    "cudaErrorMemoryAllocation after some\ncudaErrorMemoryAllocation\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_failed_kernel_gives_the_codes_of_a_real_one),
        cmocka_unit_test(a_crash_has_its_signal_its_line_and_the_output_so_far),
        cmocka_unit_test(a_million_threads_that_print_are_cut_off_with_a_word),
        cmocka_unit_test(status_and_input_pass_through),
        cmocka_unit_test(a_library_that_is_given_a_device_pointer_is_caught_at_its_call),
        cmocka_unit_test(output_that_nobody_waited_for_is_lost_with_a_word),
        cmocka_unit_test(a_forked_process_has_no_device_and_does_not_outlive_the_run),
        cmocka_unit_test(an_interrupt_ends_a_host_that_waits),
        cmocka_unit_test(memory_runs_out_with_a_code_in_a_small_address_space),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
