#include "tests/support/programs.h"

static const char *error_of(const char *source) {
    const char *path = scratch_file("bad.cu", source);
    char *error = NULL;
    assert_null(program_compile(&(CompileOptions){.sources = &path, .source_count = 1}, &error));
    assert_lacks(error, "sim/include");
    assert_lacks(error, "/usr/");
    assert_lacks(error, "generated");
    return keep(error);
}

TEST(reports_a_syntax_error_once_with_its_line) {
    const char *error = error_of("__global__ void k(int *p) {\n    *p = 1\n}\nint main() {}\n");
    assert_contains(error, "bad.cu:2:11: error: expected ';' after expression\n"
                           "    2 |     *p = 1\n");
    assert_int_equal(count_occurrences(error, "error"), 1);
}

TEST(leaves_out_the_overloads_in_our_headers) {
    const char *error = error_of("__global__ void k(char *p) { atomicAdd(p, 1); }\n");
    assert_contains(error, "bad.cu:1:30: error: no matching function for call to 'atomicAdd'");
    assert_lacks(error, "note");
}

TEST(moves_an_error_in_a_header_to_the_line_that_caused_it) {
    const char *error = error_of("#include <utility>\n"
                                 "std::pair<int, void> both;\n");
    assert_contains(error, "bad.cu:2:");
}

TEST(blames_the_include_line_for_a_header_that_does_not_compile) {
    const char *error = error_of("int getpid;\n#include <bits/unistd.h>\n");
    assert_contains(error, "bad.cu:2: error: ");
    assert_contains(error, "bits/unistd.h does not compile here: ");
    // ROCm's own headers may be installed, or not.
    error = error_of("\n#include <hip/hip_texture_types.h>\n");
    assert_contains(error, "bad.cu:2");
    assert_contains(error, "error: hip/hip_texture_types.h is not supported");
}

TEST(reports_what_only_the_device_side_sees) {
    assert_contains(error_of("#ifdef __CUDA_ARCH__\n#error device\n#endif\nint main() {}\n"),
                    "bad.cu:2:2: error: device");
}

TEST(refuses_what_we_lack_by_name) {
    static const char *const CASES[][2] = {
        {"#include <cufft.h>\n", ":1:10: error: cufft.h is not supported (cuFFT)"},
        {"\n#include <cute/tensor.hpp>\n",
         ":2:10: error: cute/tensor.hpp is not supported (CUTLASS)"},
        {"int main() {\n cudaMaloc(0, 0); }\n", "did you mean 'cudaMalloc'"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        const char *error = error_of(CASES[i][0]);
        assert_contains(error, CASES[i][1]);
        assert_int_equal(count_occurrences(error, "error:"), 1);
    }
}

// Each case is a mistake, the help that it must get, and the program as that help would have it.
TEST(helps_with_a_beginners_mistakes) {
    static const char *const CASES[][3] = {
        {"__global__ void k(int *p) { int i = threadIdx; p[i] = 1; }", "write threadIdx.x",
         "__global__ void k(int *p) { int i = threadIdx.x; p[i] = 1; }"},
        {"__global__ void k(int n) { __shared__ int a[n]; a[0] = 1; }", "extern __shared__",
         "__global__ void k(int n) { extern __shared__ int a[]; a[0] = 1; }"},
        {"__global__ void k() {} void f() { k(); }", "k<<<blocks, threads>>>",
         "__global__ void k() {} void f() { k<<<1, 1>>>(); }"},
        {"int f() { return 1; } __global__ void k(int *p) { *p = f(); }", "mark it __device__",
         "__device__ int f() { return 1; } __global__ void k(int *p) { *p = f(); }"},
        {"void k(int *p) { p[threadIdx.x] = 1; }", "mark this function __global__",
         "__global__ void k(int *p) { p[threadIdx.x] = 1; }"},
        {"int n = 1; __global__ void k(int *p) { *p = n; }", "make it constexpr",
         "constexpr int n = 1; __global__ void k(int *p) { *p = n; }"},
        {"__global__ void k(int **p) { cudaMemcpy(p, p, 4, cudaMemcpyDefault); }",
         "call it before the launch"},
        {"#include <Windows.h>", "use <chrono>"},
        {"#include <helper_cuda.h>", "its Common folder with -I"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        const char *error = error_of(CASES[i][0]), *help = strstr(error, "\nhelp: ");
        assert_int_equal(count_occurrences(error, "error:"), 1);
        assert_lacks(error, "__warpstep");
        assert_contains(help ? help : error, CASES[i][1]);
        if (CASES[i][2]) module_free(load_kernels(CASES[i][2], 32));
    }
}

TEST(warns_once_of_no_break_spaces_and_not_of_scaling_by_rand_max) {
    Program *program = compile_text(
        "int\u00a0main() {\n\u00a0\u00a0return (float)rand() / RAND_MAX > 2;\n}\n", 32);
    assert_int_equal(count_occurrences(program->warnings, "warning:"), 1);
    assert_contains(program->warnings, "no-break spaces");
    program_free(program);
}

TEST(explains_what_the_linker_lacks) {
    const char *error = error_of("void helper(int);\nint main() {\n helper(1);\n helper(2); }\n");
    assert_contains(error, "bad.cu:3: error: helper(int) is never defined");
    assert_int_equal(count_occurrences(error, "\n"), 1);
}

TEST(tells_ignored_results_from_used_ones) {
    Program *program = compile_text("#define TRY(x) if (x) printf(\"failed\")\n"
                                    "int main() {\n"
                                    "    cudaFree(0);\n"
                                    "    if (cudaFree(0)) return 1;\n"
                                    "    cudaError_t unread = cudaFree(0);\n"
                                    "    cudaError_t read = cudaFree(0);\n"
                                    "    TRY(cudaFree(0));\n"
                                    "    (void)cudaFree(0);\n"
                                    "    return read == 0; }\n",
                                    32);
    const struct {
        int line, column;
        bool ignored;
    } calls[] = {{3, 5, true},  {4, 9, false}, {5, 26, true}, {6, 24, false},
                 {7, 5, false}, {8, 11, true}, {9, 5, false}};
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        Place place = {"test.cu", calls[i].line, calls[i].column, NULL};
        if (program_ignores_result(program, place) != calls[i].ignored)
            fail_msg("wrong about line %d", place.line);
    }
    program_free(program);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reports_a_syntax_error_once_with_its_line),
        cmocka_unit_test(leaves_out_the_overloads_in_our_headers),
        cmocka_unit_test(moves_an_error_in_a_header_to_the_line_that_caused_it),
        cmocka_unit_test(blames_the_include_line_for_a_header_that_does_not_compile),
        cmocka_unit_test(reports_what_only_the_device_side_sees),
        cmocka_unit_test(refuses_what_we_lack_by_name),
        cmocka_unit_test(helps_with_a_beginners_mistakes),
        cmocka_unit_test(warns_once_of_no_break_spaces_and_not_of_scaling_by_rand_max),
        cmocka_unit_test(explains_what_the_linker_lacks),
        cmocka_unit_test(tells_ignored_results_from_used_ones),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
