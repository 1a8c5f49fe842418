// `run --costs`, against counts from a real GPU and counts worked out by hand.
#include "tests/support/test.h"

#include <jansson.h>

typedef struct {
    json_t *report;
    const char *table;
} Costs;

static Costs costs_of(const char *program) {
    const char *path = keep(format_text("%s/costs.json", scratch_folder()));
    Outcome outcome = WARPSTEP("run", "--costs", "--json", path, program);
    assert_status(outcome, 0);
    return (Costs){json_load_file(path, 0, NULL), outcome.errors};
}

static json_t *kernel_of(Costs costs, const char *name) {
    json_t *kernels = json_object_get(costs.report, "costs");
    for (size_t i = 0; i < json_array_size(kernels); i++) {
        json_t *kernel = json_array_get(kernels, i);
        if (!strcmp(json_string_value(json_object_get(kernel, "kernel")), name)) return kernel;
    }
    fail_msg("no costs for %s", name);
    return NULL;
}

static json_int_t total(Costs costs, const char *kernel, const char *counter) {
    return json_integer_value(
        json_object_get(json_object_get(kernel_of(costs, kernel), "total"), counter));
}

static json_int_t depth(Costs costs, const char *kernel) {
    return json_integer_value(json_object_get(kernel_of(costs, kernel), "depth"));
}

// Measured with Nsight Compute on an H100: see docs/costs.md.
TEST(banks_and_sectors_are_those_of_the_hardware) {
    static const struct {
        const char *kernel;
        int conflicts, sectors;
    } MEASURED[] = {
        {"copy<1, 0>", 0, 8},
        {"copy<1, 1>", 0, 9},
        {"copy<2, 0>", 0, 12},
        {"copy<32, 0>", 0, 36},
        {"strided<float, 1>", 0, 8},
        {"strided<float, 2>", 2, 8},
        {"strided<float, 32>", 62, 8},
        {"strided<float, 33>", 0, 8},
        {"strided<char, 1>", 0, 2},
        {"strided<double, 1>", 0, 16},
        {"strided<double, 2>", 4, 16},
        {"strided<float4, 1>", 0, 32},
        {"strided<float4, 2>", 8, 32},
        {"broadcast<float, 32>", 0, 8},
        {"broadcast<float4, 4>", 0, 32},
        {"transpose_directly", 0, 4608},
        {"transpose<0>", 3968, 1024},
        {"transpose<1>", 0, 1024},
    };
    Costs costs = costs_of("bench/costs.cu");
    for (size_t i = 0; i < COUNT_OF(MEASURED); i++) {
        assert_int_equal(total(costs, MEASURED[i].kernel, "bank_conflicts"), MEASURED[i].conflicts);
        assert_int_equal(total(costs, MEASURED[i].kernel, "sectors"), MEASURED[i].sectors);
    }
    assert_contains(costs.table, "costs of transpose<0>: 1 launch, 4 blocks, 4096 threads\n");
    assert_contains(costs.table,
                    "3968            out[(left + y) * SIDE + top + x] = tile[x][y];\n");
    json_decref(costs.report);
}

// Likewise. In each, one warp makes one request that could conflict.
TEST(wide_loads_pair_up_and_arrays_share_the_banks) {
    static const struct {
        const char *kernel;
        int conflicts;
    } MEASURED[] = {
        {"paired<double, 16, 16, 1>", 1},
        {"paired<double, 32, 0, 1>", 0},
        {"paired<double, 32, 0, 4>", 3},
        {"paired<float4, 8, 8, 1>", 2},
        {"paired<float4, 32, 0, 2>", 2},
        {"either_array", 1},
        {"largest", 31},
    };
    Costs costs = costs_of("tests/estimate/banks.cu");
    for (size_t i = 0; i < COUNT_OF(MEASURED); i++)
        assert_int_equal(total(costs, MEASURED[i].kernel, "bank_conflicts"), MEASURED[i].conflicts);
    assert_int_equal(total(costs, "count", "bank_conflicts"), 0);
    assert_contains(costs.table, "estimate for largest: ");
    json_decref(costs.report);
}

static const char PROGRAM[] =
    "__global__ void saxpy(float *x, int n) {\n"
    "    int i = blockIdx.x * 64 + threadIdx.x;\n"
    "    if (i < n) x[i] = fmaf(x[i], 2, 1) * 3;\n"
    "}\n"
    "__global__ void count(int *bins) { atomicAdd(&bins[threadIdx.x % 4], 1); }\n"
    "__global__ void claim(int *bins) { atomicCAS(&bins[8 + threadIdx.x / 16], 0, 1); }\n"
    "__device__ void chain(int *p) { for (int i = 0; i < 1000; i++) *p += i; }\n"
    "__global__ void one(int *p) { chain(p); }\n"
    "__global__ void side_by_side(int *p) { chain(p + threadIdx.x); }\n"
    "__global__ void in_turn(int *p) {\n"
    "    for (int t = 0; t < 64; t += 16) {\n"
    "        if (threadIdx.x == t) chain(p + blockIdx.x);\n"
    "        __syncthreads();\n"
    "    }\n"
    "}\n"
    "int main() {\n"
    "    int *p;\n"
    "    cudaMalloc(&p, 512);\n"
    "    cudaMemset(p, 0, 512);\n"
    "    count<<<1, 64>>>(p);\n"
    "    claim<<<1, 32>>>(p);\n"
    "    saxpy<<<2, 64>>>((float *)p, 80);\n"
    "    one<<<1, 1>>>(p);\n"
    "    for (int i = 0; i < 2; i++) side_by_side<<<1, 64>>>(p);\n"
    "    in_turn<<<3, 64>>>(p);\n"
    "    return cudaDeviceSynchronize();\n"
    "}\n";

TEST(the_other_counters) {
    Costs costs = costs_of(scratch_file("counted.cu", PROGRAM));
    assert_int_equal(total(costs, "saxpy", "flops"), 80 * 3);
    assert_int_equal(total(costs, "saxpy", "bytes_read"), 80 * 4);
    assert_int_equal(total(costs, "saxpy", "bytes_written"), 80 * 4);
    assert_int_equal(total(costs, "saxpy", "branches"), 4);
    assert_int_equal(total(costs, "saxpy", "divergent_branches"), 1);
    assert_int_equal(total(costs, "count", "atomics"), 64);
    assert_int_equal(total(costs, "count", "contended_atomics"), 2 * 28);
    assert_int_equal(total(costs, "claim", "global_requests"), 1);
    assert_int_equal(total(costs, "claim", "contended_atomics"), 30);
    assert_int_equal(total(costs, "in_turn", "barriers"), 3 * 4);

    json_int_t chain = depth(costs, "one");
    assert_int_equal(chain, total(costs, "one", "work"));
    assert_in_range(chain, 3000, 10000);
    assert_in_range(depth(costs, "side_by_side"), 2 * chain, 3 * chain);
    assert_in_range(depth(costs, "in_turn"), 4 * chain, 5 * chain);
    assert_true(total(costs, "side_by_side", "work") >= 128 * chain);
    json_decref(costs.report);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(banks_and_sectors_are_those_of_the_hardware),
        cmocka_unit_test(wide_loads_pair_up_and_arrays_share_the_banks),
        cmocka_unit_test(the_other_counters),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
