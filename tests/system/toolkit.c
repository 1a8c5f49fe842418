// Our nvcc and hipcc, as build files use them, and the programs that they build.
#include "tests/support/test.h"

// Runs a shell's script with our toolkit. In it, $0 is warpstep.
static Outcome with_toolkit(const char *folder, const char *script) {
    return RUN_IN((Surroundings){.folder = folder}, warpstep_path(), "with", "sh", "-ec", script,
                  warpstep_path());
}

static Outcome alone(const char *folder, const char *script) {
    return RUN_IN((Surroundings){.folder = folder}, "sh", "-ec", script, warpstep_path());
}

static void assert_prints(Outcome outcome, const char *output) {
    assert_status(outcome, 0);
    assert_string_equal(outcome.errors, "");
    assert_string_equal(outcome.output, output);
}

// The path has "/usr/include/" in it, which does not make the sources a library's.
static const char *copy_of_project(const char *name) {
    const char *folder = keep(format_text("%s/usr/include", scratch_folder()));
    assert_true(make_folders(folder));
    assert_status(RUN("cp", "-R", "tests/projects", folder), 0);
    return keep(format_text("%s/projects/%s", folder, name));
}

static void assert_lab_is_checked(const char *folder) {
    assert_prints(alone(folder, "./lab"), "./lab: 683 1\n");
    Outcome careless = alone(folder, "lab=$PWD/lab; cd /; \"$lab\" careless");
    assert_status(careless, 1);
    assert_contains(careless.errors, "error[race]");
    assert_contains(careless.errors, "sources/stencil.cu:7:");
    assert_contains(careless.errors, "cells[t] += left;");
}

TEST(builds_a_makefile_project) {
    const char *folder = copy_of_project("make");
    assert_status(with_toolkit(folder, "make"), 0);
    assert_lab_is_checked(folder);
    assert_string_equal(contents_of(keep(format_text("%s/weights.d", folder))),
                        "weights.o : ../sources/weights.cu \\\n    "
                        "../sources/stencil.h\n\n../sources/stencil.h:\n");

    assert_prints(alone(folder, "WARPSTEP_OPTIONS='--no-checks --json \"a b\"' ./lab careless "
                                ">/dev/null; test -s 'a b'"),
                  "");
    assert_contains(alone(folder, "\"$0\" run lab -- careless").errors, "error[race]");
    assert_contains(alone(folder, "\"$0\" show lab").output, "add_left_kernel<<<1,64>>>");
    assert_contains(alone(folder, "\"$0\" step lab --keys n").output, "int left = t ?");
    assert_contains(alone(folder, "\"$0\" run lab --warp-size 64").errors, "built for warps of 32");
    assert_contains(alone(folder, "\"$0\" run lab -DWEIGHT=2").errors, "built already");
}

TEST(builds_a_cmake_project) {
    const char *folder = copy_of_project("cmake");
    assert_status(with_toolkit(folder, "cmake ."), 0);
    assert_status(alone(folder, "make"), 0); // CMake remembers the toolkit
    assert_lab_is_checked(folder);
}

TEST(files_keep_their_own_names_and_a_shared_library_its_lines) {
    const char *folder = scratch_folder();
    write_in(folder, "part.cu",
             "__constant__ int number;\n"
             "__device__ int twice(int x) { return 2 * x + PART; }\n"
             "static __global__ void kernel() { printf(\"%d \", twice(number)); }\n"
             "void NAME(int n) {\n"
             "    cudaMemcpyToSymbol(number, &n, sizeof n);\n"
             "    kernel<<<1, 1>>>();\n"
             "    if (PART) kernel<<<1, 5000>>>();\n"
             "    cudaDeviceSynchronize();\n"
             "}\n");
    // nvcc gives this to the host compiler, so CUDA's names are free in it.
    write_in(folder, "main.cpp",
             "struct float2 { int umin; };\nvoid a(int), b(int);\n"
             "int main() { a(float2{10}.umin); b(20); }\n");
    assert_prints(with_toolkit(folder,
                               "nvcc -c -DPART=0,NAME=a part.cu -o a.o\n"
                               "echo '-shared -Xcompiler -fPIC\n-DPART=1 \"-DNAME=b\"' >flags\n"
                               "nvcc --options-file flags part.cu -o libb.so\n"
                               "nvcc main.cpp a.o -L. -lb -Xlinker -rpath,$PWD -o lab"),
                  "");
    Outcome outcome = alone(folder, "./lab");
    assert_status(outcome, 1);
    assert_string_equal(outcome.output, "20 41 ");
    assert_contains(outcome.errors, "--> part.cu:7:");
}

