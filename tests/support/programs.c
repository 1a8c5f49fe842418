#include "tests/support/programs.h"

static Program *compile(const char *source, unsigned warp_size, bool device_only) {
    const char *path = scratch_file("test.cu", source);
    CompileOptions options = {.sources = &path,
                              .source_count = 1,
                              .warp_size = warp_size,
                              .keep_all_variables = true,
                              .device_only = device_only};
    char *error = NULL;
    Program *program = program_compile(&options, &error);
    if (!program) fail_msg("%s", keep(error));
    return program;
}

Module *load_kernels(const char *source, unsigned warp_size) {
    Program *program = compile(source, warp_size, true);
    if (!program) return NULL;
    Module *module = program->module;
    program->module = NULL;
    program_free(program);
    return module;
}

Program *compile_text(const char *source, unsigned warp_size) {
    return compile(source, warp_size, false);
}

const Kernel *kernel_named(const Module *module, const char *name) {
    for (size_t i = 0; i < arrlenu(module->kernels); i++)
        if (!strcmp(module->kernels[i].name, name)) return &module->kernels[i];
    fail_msg("no kernel is named %s", name);
    return NULL;
}
