// From a command's operands to a Program: sources are built, and then opened as any built program
// is.
#include "sim/front/compile.h"

#include "sim/front/compile/build.h"
#include "sim/front/compile/object_file.h"

static char *read_flags(Flags *flags, const CompileOptions *options) {
    for (size_t i = 0; i < options->source_count; i++) {
        char ***list = is_linker_input(options->sources[i]) ? &flags->link_words : &flags->sources;
        arrput(*list, format_text("%s", options->sources[i]));
    }
    for (size_t i = 0; i < options->define_count; i++)
        arrput(flags->macros, format_text("-D%s", options->defines[i]));
    for (size_t i = 0; i < options->include_folder_count; i++)
        arrput(flags->include_folders, format_text("%s", options->include_folders[i]));
    char *refusal = flags_read(flags, options->flags, options->flag_count);
    char *error = refusal ? format_text("warpstep: error: %s\n", refusal) : NULL;
    if (options->warp_size) flags->warp_size = options->warp_size;
    free(refusal);
    return error;
}

static char *build_kernels(Program *program, Build *build) {
    char *error = build_device_sides(build), *bytes = NULL;
    if (error) return error;
    for (size_t i = 0; i < arrlenu(build->units); i++)
        build_package(build, &build->units[i], &bytes);
    arrput(program->sections, duplicate(bytes, arrlenu(bytes)));
    packages_read(&program->packages, arrlast(program->sections), arrlenu(bytes));
    arrfree(bytes);
    return NULL;
}

// Of a __device__ variable that is defined twice, the loader knows the lines and the linker does
// not.
static char *prefer_loaders_error(Program *program, const Build *build, char *error) {
    for (size_t i = 0; i < arrlenu(build->units); i++) {
        char *object = job_output(&build->units[i].object);
        free(program_add_packages(program, object));
        free(object);
    }
    char *better = program_load(program, false);
    if (better) free(error);
    return better ? better : error;
}

static char *build_program(Program *program, Build *build) {
    char *error = build_objects(build);
    if (error) return error;
    error = build_link(build);
    if (error) return prefer_loaders_error(program, build, error);
    char *executable = job_output(&build->link);
    error = program_open(program, executable, build->flags->link_words != NULL);
    free(executable);
    return error;
}

static char *build_sources(Program *program, const CompileOptions *options) {
    Flags flags = {.driver = DRIVER_WARPSTEP};
    Build build = {&flags, program->cache, .interrupt = options->interrupt};
    char *error = read_flags(&flags, options);
    if (!error) error = (options->device_only ? build_kernels : build_program)(program, &build);
    program->warnings = format_text("%s", build.warnings ? build.warnings : "");
    build_free(&build);
    flags_free(&flags);
    return error;
}

static char *open_built(Program *program, const CompileOptions *options) {
    const char *path = options->sources[0];
    program->is_built = true;
    program->warnings = format_text("%s", "");
    if (options->define_count || options->include_folder_count || options->flag_count)
        return format_text("%s: error: the program is built already, so a compiler's flags cannot "
                           "change it\n",
                           path);
    return program_open(program, path, true);
}

static char *check_warp_size(const Program *program, const CompileOptions *options) {
    if (!options->warp_size || options->warp_size == program->warp_size) return NULL;
    return format_text("%s: error: it was built for warps of %u lanes\n"
                       "help: build it again with: warpstep with --warp-size %u make -B\n",
                       options->sources[0], program->warp_size, options->warp_size);
}

Program *program_compile(const CompileOptions *options, char **error) {
    Program *program = allocate(1, sizeof *program);
    program->cache = cache_open(options->cache_folder);
    const char *first = options->sources[0];
    bool is_built = options->source_count == 1 && !is_source_name(first) &&
                    !is_linker_input(first) && is_elf_file(first);
    *error = is_built ? open_built(program, options) : build_sources(program, options);
    if (!*error) *error = program_load(program, options->keep_all_variables);
    if (!*error) *error = check_warp_size(program, options);
    const char *refusal = !*error && options->device_only ? program_lower_all(program) : NULL;
    if (refusal) *error = format_text("%s\n", refusal);
    if (!*error) return program;
    program_free(program);
    return NULL;
}
