// export, gpu, diff and make run-gpu, without a GPU. A stand-in toolkit keeps the real one out.
#include "tests/support/test.h"

#include <sys/stat.h>
#include <unistd.h>

static const char PROGRAM[] =
    "#include \"../common/step.h\"\n"
    "#include <cstdio>\n"
    "__global__ void count(int *out, int *order, int *next) {\n"
    "    __shared__ int tile[2][2];\n"
    "    int t = threadIdx.x;\n"
    "    if (t < 3) tile[t / 2][t % 2] = step(t);\n"
    "    __syncthreads();\n"
    "    out[t] = tile[1][0];\n"
    "    order[t] = atomicAdd(next, 1);\n"
    "}\n"
    "int main(int words, char **) {\n"
    "    int *out, *order, *next;\n"
    "    cudaMalloc(&out, 32), cudaMalloc(&order, 32), cudaMalloc(&next, 4);\n"
    "    cudaMemset(next, 0, 4);\n"
    "    count<<<words - 1, 8>>>(out, order, next);\n"
    "    puts(\"hello\");\n"
    "    return cudaDeviceSynchronize();\n"
    "}\n";

// It "links" a program that runs $ON_THE_GPU.
static const char STAND_IN_NVCC[] =
    "#!/bin/bash\n"
    "echo \"$*\" >>\"$0.log\"\n"
    "out=${*: -1}\n"
    "[[ $out != *.o ]] || exec cc -c -x c /dev/null -o \"$out\"\n"
    "printf '#!/bin/bash\\neval \"$ON_THE_GPU\"\\n' >\"$out\" && chmod +x \"$out\"\n";

static const char *path_in(const char *folder, const char *name) {
    return keep(format_text("%s/%s", folder, name));
}

static void write_script(const char *folder, const char *name, const char *text) {
    assert_int_equal(chmod(write_in(folder, name, text), 0755), 0);
}

// A machine with a stand-in GPU that runs a shell command, or with no GPU if that is NULL.
static Surroundings machine_with(const char *tools, const char *on_the_gpu) {
    write_script(tools, "nvcc", STAND_IN_NVCC);
    write_script(tools, "rocminfo", "#!/bin/sh\nexit 1\n");
    write_script(tools, "nvidia-smi",
                 on_the_gpu ? "#!/bin/sh\necho 8.6, 550.1\n" : "#!/bin/sh\nexit 9\n");
    return (Surroundings){
        .setup = keep(format_text("export PATH='%s':$PATH ON_THE_GPU='%s'; unset MAKEFLAGS", tools,
                                  on_the_gpu ? on_the_gpu : ""))};
}

static const char *write_program(void) {
    const char *folder = scratch_folder();
    write_in(folder, "common/step.h",
             "#include <scale.h>\n__device__ int step(int t) { return scale(t); }\n");
    write_in(folder, "my headers/scale.h", "#define scale(t) ((t) * max(FACTORS))\n");
    write_in(folder, "main/it's \"mine\".cu", PROGRAM);
    return folder;
}

#define SOURCE_ARGUMENTS "main/it's \"mine\".cu", "-I", "my headers"

TEST(an_export_is_self_contained_and_compares) {
    const char *folder = write_program(), *tools = scratch_folder();
    Surroundings there = {.folder = folder};
    Outcome outcome = RUN_IN(there, warpstep_path(), "export", SOURCE_ARGUMENTS, "-DFACTORS=1,5",
                             "-o", "an export", "--", "it's $one word");
    assert_status(outcome, 0);
    assert_lacks(outcome.output, "hello");
    const char *export = path_in(folder, "an export");
    const char *trace = contents_of(path_in(export, "simulator.trace"));
    assert_contains(trace, "cells 4 : 0 5 10 ? #");
    assert_contains(trace, "\"out\" i32 cells 8 : 10*8 #");
    assert_contains(trace, "\"order\" i32 cells 8 : ~*8 #");
    assert_contains(trace, "\"next\" i32 cells 1 : 8 #");
    assert_contains(contents_of(path_in(export, "source/my headers/scale.h")), "FACTORS");
    assert_contains(contents_of(path_in(export, "source/common/step.h")), "step");
    assert_string_equal(contents_of(path_in(export, "source/warpstep-defines.h")),
                        "#define FACTORS 1,5\n");
    assert_contains(contents_of(path_in(export, "job.slurm")), "#SBATCH");
    assert_contains(contents_of(path_in(export, "colab.ipynb")), "nbformat");

    assert_status(RUN_IN(there, warpstep_path(), "export", SOURCE_ARGUMENTS, "-DFACTORS=1,6",
                         "--trace-only", "-o", "other.trace", "--", "word"),
                  0);
    outcome = RUN_IN(machine_with(tools, "echo \"[$1]\"; cp ../other.trace \"$WARPSTEP_TRACE\""),
                     "make", "-C", export);
    assert_status(outcome, 2);
    assert_contains(outcome.output, "[it's $one word]");
    assert_contains(outcome.output,
                    "block 0, barrier 1 (line 7), array tile, cell 1: first 5, second 6");
    assert_contains(contents_of(path_in(export, "build/source/main/it_s__mine_.cu")),
                    "tile[2][2]; WARPSTEP_SHARED(tile, 0)\n");
    assert_contains(contents_of(path_in(tools, "nvcc.log")), "-arch=sm_86");
    assert_lacks(contents_of(path_in(tools, "nvcc.log")), "-rdc");
    assert_contains(trace, keep(format_text("source %.16s",
                                            contents_of(path_in(export, "build/source-hash")))));

    const char *reference = path_in(export, "simulator.trace");
    assert_status(WARPSTEP("diff", reference, reference), 0);
    assert_status(WARPSTEP("diff", reference, path_in(folder, "other.trace")), 1);
    outcome = WARPSTEP("diff", reference, path_in(export, "Makefile"));
    assert_status(outcome, 2);
    assert_contains(outcome.errors, "Makefile:1: this is not a warpstep trace");

    outcome = RUN_IN(machine_with(tools, NULL), "make", "-C", export);
    assert_contains(outcome.errors, "No GPU");
    assert_lacks(outcome.errors, "No toolkit");
}

