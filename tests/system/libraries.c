// Code from -isystem is a library's. A small one stands in for Thrust and Kokkos, which take long
// to compile.
#include "tests/support/test.h"

static Surroundings project_with(const char *library, const char *program) {
    Surroundings there = {.folder = scratch_folder()};
    write_in(there.folder, "installed/library.h", library);
    write_in(there.folder, "main.cu", program);
    return there;
}

// Its threads race among themselves, it keeps scratch data that nobody reads, and its launch lies
// many calls away from the user.
static const char LIBRARY[] =
    "__device__ int setting;\n"
    "template <class Body> __global__ void each(Body body, int *scratch) {\n"
    "    *scratch = threadIdx.x;\n"
    "    body(threadIdx.x);\n"
    "}\n"
    "template <class T> __global__ void clear(T *cells) { cells[threadIdx.x] = 0; }\n"
    "template <class Body> void for_each(int count, Body body) {\n"
    "    int *scratch;\n"
    "    cudaMalloc(&scratch, sizeof *scratch);\n"
    "    cudaMemcpyToSymbol(setting, &count, sizeof count);\n"
    "    each<<<1, count>>>(body, scratch);\n"
    "}\n"
    "template <int depth = 30> void clear_cells(int *cells, int count) {\n"
    "    if constexpr (depth) clear_cells<depth - 1>(cells, count);\n"
    "    else clear<<<1, count>>>(cells);\n"
    "}\n"
    "inline int *with_header() {\n"
    "    int *cells, header = 7;\n"
    "    cudaMalloc(&cells, 9 * sizeof *cells);\n"
    "    cudaMemcpy(cells, &header, sizeof header, cudaMemcpyHostToDevice);\n"
    "    return cells + 1;\n"
    "}\n";

static const char PROGRAM[] = "#include <library.h>\n"
                              "template <int depth> void nested(int *cells, int count) {\n"
                              "    if constexpr (depth) nested<depth - 1>(cells, count);\n"
                              "    else clear_cells(cells, count);\n"
                              "}\n"
                              "int main(int words, char **) {\n"
                              "    int *cells = with_header();\n"
                              "    for_each(8, [=] __device__(int i) { cells[i] = i; });\n"
                              "    if (words > 1) nested<10>(cells, 9);\n"
                              "    cudaDeviceSynchronize();\n"
                              "}\n";

// The library lies below the current folder, so messages would give it a shorter path.
TEST(findings_stay_at_the_users_lines) {
    Surroundings there = project_with(LIBRARY, PROGRAM);
    const char *installed = keep(format_text("%s/installed", there.folder));
    assert_status(RUN_IN(there, warpstep_path(), "with", "nvcc", "-isystem", installed, "main.cu"),
                  0);

    Outcome outcome = RUN_IN(there, "./a.out");
    assert_status(outcome, 0);
    assert_string_equal(outcome.errors, "");

    outcome = RUN_IN(there, "./a.out", "overrun");
    assert_status(outcome, 1);
    assert_contains(outcome.errors, "error[out-of-bounds]");
    assert_contains(outcome.errors, "--> main.cu:4:");
    assert_lacks(outcome.errors, "library.h");
}

// Its set is safe for many threads on a GPU, though not by the memory model. Its reduction keeps
// the lanes in step in a way that only it knows of, and calls the user's function meanwhile.
static const char CONCURRENT_LIBRARY[] =
    "struct Set {\n"
    "    int is_modified, count;\n"
    "    __device__ void insert() {\n"
    "        if (!is_modified) is_modified = 1;\n"
    "        __threadfence();\n"
    "        atomicAdd(&count, 1);\n"
    "    }\n"
    "    __device__ void clear() { count = threadIdx.x; }\n"
    "    __device__ void add_in_block() { __threadfence_block(), atomicAdd_block(&count, 1); }\n"
    "};\n"
    "template <class Join> __global__ void reduce(Join join, int *out) {\n"
    "    __shared__ int sums[2];\n"
    "    join(sums[threadIdx.x]);\n"
    "    __syncwarp(1 << threadIdx.x);\n"
    "    out[threadIdx.x] = ((volatile int *)sums)[1 - threadIdx.x];\n"
    "}\n";

static const char CONCURRENT_PROGRAM[] =
    "#include <library.h>\n"
    "#define PUBLISH(cell) ((cell) = threadIdx.x, __threadfence())\n"
    "__device__ Set set, other, third;\n"
    "__device__ int cell;\n"
    "__global__ void fill() {\n"
    "    set.insert();\n"
    "    other.clear();\n"
    "    PUBLISH(cell);\n"
    "    third.add_in_block();\n"
    "}\n"
    "int main() {\n"
    "    int *out;\n"
    "    cudaMalloc(&out, 8);\n"
    "    reduce<<<1, 2>>>([] __device__(int &sum) { sum = 1; }, out);\n"
    "    fill<<<2, 2>>>();\n"
    "    cudaDeviceSynchronize();\n"
    "}\n";

TEST(only_a_librarys_own_ordering_is_trusted) {
    Surroundings there = project_with(CONCURRENT_LIBRARY, CONCURRENT_PROGRAM);
    Outcome outcome = RUN_IN(there, warpstep_path(), "run", "-isystem", "installed", "main.cu");
    assert_contains(outcome.errors, "--> main.cu:7:");
    assert_contains(outcome.errors, "--> main.cu:8:");
    assert_contains(outcome.errors, "--> main.cu:9:");
    assert_int_equal(count_occurrences(outcome.errors, "[race]"), 3);
}

TEST(a_function_of_another_file_needs_relocatable_code) {
    Surroundings there = {.folder = scratch_folder()};
    write_in(there.folder, "one.cu", "__device__ int one() { return 1; }\n");
    write_in(there.folder, "main.cu",
             "__device__ int one();\n"
             "__global__ void call() { one(); }\n"
             "int main() { call<<<1, 1>>>(); }\n");
    assert_status(RUN_IN(there, warpstep_path(), "with", "nvcc", "one.cu", "main.cu"), 0);
    Outcome outcome = RUN_IN(there, "./a.out");
    assert_status(outcome, 2);
    assert_contains(outcome.errors, "calling 'one' in another file without -rdc=true");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(findings_stay_at_the_users_lines),
        cmocka_unit_test(only_a_librarys_own_ordering_is_trusted),
        cmocka_unit_test(a_function_of_another_file_needs_relocatable_code),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
