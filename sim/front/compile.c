// The steps from sources to a Program. Each is skipped if the cache has its result:
//
//   precompile headers --> compile host side   --> link
//   precompile headers --> compile device side --> load (never skipped)
#include "sim/front/compile.h"

#include "sim/files.h"
#include "sim/front/compile/clang.h"
#include "sim/front/compile/diagnostics.h"
#include "sim/front/compile/host.h"
#include "sim/front/load.h"
#include "sim/resources.h"

// One side of one source.
typedef struct {
    const Source *source;
    Side side;
    Job job;
    Job header;             // precompiles for it
    const Job *precompiled; // that job, or another unit's that is the same; may be NULL
} Unit;

typedef struct {
    const CompileOptions *options;
    Program *program;
    Clang clang;
    Source *sources;
    Unit *units;
} Build;

// Each step returns NULL, or the error.

static char *open_sources(Build *build) {
    size_t with_kernels = 0;
    for (size_t i = 0; i < build->options->source_count; i++) {
        char *error = source_open(arraddnptr(build->sources, 1), build->options->sources[i]);
        if (error) return error;
        for (size_t j = 0; j < i; j++)
            if (!strcmp(build->sources[i].path, build->sources[j].path))
                return format_text("%s: error: the file is named twice\n", build->sources[i].path);
        with_kernels += build->sources[i].language != LANGUAGE_C;
    }
    if (!with_kernels)
        return format_text("%s: error: a .c file holds only host code; kernels go in a .cu file\n",
                           build->options->sources[0]);
    char *error = clang_open(&build->clang, build->options);
    build->clang.joins_device_code = with_kernels > 1;
    return error;
}

static void plan_units(Build *build) {
    for (size_t i = 0; i < arrlenu(build->sources); i++)
        for (Side side = SIDE_HOST; side <= SIDE_DEVICE; side++) {
            Unit unit = {.source = &build->sources[i], .side = side};
            if (side == SIDE_HOST ? build->options->device_only
                                  : unit.source->language == LANGUAGE_C)
                continue;
            clang_compile(&build->clang, &unit.job, unit.source, i, side);
            job_find(&unit.job, build->program->cache);
            arrput(build->units, unit);
        }
}

static bool same_recipe(const Job *a, const Job *b) {
    size_t size = arrlenu(a->recipe.text);
    return size && size == arrlenu(b->recipe.text) && !memcmp(a->recipe.text, b->recipe.text, size);
}

// It is only a short cut: whatever goes wrong here, the compile itself will report.
static void precompile_headers(Build *build) {
    Cache *cache = build->program->cache;
    Job **jobs = NULL;
    for (size_t i = 0; i < arrlenu(build->units); i++) {
        Unit *unit = &build->units[i];
        if (unit->job.done || unit->source->language == LANGUAGE_C) continue;
        clang_precompile(&build->clang, &unit->header, unit->source, unit->side);
        const Unit *first = build->units;
        while (!same_recipe(&first->header, &unit->header)) first++;
        unit->precompiled = &first->header;
        if (first == unit && !job_find(&unit->header, cache) && cache_is_lasting(cache))
            arrput(jobs, &unit->header);
    }
    jobs_run(jobs, cache, build->options->interrupt);
    arrfree(jobs);
}

// `tidied` is what we made of the tool's messages. If that is nothing, they are shown as they are.
static char *explain_failure(const Job *job, char *tidied, const char *messages) {
    if (!job->failure && strstr(tidied, "error: ")) return tidied;
    free(tidied);
    if (job->failure) return format_text("warpstep: error: %s\n", job->failure);
    return format_text("warpstep: error: %s failed\n%.2000s", job->arguments[0], messages);
}

// Both sides parse the whole file and mostly say the same, so only the first is heard.
static char *collect_messages(Build *build) {
    char *warnings = NULL, *error = NULL;
    for (size_t i = 0; i < arrlenu(build->units) && !error; i++) {
        const Unit *unit = &build->units[i];
        if (unit->job.done && i && unit->source == unit[-1].source) continue;
        char *messages = job_messages(&unit->job);
        char *tidied = tidy_compiler_messages(messages, build->clang.header_folder);
        if (unit->job.done) {
            append_text(&warnings, "%s", tidied);
            free(tidied);
        } else {
            error = explain_failure(&unit->job, tidied, messages);
        }
        free(messages);
    }
    build->program->warnings = format_text("%s", warnings ? warnings : "");
    arrfree(warnings);
    return error;
}

