#include "sim/native/compiler.h"

#include "sim/front/compile.h"
#include "sim/front/compile/job.h"
#include "sim/native/generate.h"
#include "sim/resources.h"

#include <dlfcn.h>

struct Compilation {
    Cache *cache;
    Job job;
    char *text; // NULL unless the job is still to be finished
    void *library;
    NativeCode code;
};

static void describe_job(Job *job, const char *text, char *formulas) {
    static const char *const FLAGS[] = {"-xir",
                                        "-",
                                        "-O2",
                                        "-ffp-contract=off",
                                        "-fno-unroll-loops",
                                        "-fno-vectorize",
                                        "-fno-slp-vectorize",
                                        "-fPIC",
                                        "-shared",
                                        "-nostdlib",
                                        "-Wno-override-module",
                                        "-Xclang",
                                        "-mlink-builtin-bitcode",
                                        "-Xclang"};
    job_add(job, "%s", clang_command());
    job_add_all(job, FLAGS, COUNT_OF(FLAGS));
    job_add(job, "%s", formulas);
    job_add_processor(job);
    arrput(job->inputs, formulas);
    job_give_input(job, NULL, text, strlen(text));
    job_depends_on(job, text);
}

Compilation *compilation_start(const Launch *launch, Cache *cache) {
    Compilation *compilation = allocate(1, sizeof *compilation);
    compilation->cache = cache;
    Plan plan;
    char *formulas = plan_kernel(&plan, launch) ? resource_path("formulas.bc") : NULL;
    if (formulas) {
        compilation->text = generate_code(&plan, &compilation->code);
        describe_job(&compilation->job, compilation->text, formulas);
        job_find(&compilation->job, cache);
        job_start(&compilation->job, cache);
    }
    plan_free(&plan);
    return compilation;
}

static void finish_job(Compilation *compilation, const volatile sig_atomic_t *interrupt) {
    job_finish(&compilation->job, compilation->cache, interrupt);
    arrfree(compilation->text);
}

const NativeCode *compilation_result(Compilation *compilation, const Machine *machine) {
    if (compilation->text) {
        finish_job(compilation, machine->interrupt);
        char *path = compilation->job.done ? job_output(&compilation->job) : NULL;
        compilation->library = path ? dlopen(path, RTLD_NOW) : NULL;
        void *function = compilation->library ? dlsym(compilation->library, "run") : NULL;
        memcpy((void *)&compilation->code.function, (const void *)&function, sizeof function);
        free(path);
    }
    return compilation->code.function ? &compilation->code : NULL;
}

void compilation_free(Compilation *compilation) {
    static const volatile sig_atomic_t AT_ONCE = 1;
    if (compilation->text) finish_job(compilation, &AT_ONCE);
    if (compilation->library) dlclose(compilation->library);
    job_free(&compilation->job);
    free(compilation->code.ignores_result);
    free(compilation);
}