static const char SMALL_PROGRAM[] = "__global__ void k(int *p) { *p = 1; }\n"
                                    "int main() { int *p; cudaMalloc(&p, 4); k<<<1, 1>>>(p);\n"
                                    "             return cudaDeviceSynchronize(); }\n";

static const char NESTED_LAUNCHES[] = "__global__ void first(int *own) { *own = 1; }\n"
                                      "__global__ void child(int *cells, int depth) {\n"
                                      "    __shared__ int inner;\n"
                                      "    inner = depth;\n"
                                      "    __syncthreads();\n"
                                      "    cells[depth] = 10 * inner;\n"
                                      "    if (depth < 2) child<<<1, 1>>>(cells, depth + 1);\n"
                                      "}\n"
                                      "__global__ void parent(int *out) {\n"
                                      "    __shared__ int outer;\n"
                                      "    outer = 5;\n"
                                      "    __syncthreads();\n"
                                      "    out[0] = outer;\n"
                                      "    child<<<1, 1>>>(out, 1);\n"
                                      "}\n"
                                      "int main() {\n"
                                      "    int *own, *out;\n"
                                      "    cudaMalloc(&own, 4), cudaMalloc(&out, 12);\n"
                                      "    first<<<1, 1>>>(own);\n"
                                      "    parent<<<1, 1>>>(out);\n"
                                      "    first<<<1, 1>>>(own);\n"
                                      "    return cudaDeviceSynchronize();\n"
                                      "}\n";

TEST(a_kernels_launches_count_as_part_of_the_hosts) {
    const char *export = scratch_folder(), *tools = scratch_folder();
    assert_status(WARPSTEP("export", scratch_file("nested.cu", NESTED_LAUNCHES), "-o", export), 0);
    const char *trace = contents_of(path_in(export, "simulator.trace"));
    assert_contains(trace, "end launches 3 ");
    assert_int_equal(count_occurrences(trace, "buffer 1 "), 1);
    assert_contains(strstr(trace, "launch 2 \"parent\""), "\"out\" i32 cells 3 : 5 10 20 #");
    assert_contains(trace, "block 0 barriers 1 #");
    assert_lacks(trace, "inner");

    assert_status(RUN_IN(machine_with(tools, "true"), "make", "-C", export, "build"), 0);
    // Once to compile, and once to link.
    assert_int_equal(count_occurrences(contents_of(path_in(tools, "nvcc.log")), "-rdc=true"), 2);
}

TEST(a_program_needs_no_kernel_beside_a_librarys) {
    const char *export = scratch_folder();
    const char *program =
        scratch_file("scale.cu", "#include <cublas_v2.h>\n"
                                 "int main() {\n"
                                 "    float *x, two = 2;\n"
                                 "    cudaMalloc(&x, 8), cudaMemset(x, 0, 8);\n"
                                 "    cublasHandle_t handle;\n"
                                 "    cublasCreate(&handle);\n"
                                 "    return cublasSscal(handle, 2, &two, x, 1);\n"
                                 "}\n");
    assert_status(WARPSTEP("export", program, "-o", export), 0);
    const char *trace = path_in(export, "simulator.trace");
    Outcome outcome = WARPSTEP("diff", trace, trace);
    assert_status(outcome, 0);
    assert_contains(outcome.output, "no value was compared");
}

TEST(export_loses_nobodys_files) {
    const char *source = scratch_file("small.cu", SMALL_PROGRAM), *folder = scratch_folder();
    write_in(folder, "Makefile", "mine");
    assert_contains(WARPSTEP("export", source, "-o", folder).errors, "is not empty");
    assert_string_equal(contents_of(path_in(folder, "Makefile")), "mine");
    assert_contains(WARPSTEP("export", source, "-o", source).errors, "-o needs a folder");
    assert_contains(WARPSTEP("export", source, "--trace-only", "-o", source).errors, "overwrite");
    assert_string_equal(contents_of(source), SMALL_PROGRAM);

    const char *export = path_in(folder, "export");
    assert_status(WARPSTEP("export", source, "-o", export), 0);
    assert_status(WARPSTEP("export", source, "-o", export), 0);
    assert_status(RUN("touch", "-d", "1 minute", path_in(export, "source/small.cu")), 0);
    assert_contains(WARPSTEP("export", source, "-o", export).errors, "was edited");
}

