#include "cli/nvcc.h"

#include "cli/command.h"
#include "cli/dependencies.h"
#include "cli/outputs.h"
#include "sim/files.h"
#include "sim/front/compile.h"
#include "sim/resources.h"
#include "sim/toolchain.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

// Functions here return NULL, or whole lines for standard error, which the caller frees.

static const char *name_of_driver(const Flags *flags) {
    return flags->driver == DRIVER_HIPCC ? "hipcc" : "nvcc";
}

// Build systems tell which compiler they have, and its version, by the wording of these lines.
static void print_version(const Flags *flags) {
    printf("warpstep %s, a GPU simulator, in place of:\n", WARPSTEP_VERSION);
    puts(flags->driver == DRIVER_HIPCC ? "HIP version: 7.0.0"
                                       : "nvcc: NVIDIA (R) Cuda compiler driver\n"
                                         "Cuda compilation tools, release 13.0, V13.0.0");
}

// CMake learns from these lines where the toolkit is, which card is the default, and how to link.
static void print_settings(const Flags *flags) {
    char *top = resource_path("toolkit");
    if (!top) return;
    (void)fprintf(stderr,
                  "#$ TOP=%s\n#$ NVVMIR_LIBRARY_DIR=%s/nvvm/libdevice\n#$ PATH=%s/bin\n"
                  "#$ INCLUDES=\"-I%s/include\"\n#$ LIBRARIES=\"-L%s/lib64\"\n"
                  "#$ warpstep -arch compute_%u\n"
                  "#$ %s \"-L%s/lib64\" -lcudadevrt -lcudart_static -lstdc++ -lm\n",
                  top, top, top, top, top, architecture_of(flags), LINKER_COMMAND, top);
    free(top);
}

// A file is replaced, not written over, since it may be running. /dev/null is only written to.
static char *put_bytes(const char *path, const char *bytes, size_t size, mode_t mode) {
    struct stat status;
    if (!lstat(path, &status) && (S_ISREG(status.st_mode) || S_ISLNK(status.st_mode)) &&
        !starts_with(path, "/dev/"))
        unlink(path);
    int descriptor = open(path, O_WRONLY | O_CREAT | O_TRUNC, mode);
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "w");
    bool written = file && (!size || fwrite(bytes, size, 1, file) == 1);
    if (file) written = !fclose(file) && written;
    if (written) return NULL;
    char *error = format_text("%s: error: cannot write it: %s\n", path, strerror(errno));
    // make would take half a file for a finished one.
    if (file && !stat(path, &status) && S_ISREG(status.st_mode)) unlink(path);
    return error;
}

// With no path, to standard output.
static char *put_text(const char *path, const char *text) {
    if (path) return put_bytes(path, text, strlen(text), 0666);
    (void)fputs(text, stdout);
    return NULL;
}

static char *put_output(const Job *job, const char *path, mode_t mode) {
    size_t size;
    char *made = job_output(job), *bytes = read_file(made, &size);
    char *error = !bytes ? format_text("%s: error: %s\n", made, strerror(errno))
                  : path ? put_bytes(path, bytes, size, mode)
                         : put_text(NULL, bytes);
    free(bytes);
    free(made);
    return error;
}

static char *with_extension(const char *path, const char *extension) {
    return format_text("%.*s%s", (int)(strlen(path) - strlen(path_extension(path))), path,
                       extension);
}

static char *object_name(const Flags *flags, const Unit *unit) {
    if (flags->output && flags->stage != STAGE_DEPENDENCIES)
        return format_text("%s", flags->output);
    char *name = with_extension(path_name(unit->source.path), ".o");
    if (!flags->output_folder) return name;
    char *path = format_text("%s/%s", flags->output_folder, name);
    free(name);
    return path;
}

static char *write_dependencies(const Build *build) {
    const Flags *flags = build->flags;
    bool is_alone = flags->stage == STAGE_DEPENDENCIES;
    char *rules = NULL, *error = NULL;
    for (const Unit *unit = build->units; unit != END_OF(build->units) && !error; unit++) {
        char *object = object_name(flags, unit), *beside = with_extension(object, ".d");
        append_dependencies(&rules, build, unit, object);
        if (!is_alone && !flags->dependency_file) {
            error = put_text(beside, rules);
            arrfree(rules);
        }
        free(beside);
        free(object);
    }
    if (rules)
        error = put_text(flags->dependency_file ? flags->dependency_file : flags->output, rules);
    arrfree(rules);
    return error;
}

static char *write_objects(const Build *build) {
    char *error = NULL;
    for (const Unit *unit = build->units; unit != END_OF(build->units) && !error; unit++) {
        char *object = object_name(build->flags, unit);
        error = put_output(&unit->object, object, 0666);
        free(object);
    }
    return error;
}

static char *write_preprocessed(const Build *build) {
    char *error = NULL;
    for (const Unit *unit = build->units; unit != END_OF(build->units) && !error; unit++)
        error = put_output(&unit->sides[has_device_side(&unit->source) ? SIDE_DEVICE : SIDE_HOST],
                           build->flags->output, 0666);
    return error;
}

// Runs a tool that makes one file. Its words must all have been added.
static char *run_tool(Build *build, Job *job, const char *path) {
    job_start(job, build->cache);
    job_finish(job, build->cache, build->interrupt);
    char *error = job->done ? put_output(job, path, 0666) : job_explain_failure(job, "");
    job_free(job);
    return error;
}

// Device code is joined when the program starts, so the object that -dlink makes can be empty.
static char *write_empty_object(Build *build, const char *path) {
    Job job = {0};
    job_add_all(&job,
                (const char *[]){LINKER_COMMAND, "-Wa,--noexecstack", "-xassembler", "-c", "-"}, 5);
    return run_tool(build, &job, path);
}