TEST(host_openmp_runs_whoever_links_it) {
    const char *folder = scratch_folder();
    write_in(
        folder, "a.cu",
        "#include <omp.h>\n__global__ void add(int *sum, int n) { atomicAdd(sum, n); }\n"
        "int main() {\n    int *sum;\n    cudaMallocManaged(&sum, 4);\n    *sum = 0;\n"
        "#pragma omp parallel num_threads(3)\n    add<<<1, 1>>>(sum, 1 << omp_get_thread_num());\n"
        "    cudaDeviceSynchronize();\n    printf(\"%d\\n\", *sum);\n}\n");
    assert_prints(with_toolkit(folder,
                               "nvcc -Xcompiler -fopenmp -c a.cu; nvcc a.o -lgomp; ./a.out\n"
                               "g++ -fopenmp -lgomp a.o -lcudart; ./a.out"),
                  "7\n7\n");
}

TEST(each_compiler_shows_its_own_macros) {
    const char *folder = scratch_folder();
    write_in(folder, "a.cpp",
             "__global__ void k() {\n"
             "#if defined(__CUDA_ARCH__) && defined(__NVCC__) && !defined(__HIP__)\n"
             "    printf(\"cuda %d %ld\\n\", __CUDA_ARCH__, __cplusplus);\n"
             "#elif defined(__HIP_DEVICE_COMPILE__) && defined(__HIP__) && !defined(__CUDACC__)\n"
             "    printf(\"hip %d\\n\", warpSize);\n"
             "#endif\n}\nint main() { k<<<1, 1>>>(); cudaDeviceSynchronize(); }\n");
    assert_prints(with_toolkit(folder, "nvcc -x cu -std=c++20 -arch=sm_80 -w a.cpp -run\n"
                                       "hipcc --offload-arch=gfx90a -w a.cpp; ./a.out 2>/dev/null"),
                  "cuda 800 202002\nhip 64\n");
}

TEST(plain_c_can_call_the_runtime) {
    const char *folder = scratch_folder();
    write_in(
        folder, "a.c",
        "#include <cuda_runtime_api.h>\n#include <stdio.h>\n"
        "int main(void) {\n    struct cudaDeviceProp card;\n    float2 pair = make_float2(1, 2);\n"
        "    cudaGetDeviceProperties(&card, 0);\n    printf(\"%d %g\\n\", card.warpSize, "
        "pair.y);\n}\n");
    assert_prints(with_toolkit(folder, "gcc -std=c99 -Wall -Wextra a.c -lcudart; ./a.out"),
                  "32 2\n");
}

TEST(plain_cxx_can_convert_short_floats) {
    const char *folder = scratch_folder();
    write_in(folder, "a.cpp",
             "#include <cuda_bf16.h>\n#include <cuda_fp16.h>\n#include <cstdio>\n"
             "int main() { std::printf(\"%g %g\\n\", __half2float(__float2half(2049.0f)), "
             "(float)__nv_bfloat16(257)); }\n");
    assert_prints(with_toolkit(folder, "g++ -std=c++11 -Wall a.cpp; ./a.out"), "2048 256\n");
}

TEST(mistakes_are_named_and_cost_nothing) {
    const char *folder = scratch_folder(), *text = "#include \"f.h\"\nint main() {}\n";
    const char *source = write_in(folder, "a.cu", text);
    write_in(folder, "f.h", "\n__device__ int f() { return 1; }\n");
    write_in(folder, "b.cu", "#include \"f.h\"\n");
    static const char *const CASES[][2] = {
        {"nvcc -o a.cu b.cu", "-o would overwrite a source file"},
        {"nvcc -ptx a.cu", "-ptx is not supported"},
        {"nvcc --frobnicate a.cu", "the flag --frobnicate is not supported"},
        {"nvcc", "no input files"},
        {"nvcc -rdc=true a.cu b.cu", "f.h:2: error: f is defined twice"},
        {"nvcc -c a.cu -o /dev/full", "/dev/full: error: cannot write it"},
        {"nvcc a.cu; sed 's/package 1/package 0/' a.out >old; chmod +x old; ./old",
         "another version of warpstep"},
        {"WARPSTEP_OPTIONS=--sed=1 ./a.out", "did you mean --seed?"},
        {"\"$0\" with no-such-command", "cannot run no-such-command"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Outcome outcome = with_toolkit(folder, CASES[i][0]);
        assert_int_not_equal(outcome.status, 0);
        assert_contains(outcome.errors, CASES[i][1]);
    }
    assert_string_equal(contents_of(source), text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(builds_a_makefile_project),
        cmocka_unit_test(builds_a_cmake_project),
        cmocka_unit_test(files_keep_their_own_names_and_a_shared_library_its_lines),
        cmocka_unit_test(host_openmp_runs_whoever_links_it),
        cmocka_unit_test(each_compiler_shows_its_own_macros),
        cmocka_unit_test(plain_c_can_call_the_runtime),
        cmocka_unit_test(plain_cxx_can_convert_short_floats),
        cmocka_unit_test(mistakes_are_named_and_cost_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