TEST(export_refuses_what_it_cannot_trace) {
    const char *export = path_in(scratch_folder(), "export");
    const char *small = scratch_file("small.cu", SMALL_PROGRAM);
    assert_contains(WARPSTEP("export", small).errors, "needs -o DIR");
    assert_contains(WARPSTEP("export", small, "-o", export, "--limits", "rows=1").errors,
                    "--limits");
    const char *failing = scratch_file("failing.cu", "__global__ void k(int *p) { *p = 1; }\n"
                                                     "int main(int words, char **) {\n"
                                                     "    if (words > 1) k<<<1, 1>>>(nullptr);\n"
                                                     "    cudaDeviceSynchronize();\n"
                                                     "}\n");
    assert_contains(WARPSTEP("export", failing, "-o", export).errors, "launched no kernel");
    Outcome outcome = WARPSTEP("export", failing, "-o", export, "--", "launch");
    assert_status(outcome, 2);
    assert_contains(outcome.errors, "failing.cu:1");
    assert_int_not_equal(access(export, F_OK), 0);
}

TEST(gpu_stops_a_hung_program_and_cleans_up) {
    const char *temporary = scratch_folder();
    Surroundings machine = machine_with(scratch_folder(), "exec sleep 100");
    machine.setup = keep(format_text("%s; export TMPDIR='%s'", machine.setup, temporary));
    Outcome outcome = RUN_IN(machine, warpstep_path(), "gpu", "--time-limit", "1",
                             scratch_file("small.cu", SMALL_PROGRAM));
    assert_status(outcome, 2);
    assert_contains(outcome.errors, "stopped after 1 s");
    assert_int_equal(rmdir(temporary), 0);
}

TEST(what_is_missing_is_named) {
    Outcome outcome = RUN_IN(machine_with(scratch_folder(), NULL), warpstep_path(), "gpu",
                             scratch_file("small.cu", SMALL_PROGRAM));
    assert_status(outcome, 2);
    assert_contains(outcome.errors, "No GPU");
    assert_contains(outcome.errors, "warpstep export");

    outcome = RUN_IN(machine_with(scratch_folder(), "true"), "make", "run-gpu",
                     "GPU_COMPILER=no-such-nvcc");
    assert_contains(outcome.errors, "No toolkit: no-such-nvcc");
    assert_contains(outcome.errors, "warpstep export");
    assert_lacks(outcome.errors, "No GPU");
    assert_lacks(outcome.output, "match");
    assert_contains(RUN("make", "run-gpu", "LESSON=nonesuch").errors, "08-halo");
}

static void add_lesson(const char *root, const char *name, const char *program, const char *text) {
    const char *folder = path_in(path_in(root, "lessons"), name);
    write_in(folder, "program.cu", program);
    write_in(folder, "lesson.md", text);
    write_in(folder, "program.trace", contents_of("lessons/08-halo/program.trace"));
}

TEST(run_gpu_ends_with_a_table) {
    const char *root = scratch_folder();
    assert_status(RUN("ln", "-sr", "Makefile", "make", "gpu", "sim", root), 0);
    add_lesson(root, "01-crashes", "", "");
    add_lesson(root, "02-wide", "", "<!-- program main options=\"--warp-size 64\" -->\n");
    add_lesson(root, "03-kokkos", "#include <Kokkos_Core.hpp>\n", "");
    Surroundings machine =
        machine_with(scratch_folder(),
                     "[[ $0 == *crashes* ]] || cp \"$WARPSTEP_REFERENCE\" \"$WARPSTEP_TRACE\"");
    machine.folder = root;
    Outcome outcome = RUN_IN(machine, "make", "run-gpu");
    assert_status(outcome, 2);
    assert_contains(outcome.output, "01-crashes                  FAILED: no trace\n"
                                    "02-wide                     skipped: it needs 64-lane warps");
    assert_contains(outcome.output, "cells equal (through warpstep's subset headers)\n"
                                    "1 match, 1 fail, 1 skipped.");
    assert_contains(contents_of(path_in(root, "build/run-gpu/03-kokkos/source/RAJA/RAJA.hpp")),
                    "forall");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_export_is_self_contained_and_compares),
        cmocka_unit_test(a_kernels_launches_count_as_part_of_the_hosts),
        cmocka_unit_test(a_program_needs_no_kernel_beside_a_librarys),
        cmocka_unit_test(export_loses_nobodys_files),
        cmocka_unit_test(export_refuses_what_it_cannot_trace),
        cmocka_unit_test(gpu_stops_a_hung_program_and_cleans_up),
        cmocka_unit_test(what_is_missing_is_named),
        cmocka_unit_test(run_gpu_ends_with_a_table),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
