// Kernels that go badly wrong end promptly, with a finding that names the cause.
#include "tests/support/test.h"

static const char PROGRAM[] =
    "#include <climits>\n"
    "__device__ int flag;\n"
    "__constant__ int taps[4];\n"
    "__global__ void loops(int *p) {\n"
    "    if (threadIdx.x >= 32)\n"
    "        for (unsigned i = 0; i != 1; i += 2) p[threadIdx.x] = i;\n"
    "    __syncthreads();\n"
    "}\n"
    "__global__ void spins(int *p) {\n"
    "    if (threadIdx.x == 3)\n"
    "        while (!*(volatile int *)&flag) {}\n"
    "    __syncthreads();\n"
    "}\n"
    "__global__ void last_first(int *p) {\n"
    "    if (blockIdx.x == gridDim.x - 1) atomicExch(&flag, 1);\n"
    "    while (threadIdx.x == 0 && !atomicAdd(&flag, 0)) {}\n"
    "}\n"
    "__global__ void huge_local(int *p) { char big[100 << 20]; big[p[0]] = 1; p[1] = big[p[2]]; }\n"
    "__global__ void null(int *p) { p[threadIdx.x] = 1; }\n"
    "__global__ void wild(int *p) { *(int *)0xdead0000beef0000 = 1; }\n"
    "__global__ void constant(int *p) { ((int *)taps)[p[0]] = 1; }\n"
    "__global__ void traps(int *p) { __trap(); }\n"
    "__global__ void arithmetic(int *p) {\n"
    "    p[1 + threadIdx.x] = 1 / p[0] + INT_MIN / (p[0] - 1) + (1 << (p[0] + 99));\n"
    "}\n"
    "__global__ void crowd(int *p) { p[0] = blockIdx.x * 1024 + threadIdx.x; }\n"
    "__global__ void bytes(int *p) { *(char *)p = threadIdx.x; }\n"
    "int main(int, char **words) {\n"
    "    int *p;\n"
    "    cudaMalloc(&p, atoi(words[3]));\n"
    "    cudaMemset(p, 0, 1024);\n"
    "#define TRY(k, q) if (!strcmp(words[1], #k)) k<<<atoi(words[2]), 64>>>(q);\n"
    "    TRY(loops, p) TRY(spins, p) TRY(last_first, p) TRY(huge_local, p) TRY(null, nullptr)\n"
    "    TRY(wild, p) TRY(constant, p) TRY(traps, p) TRY(arithmetic, p) TRY(crowd, p)\n"
    "    TRY(bytes, p)\n"
    "    cudaDeviceSynchronize();\n"
    "}\n";

static int write_program(void **state) {
    *state = (void *)scratch_file("bad.cu", PROGRAM);
    return 0;
}

// It must draw exactly one finding, with or without the checks.
static const char *fatal(void **state, const char *kernel, const char *blocks) {
    Outcome checked =
        WARPSTEP("run", "--max-steps", "200000", *state, "--", kernel, blocks, "1024");
    Outcome unchecked = WARPSTEP("run", "--max-steps", "200000", "--no-checks", *state, "--",
                                 kernel, blocks, "1024");
    assert_status(checked, 1);
    assert_int_equal(count_occurrences(checked.errors, "]: "), 1);
    assert_string_equal(checked.errors, unchecked.errors);
    return checked.errors;
}

static void an_endless_loop_shows_where_each_group_stands(void **state) {
    const char *text = fatal(state, "loops", "1");
    assert_contains(text, "error[step-limit]: loops does not end");
    assert_contains(text, "thread 32 of block 0 and 31 more: still running");
    assert_contains(text, "thread 0 of block 0 and 31 more: waiting at this barrier");
}

static void so_does_a_spin_on_a_flag_that_nobody_sets(void **state) {
    const char *text = fatal(state, "spins", "2");
    assert_contains(text, "error[deadlock]: spins can never end: thread 3 waits");
    assert_contains(text, "and 125 more: waiting at this barrier");
}

static void waiting_for_a_block_that_cannot_start(void **state) {
    assert_contains(fatal(state, "last_first", "300"), "44 blocks cannot start");
}

static void other_ends_of_a_launch(void **state) {
    assert_contains(fatal(state, "huge_local", "1"), "[stack-overflow]: each thread of huge_local");
    assert_contains(fatal(state, "null", "1"), "thread 0 writes through p, which is null");
    assert_contains(fatal(state, "wild", "1"), "the address is 0xdead0000beef0000");
    assert_contains(fatal(state, "constant", "1"), "writes taps[0], which is in constant memory");
    assert_contains(fatal(state, "traps", "1"), "error[assert]: thread 0 reaches a trap");
}

static void bad_arithmetic_is_no_signal(void **state) {
    assert_status(WARPSTEP("run", *state, "--", "arithmetic", "1", "1024"), 0);
}

static void a_million_threads_that_race_are_one_finding(void **state) {
    Outcome outcome = WARPSTEP("run", *state, "--", "crowd", "16384", "1024");
    assert_int_equal(count_occurrences(outcome.errors, "]: "), 1);
    assert_contains(outcome.errors, "; 1048575 pairs of accesses in all");
    assert_status(WARPSTEP("run", "--no-checks", *state, "--", "crowd", "1", "1024"), 0);
}

static void says_so_if_a_shadow_does_not_fit(void **state) {
    Outcome outcome = RUN_IN((Surroundings){.setup = "ulimit -v 4000000"}, warpstep_path(), "run",
                             *state, "--", "bytes", "1", "600000000");
    assert_status(outcome, 0);
    assert_contains(outcome.errors,
                    "warning[race]: there is not enough memory to check p for races");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_endless_loop_shows_where_each_group_stands),
        cmocka_unit_test(so_does_a_spin_on_a_flag_that_nobody_sets),
        cmocka_unit_test(waiting_for_a_block_that_cannot_start),
        cmocka_unit_test(other_ends_of_a_launch),
        cmocka_unit_test(bad_arithmetic_is_no_signal),
        cmocka_unit_test(a_million_threads_that_race_are_one_finding),
        cmocka_unit_test(says_so_if_a_shadow_does_not_fit),
    };
    return cmocka_run_group_tests(tests, write_program, NULL);
}
