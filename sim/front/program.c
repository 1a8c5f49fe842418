// Opens a linked program: finds the packages in it and in its shared libraries, and loads them.
#include "sim/front/compile.h"

#include "sim/files.h"
#include "sim/front/compile/cache.h"
#include "sim/front/compile/object_file.h"
#include "sim/front/library_code.h"
#include "sim/process.h"
#include "sim/resources.h"

#define HELP_BUILD_AGAIN "build it again, as with: warpstep with make -B\n"

// A linker keeps the name of each object's source among the symbols, unless they are stripped.
static bool has_plain_code(const char *image, size_t package_count) {
    static const char *const START_UP_CODE[] = {"crtstuff.c", "elf-init.c", "abi-note.c", "init.c"};
    ObjectSymbol *symbols = object_symbols(image);
    size_t source_count = 0;
    for (const ObjectSymbol *symbol = symbols; symbol != END_OF(symbols); symbol++) {
        bool counts = !symbol->has_size && is_source_name(symbol->name);
        for (size_t i = 0; i < COUNT_OF(START_UP_CODE); i++)
            counts = counts && strcmp(symbol->name, START_UP_CODE[i]) != 0;
        source_count += counts;
    }
    object_symbols_free(symbols);
    return source_count != package_count || !package_count;
}

char *program_add_packages(Program *program, const char *image) {
    size_t size;
    char *bytes = object_section(image, PACKAGE_SECTION, &size);
    if (bytes) arrput(program->sections, bytes);
    if (packages_read(&program->packages, bytes, size)) return NULL;
    return format_text("%s: error: another version of warpstep compiled it; " HELP_BUILD_AGAIN,
                       image);
}

static char *add_image(Program *program, const char *path, bool may_have_plain_code) {
    size_t before = arrlenu(program->packages);
    char *error = program_add_packages(program, path);
    size_t added = arrlenu(program->packages) - before;
    if (program->images && !added) return error;
    arrput(program->images, realpath(path, NULL));
    program->has_plain_code |= may_have_plain_code && has_plain_code(path, added);
    return error;
}

// ldd gives a line for each, in the form "\tNAME => PATH (ADDRESS)" or "\tPATH (ADDRESS)".
static char **list_libraries(const char *executable) {
    char *text = NULL, **paths = NULL;
    process_capture((const char *[]){"ldd", executable, NULL}, &text);
    for (char *rest = text, *line; (line = strsep(&rest, "\n"));) {
        char *arrow = strstr(line, " => "), *end = strrchr(line, '(');
        const char *path = arrow ? arrow + strlen(" => ") : line + 1;
        if (*line == '\t' && end && end > path) arrput(paths, strndup(path, end - 1 - path));
    }
    free(text);
    return paths;
}

char *program_open(Program *program, const char *executable, bool has_libraries) {
    // A bare name would be looked for in PATH, and one with a dash taken for an option.
    program->executable = format_text("%s%s", *executable == '/' ? "" : "./", executable);
    char *error = add_image(program, executable, has_libraries);
    char **libraries = has_libraries ? list_libraries(program->executable) : NULL;
    bool has_runtime = !program->is_built;
    for (size_t i = 0; i < arrlenu(libraries) && !error; i++) {
        has_runtime |= !strcmp(path_name(libraries[i]), HOST_RUNTIME);
        error = add_image(program, libraries[i], true);
    }
    free_texts(libraries);
    if (error || has_runtime) return error;
    return format_text(
        "%s: error: this is a binary file, but not a program for this warpstep; if it "
        "has kernels, " HELP_BUILD_AGAIN,
        executable);
}

static void add_library_folder(Program *program, const char *folder) {
    for (size_t i = 0; i < arrlenu(program->library_folders); i++)
        if (!strcmp(program->library_folders[i], folder)) return;
    arrput(program->library_folders, format_text("%s", folder));
}

static char *find_warp_size(Program *program) {
    const Package *first = NULL;
    for (const Package *each = program->packages; each != END_OF(program->packages); each++) {
        if (!each->device.size) continue;
        if (!first) first = each;
        if (each->warp_size != first->warp_size)
            return format_text("%s: error: it was compiled for warps of %u lanes, and %s for "
                               "%u; " HELP_BUILD_AGAIN,
                               each->source, each->warp_size, first->source, first->warp_size);
    }
    program->warp_size = first ? first->warp_size : 32;
    return NULL;
}

char *program_load(Program *program, bool keep_all_variables) {
    DeviceUnit *units = NULL;
    for (const Package *each = program->packages; each != END_OF(program->packages); each++) {
        if (each->device.size) arrput(units, each->device);
        arrput(program->sources, display_path(each->source));
        for (size_t i = 0; i < arrlenu(each->library_folders); i++)
            add_library_folder(program, each->library_folders[i]);
    }
    // Another compiler finds our headers through the toolkit's link to them.
    char *toolkit = program->has_plain_code ? resource_path("toolkit") : NULL;
    if (toolkit) add_library_folder(program, toolkit);
    free(toolkit);

    program->loaded =
        (LoadOptions){units, arrlenu(units), program->library_folders, keep_all_variables};
    char *error = find_warp_size(program), *fault = NULL;
    if (!error) program->module = module_load(&program->loaded, &program->loader, &fault);
    if (fault) error = format_text("%s\n", fault);
    free(fault);
    return error;
}

const char *program_lower_all(const Program *program) {
    const Kernel *kernels = program->module->kernels;
    for (const Kernel *kernel = kernels; kernel != END_OF(kernels); kernel++)
        if (!module_lower(program->loader, kernel, (StopCheck){0}))
            return module_refusal(program->loader, kernel);
    return NULL;
}

void program_free(Program *program) {
    if (!program) return;
    module_loader_free(program->loader);
    module_free(program->module);
    DeviceUnit *units = (DeviceUnit *)program->loaded.units;
    arrfree(units);
    packages_free(program->packages);
    free_texts(program->sections);
    free_texts(program->sources);
    free_texts(program->library_folders);
    free_texts(program->images);
    free(program->executable);
    free(program->warnings);
    cache_close(program->cache);
    free(program);
}