static char *write_archive(const Build *build, const char *path) {
    char **words = NULL, *messages = NULL;
    arrput(words, format_text("%s", ARCHIVER_COMMAND));
    arrput(words, format_text("qcs"));
    arrput(words, format_text("%s%s", *path == '/' ? "" : "./", path));
    for (const Unit *unit = build->units; unit != END_OF(build->units); unit++)
        arrput(words, job_output(&unit->object));
    for (size_t i = 0; i < arrlenu(build->flags->link_words); i++)
        if (*build->flags->link_words[i] != '-')
            arrput(words, format_text("%s", build->flags->link_words[i]));
    arrput(words, NULL);
    unlink(path);
    bool failed = process_capture((const char *const *)words, &messages);
    char *error = failed ? format_text("%s: error: %s\n", path, messages) : NULL;
    free(messages);
    free_texts(words);
    return error;
}

static char *write_program(Build *build, const char *path) {
    char *error = build_link(build);
    // Now is the time to hear of a device function that two files define, and not when it runs.
    Program *program = allocate(1, sizeof *program);
    char *linked = error ? NULL : job_output(&build->link);
    if (linked) error = program_add_packages(program, linked);
    size_t relocatable = 0;
    for (size_t i = 0; i < arrlenu(program->packages); i++)
        relocatable += program->packages[i].device.size && !*program->packages[i].device.suffix;
    if (!error && relocatable > 1) error = program_load(program, false);
    program_free(program);
    free(linked);
    return error ? error : put_output(&build->link, path, 0777);
}

static const char *output_or(const Flags *flags, const char *otherwise) {
    return flags->output ? flags->output : otherwise;
}

static char *write_results(Build *build) {
    const Flags *flags = build->flags;
    switch (flags->stage) {
    case STAGE_LINK: return write_program(build, output_or(flags, "a.out"));
    case STAGE_COMPILE: return write_objects(build);
    case STAGE_DEVICE_LINK: return write_empty_object(build, output_or(flags, "a_dlink.o"));
    case STAGE_ARCHIVE: return write_archive(build, output_or(flags, "a.a"));
    case STAGE_PREPROCESS: return write_preprocessed(build);
    default: return NULL;
    }
}

static const char *fault_of_request(const Flags *flags) {
    if (!flags->sources && !flags->link_words) return "no input files; --help says more";
    if (flags->stage == STAGE_COMPILE && flags->output && arrlen(flags->sources) > 1)
        return "-o names one object, but there are several sources";
    // `nvcc -o lab.cu lab` is an easy slip, and must not cost the source.
    bool overwrites =
        flags->output && flags->stage < STAGE_DEPENDENCIES && is_users_work(flags->output);
    for (size_t i = 0; flags->output && i < arrlenu(flags->sources); i++)
        overwrites |= is_same_file(flags->output, flags->sources[i]);
    return overwrites ? "-o would overwrite a source file" : NULL;
}

static char *compile(const Flags *flags) {
    const char *fault = fault_of_request(flags);
    if (fault) return format_text("%s: error: %s\n", name_of_driver(flags), fault);
    Build build = {flags, cache_open(NULL), .interrupt = catch_interrupts()};
    bool needs_objects = flags->stage != STAGE_PREPROCESS;
    char *error = needs_objects ? build_objects(&build) : build_device_sides(&build);
    if (build.warnings) (void)fputs(build.warnings, stderr);
    if (!error && (flags->writes_dependencies || flags->stage == STAGE_DEPENDENCIES))
        error = write_dependencies(&build);
    if (!error) error = write_results(&build);
    build_free(&build);
    cache_close(build.cache);
    return error;
}

static char *run_output(const Flags *flags) {
    const char *output = output_or(flags, "a.out");
    char **words = NULL;
    arrput(words, format_text("%s%s", *output == '/' ? "" : "./", output));
    for (size_t i = 0; i < arrlenu(flags->run_arguments); i++)
        arrput(words, format_text("%s", flags->run_arguments[i]));
    arrput(words, NULL);
    execv(words[0], words);
    free_texts(words);
    return format_text("%s: error: cannot run it: %s\n", output, strerror(errno));
}

static char *carry_out(const Flags *flags) {
    if (flags->stage == STAGE_VERSION || flags->stage == STAGE_HELP) print_version(flags);
    if (flags->stage == STAGE_HELP)
        puts("It takes that compiler's usual flags. Programs that it links run on the simulator.");
    if (flags->stage == STAGE_LIST_ARCHITECTURES) printf("compute_%d\n", OWN_ARCHITECTURE);
    if (flags->is_verbose || flags->is_dry_run) print_settings(flags);
    if (flags->stage >= STAGE_VERSION || flags->is_dry_run) return NULL;
    char *error = compile(flags);
    return error || !flags->runs || *catch_interrupts() ? error : run_output(flags);
}

int compiler_main(Driver driver, const char *const *words, size_t count) {
    Flags flags = {.driver = driver};
    const char *lanes = getenv(WARP_SIZE_VARIABLE);
    char *refusal = lanes ? flags_read(&flags, (const char *[]){"--warp-size", lanes}, 2) : NULL;
    if (!refusal) refusal = flags_read(&flags, words, count);
    char *error = refusal ? format_text("%s: error: %s\n", name_of_driver(&flags), refusal)
                          : carry_out(&flags);
    if (error && !*catch_interrupts()) (void)fputs(error, stderr);
    int status = error ? EXIT_FAILURE : EXIT_SUCCESS;
    free(error);
    free(refusal);
    flags_free(&flags);
    return status;
}
