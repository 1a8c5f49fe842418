#include "sim/front/compile/build.h"

#include "sim/files.h"
#include "sim/front/compile/diagnostics.h"
#include "sim/front/compile/object_file.h"
#include "sim/front/compile/package.h"
#include "sim/toolchain.h"

#define FOR_EACH_UNIT(unit, build)                                                                 \
    for (Unit *unit = (build)->units; unit != END_OF((build)->units); unit++)

static char *open_sources(Build *build) {
    const Flags *flags = build->flags;
    size_t with_kernels = 0;
    for (size_t i = 0; i < arrlenu(flags->sources); i++) {
        arrput(build->units, (Unit){0});
        Source *source = &build->units[i].source;
        char *error = source_open(source, flags->sources[i], flags);
        if (error) return error;
        for (size_t j = 0; j < i; j++)
            if (!strcmp(source->path, build->units[j].source.path))
                return format_text("%s: error: the file is named twice\n", source->path);
        with_kernels += has_device_side(source);
    }
    bool is_ours = flags->driver == DRIVER_WARPSTEP;
    if (is_ours && !with_kernels && !flags->link_words)
        return format_text("%s: error: a .c file holds only host code; kernels go in a .cu file\n",
                           flags->sources[0]);
    char *error = clang_open(&build->clang, flags, build->cache, build->interrupt);
    build->clang.is_relocatable = flags->is_relocatable || (is_ours && with_kernels > 1);
    FOR_EACH_UNIT(unit, build) source_identify(&unit->source, flags, build->clang.is_relocatable);
    return error;
}

static bool is_pending(const Job *job) { return job->arguments && !job->done; }

// The first job that precompiles the same headers as this one, which may be itself.
static Job *first_like(const Build *build, const Job *job, Side side) {
    size_t size = arrlenu(job->recipe.text);
    for (Unit *unit = build->units;; unit++) {
        const char *text = unit->headers[side].recipe.text;
        if (arrlenu(text) == size && (!size || !memcmp(text, job->recipe.text, size)))
            return &unit->headers[side];
    }
}

// It is only a short cut: whatever goes wrong here, the compile itself will report.
static void precompile_headers(Build *build) {
    Job **jobs = NULL;
    FOR_EACH_UNIT(unit, build)
    for (Side side = 0; side < SIDE_COUNT && has_device_side(&unit->source); side++) {
        Job *job = &unit->headers[side];
        if (!is_pending(&unit->sides[side])) continue;
        clang_precompile(&build->clang, job, &unit->source, side);
        if (first_like(build, job, side) == job && !job_find(job, build->cache) &&
            cache_is_lasting(build->cache))
            arrput(jobs, job);
    }
    jobs_run(jobs, build->cache, build->interrupt);
    arrfree(jobs);
}

// Both sides parse the whole file and mostly say the same, so only the first is heard.
static char *collect_messages(Build *build, const Unit *unit) {
    char *error = NULL;
    bool is_heard = build->flags->hides_warnings;
    for (const Job *job = unit->sides; job < unit->sides + SIDE_COUNT && !error; job++) {
        if (!job->arguments || (job->done && is_heard)) continue;
        char *messages = job_messages(job);
        char *tidied = tidy_compiler_messages(messages, build->clang.library_folders);
        if (job->done)
            append_text(&build->warnings, "%s", tidied);
        else
            error = job_explain_failure(job, tidied);
        is_heard = true;
        free(tidied);
        free(messages);
    }
    return error;
}

static char *compile_sides(Build *build, bool with_host) {
    char *error = open_sources(build);
    if (error) return error;
    FOR_EACH_UNIT(unit, build)
    for (Side side = 0; side < SIDE_COUNT; side++) {
        bool has_both = has_device_side(&unit->source);
        if (side == SIDE_HOST ? has_both && !with_host : !has_both) continue;
        clang_compile(&build->clang, &unit->sides[side], &unit->source, side);
        job_find(&unit->sides[side], build->cache);
    }
    if (build->flags->stage != STAGE_PREPROCESS) precompile_headers(build);

    Job **jobs = NULL;
    FOR_EACH_UNIT(unit, build)
    for (Side side = 0; side < SIDE_COUNT; side++) {
        if (!is_pending(&unit->sides[side])) continue;
        const Job *header = first_like(build, &unit->headers[side], side);
        clang_complete(&build->clang, &unit->sides[side], &unit->source,
                       header->done ? header : NULL);
        arrput(jobs, &unit->sides[side]);
    }
    jobs_run(jobs, build->cache, build->interrupt);
    arrfree(jobs);
    FOR_EACH_UNIT(unit, build)
    if (!error) error = collect_messages(build, unit);
    return error;
}

