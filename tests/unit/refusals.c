// What kernels may not use is refused by name, at the user's line.
#include "tests/support/programs.h"

static const char *compile_error(const char *statement) {
    const char *path = scratch_file(
        "test.cu",
        keep(format_text("__global__ void kernel(int *p, int n) {\n%s\n}\n", statement)));
    char *error = NULL;
    Program *program = program_compile(
        &(CompileOptions){.sources = &path, .source_count = 1, .device_only = true}, &error);
    if (program) program_free(program);
    return error ? keep(error) : "";
}

TEST(each_is_named) {
    static const char *const cases[][2] = {
        {"atomicExch((int4 *)p, int4{});", "an atomic of 16 bytes is not supported"},
        {"atomicCAS((__int128 *)p, n, n);", "an atomic of 16 bytes is not supported"},
        {"asm(\"wgmma.fence.sync.aligned;\");", "PTX 'wgmma.fence.sync.aligned' is not supported"},
        {"asm(\"prmt.b32.f4e %0, %0, 1, 2;\" : \"+r\"(n));", "PTX 'prmt.b32.f4e' is not supported"},
        {"asm(\"wgmma.commit_group.sync.aligned;\");", "PTX 'wgmma.commit_group.sync.aligned'"},
        {"asm(\"addc.u32 %0, %0, 1;\" : \"+r\"(n));", "PTX 'addc.u32'"},
        {"asm(\"mov.u32 %0, %%envreg3;\" : \"=r\"(n));", "with the register '%envreg3'"},
        {"asm(\"add.u32 %0 %0;\" : \"+r\"(n));", "PTX 'add.u32' written in this way"},
        {"asm(\"bra ELSEWHERE;\");", "PTX 'bra' out of its asm statement"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *error = compile_error(cases[i][0]);
        assert_contains(error, "test.cu:2:");
        assert_contains(error, cases[i][1]);
    }
}

TEST(ptx_that_no_kernel_reaches_is_let_be) {
    module_free(load_kernels("__device__ void unused() { asm(\"wgmma.fence.sync.aligned;\"); }\n"
                             "__global__ void kernel() { asm volatile(\"\" ::: \"memory\"); }",
                             32));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_is_named),
        cmocka_unit_test(ptx_that_no_kernel_reaches_is_let_be),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