static char *compile_units(Build *build) {
    Job **jobs = NULL;
    for (size_t i = 0; i < arrlenu(build->units); i++) {
        Unit *unit = &build->units[i];
        if (unit->job.done) continue;
        if (unit->precompiled && unit->precompiled->done)
            clang_force_precompiled(&unit->job, unit->precompiled);
        else
            clang_force_header(&build->clang, &unit->job, unit->source);
        arrput(jobs, &unit->job);
    }
    jobs_run(jobs, build->program->cache, build->options->interrupt);
    arrfree(jobs);
    return collect_messages(build);
}

static char **outputs_of(const Build *build, Side side) {
    char **paths = NULL;
    for (size_t i = 0; i < arrlenu(build->units); i++)
        if (build->units[i].side == side) arrput(paths, job_output(&build->units[i].job));
    return paths;
}

const char *program_lower_all(const Program *program) {
    const Kernel *kernels = program->module->kernels;
    for (const Kernel *kernel = kernels; kernel != END_OF(kernels); kernel++)
        if (!module_lower(program->loader, kernel, (StopCheck){0}))
            return module_refusal(program->loader, kernel);
    return NULL;
}

static char *load_device_side(Build *build) {
    Program *program = build->program;
    char **files = outputs_of(build, SIDE_DEVICE), *refusal = NULL;
    DeviceUnit *units = NULL;
    for (size_t i = 0; i < arrlenu(files); i++) {
        DeviceUnit unit = {.suffix = ""};
        unit.bitcode = read_file(files[i], &unit.size);
        arrput(units, unit);
    }
    const char *const folders[] = {build->clang.header_folder, "/usr/include", "/usr/lib",
                                   "/usr/bin"};
    for (size_t i = 0; i < COUNT_OF(folders); i++)
        arrput(program->library_folders, format_text("%s", folders[i]));
    program->loaded = (LoadOptions){units, arrlenu(units), program->library_folders,
                                    build->options->keep_all_variables};
    program->module = module_load(&program->loaded, &program->loader, &refusal);
    const char *fault = refusal;
    if (!fault && build->options->device_only) fault = program_lower_all(program);
    char *error = fault ? format_text("%s\n", fault) : NULL;
    free(refusal);
    free_texts(files);
    return error;
}

static char *start_link(Build *build, Job *link) {
    Program *program = build->program;
    char *library = resource_path("libhost.a");
    if (!library) return format_text("warpstep: error: lib/warpstep/libhost.a is missing\n");
    program->host_objects = outputs_of(build, SIDE_HOST);
    host_link(link, program->host_objects, library);
    free(library);
    if (job_find(link, program->cache)) return NULL;
    if (!host_link_complete(link, program->host_objects))
        return format_text("%s: error: the program has no main function\n",
                           build->options->sources[0]);
    job_start(link, program->cache);
    return NULL;
}

static char *link_and_load(Build *build) {
    Job link = {0};
    char *error = start_link(build, &link);
    if (!error) {
        error = load_device_side(build);
        job_finish(&link, build->program->cache, build->options->interrupt);
    }
    if (link.done) {
        build->program->executable = job_output(&link);
    } else if (!error) {
        char *messages = job_messages(&link);
        error = explain_failure(&link, tidy_linker_messages(messages), messages);
        free(messages);
    }
    job_free(&link);
    return error;
}

static void build_free(Build *build) {
    for (size_t i = 0; i < arrlenu(build->units); i++) {
        job_free(&build->units[i].job);
        job_free(&build->units[i].header);
    }
    for (size_t i = 0; i < arrlenu(build->sources); i++) source_free(&build->sources[i]);
    arrfree(build->units);
    arrfree(build->sources);
    clang_free(&build->clang);
}

Program *program_compile(const CompileOptions *options, char **error) {
    Build build = {.options = options, .program = allocate(1, sizeof(Program))};
    build.program->cache = cache_open(options->cache_folder);
    *error = open_sources(&build);
    if (!*error) {
        plan_units(&build);
        precompile_headers(&build);
        *error = compile_units(&build);
    }
    if (!*error) *error = options->device_only ? load_device_side(&build) : link_and_load(&build);
    build_free(&build);
    if (!*error) return build.program;
    program_free(build.program);
    return NULL;
}

void program_free(Program *program) {
    if (!program) return;
    module_loader_free(program->loader);
    module_free(program->module);
    DeviceUnit *units = (DeviceUnit *)program->loaded.units;
    for (size_t i = 0; i < arrlenu(units); i++) free((char *)units[i].bitcode);
    arrfree(units);
    free_texts(program->library_folders);
    free(program->executable);
    free(program->warnings);
    free_texts(program->host_objects);
    cache_close(program->cache);
    free(program);
}