void build_package(const Build *build, const Unit *unit, char **bytes) {
    const Job *host = &unit->sides[SIDE_HOST], *device = &unit->sides[SIDE_DEVICE];
    const char *folder = build->clang.working_folder, *path = unit->source.path;
    bool is_whole = *path == '/' || *folder != '/';
    char *source = format_text("%s%s%s", is_whole ? "" : folder, is_whole ? "" : "/", path);
    char *host_path = host->done ? job_output(host) : NULL;
    char *device_path = device->done ? job_output(device) : NULL;
    Package package = {source, warp_size_of(build->flags), .device.suffix = unit->source.suffix,
                       .library_folders = build->clang.library_folders};
    if (device_path) package.device.bitcode = read_file(device_path, &package.device.size);
    if (host_path) package.host_bitcode = object_section(host_path, ".llvmbc", &package.host_size);
    package_write(bytes, &package);
    free((char *)package.device.bitcode);
    free((char *)package.host_bitcode);
    free(device_path);
    free(host_path);
    free(source);
}

// What would otherwise be left to nvcc's device link, so that any linker can take the object.
static void mend_symbols(Job *job, const char *object) {
    ObjectSymbol *symbols = object_symbols(object);
    for (const ObjectSymbol *symbol = symbols; symbol != END_OF(symbols); symbol++) {
        // Relocatable code registers its kernels through names made from its file's.
        if (starts_with(symbol->name, "__cudaRegisterLinkedBinary"))
            job_add_unrecorded(job, "--redefine-sym=%s=__cudaRegisterLinkedBinary", symbol->name);
        if (starts_with(symbol->name, "__fatbinwrap"))
            job_add_unrecorded(job, "--localize-symbol=%s", symbol->name);
        // clang's OpenMP runs on LLVM's library, whose symbols have this version. gcc's library
        // may be linked too, and would tell every thread that it is thread 0.
        if (starts_with(symbol->name, "omp_") && !symbol->has_size && !strchr(symbol->name, '.'))
            job_add_unrecorded(job, "--redefine-sym=%s=%s@VERSION", symbol->name, symbol->name);
    }
    object_symbols_free(symbols);
}

static void plan_object(Build *build, Unit *unit) {
    Job *job = &unit->object;
    char *host = job_output(&unit->sides[SIDE_HOST]);
    job_add_all(job, (const char *[]){OBJCOPY_COMMAND, "--remove-section=.llvmbc", host}, 3);
    job->output_is_operand = true;
    // A job's folder names its cache entry, and so stands for its contents.
    if (unit->sides[SIDE_DEVICE].done) job_depends_on(job, unit->sides[SIDE_DEVICE].folder);
    arrput(job->inputs, format_text("%s", unit->source.path));
    if (!job_find(job, build->cache)) {
        char *package = NULL;
        build_package(build, unit, &package);
        job_give_input(job, "--add-section=" PACKAGE_SECTION "=", package, arrlenu(package));
        arrfree(package);
        mend_symbols(job, host);
    }
    free(host);
}

static char *make_objects(Build *build) {
    char *error = compile_sides(build, true);
    if (error) return error;
    Job **jobs = NULL;
    FOR_EACH_UNIT(unit, build) {
        plan_object(build, unit);
        arrput(jobs, &unit->object);
    }
    jobs_run(jobs, build->cache, build->interrupt);
    arrfree(jobs);
    FOR_EACH_UNIT(unit, build)
    if (!unit->object.done) return job_explain_failure(&unit->object, "");
    return NULL;
}

char *build_device_sides(Build *build) { return compile_sides(build, false); }

char *build_objects(Build *build) {
    char *error = make_objects(build);
    if (!error || !cache_give_up_if_full(build->cache)) return error;
    free(error);
    build_free(build);
    *build = (Build){build->flags, build->cache, .interrupt = build->interrupt};
    return make_objects(build);
}

void build_free(Build *build) {
    FOR_EACH_UNIT(unit, build) {
        for (Side side = 0; side < SIDE_COUNT; side++) {
            job_free(&unit->sides[side]);
            job_free(&unit->headers[side]);
        }
        job_free(&unit->object);
        source_free(&unit->source);
    }
    arrfree(build->units);
    arrfree(build->warnings);
    job_free(&build->link);
    clang_free(&build->clang);
}
