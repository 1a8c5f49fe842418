// Writes the folder that records a program on a GPU. gpu/template/README.md describes it.
#include "cli/export.h"
#include "sim/files.h"
#include "sim/process.h"
#include "sim/resources.h"

#include <errno.h>
#include <sys/stat.h>

static const char *const SUPPORT_FILES[] = {
    "gpu/compat", "gpu/recorder",          "gpu/tool",
    "gpu/trace",  "gpu/scripts/record.sh", "gpu/scripts/toolkit.sh"};

static bool status_in(const char *folder, const char *name, struct stat *status) {
    char *path = format_text("%s/%s", folder, name);
    bool exists = stat(path, status) == 0;
    free(path);
    return exists;
}

static bool changed_after(const char *path, struct timespec time) {
    struct stat status;
    if (lstat(path, &status) != 0) return false;
    if (!S_ISDIR(status.st_mode))
        return status.st_mtim.tv_sec != time.tv_sec ? status.st_mtim.tv_sec > time.tv_sec
                                                    : status.st_mtim.tv_nsec > time.tv_nsec;
    char **names = list_folder(path);
    bool changed = false;
    for (size_t i = 0; i < arrlenu(names) && !changed; i++) {
        char *inner = format_text("%s/%s", path, names[i]);
        changed = changed_after(inner, time);
        free(inner);
    }
    free_texts(names);
    return changed;
}

// Only an empty folder, or an earlier export that nobody has edited, is written over.
static int check_destination(const char *folder) {
    struct stat status;
    if (stat(folder, &status) == 0 && !S_ISDIR(status.st_mode))
        return complain("%s is a file; -o needs a folder", folder);
    char **names = list_folder(folder);
    bool empty = arrlenu(names) == 0;
    free_texts(names);
    if (empty) return 0;
    if (!status_in(folder, "program.sh", &status) || !status_in(folder, "simulator.trace", &status))
        return complain("%s is not empty and is not an earlier export; choose a new folder",
                        folder);
    static const char *const WRITTEN[] = {"source",    "gpu",       "program.sh", "Makefile",
                                          "README.md", "job.slurm", "colab.ipynb"};
    int result = 0;
    for (size_t i = 0; i < COUNT_OF(WRITTEN) && !result; i++) {
        char *path = format_text("%s/%s", folder, WRITTEN[i]);
        if (changed_after(path, status.st_mtim))
            result = complain("%s was edited after it was exported; choose a new folder", path);
        free(path);
    }
    return result;
}

static bool write_below(const char *folder, const char *name, const char *bytes, size_t size) {
    char *path = format_text("%s/%s", folder, name);
    char *parent = format_text("%.*s", (int)(path_name(path) - path), path);
    bool written = make_folders(parent) && write_file(path, bytes, size);
    if (!written) complain("cannot write %s: %s", path, strerror(errno));
    free(parent);
    free(path);
    return written;
}

static bool copy_support(const char *resource, const char *folder, const char *name) {
    return copy_resource(resource, folder, name) ||
           !complain("cannot copy warpstep's %s to %s: %s", resource, folder, strerror(errno));
}

static void append_element(char **script, const char *word) {
    append_text(script, " ");
    append_shell_word(script, word);
}

static bool write_settings(const Invocation *invocation, const ExportedSources *sources,
                           const Reference *reference, const char *folder) {
    char *script = NULL;
    append_text(&script, "# Read by gpu/scripts/record.sh. Paths are below source/.\nSOURCES=(");
    for (size_t i = 0; i < arrlenu(invocation->operands) && i < arrlenu(sources->files); i++)
        append_element(&script, sources->files[i].path);
    append_text(&script, " )\nINCLUDE_FOLDERS=(");
    for (size_t i = 0; i < arrlenu(sources->include_folders); i++)
        append_element(&script, sources->include_folders[i]);
    append_text(&script, " )\nARGUMENTS=(");
    for (size_t i = 0; i < arrlenu(invocation->program_arguments); i++)
        append_element(&script, invocation->program_arguments[i]);
    append_text(&script, " )\n");
    if (reference->uses_device_runtime) append_text(&script, "LAUNCHES_FROM_KERNELS=yes\n");
    bool written = write_below(folder, "program.sh", script, arrlenu(script));
    arrfree(script);
    return written;
}

// A header, because nvcc would split a -D value at its commas.
static bool write_defines(const Invocation *invocation, const char *folder) {
    const char **defines = option_texts(invocation, "define");
    char *header = NULL;
    for (size_t i = 0; i < arrlenu(defines); i++) {
        int length = (int)strcspn(defines[i], "=");
        append_text(&header, "#define %.*s %s\n", length, defines[i],
                    defines[i][length] ? defines[i] + length + 1 : "1");
    }
    bool written =
        !header || write_below(folder, "source/warpstep-defines.h", header, arrlenu(header));
    arrfree(header);
    arrfree(defines);
    return written;
}

static bool write_folder(const Invocation *invocation, const ExportedSources *sources,
                         const Reference *reference, const char *folder) {
    char *source_folder = format_text("%s/source", folder);
    char *trace_path = format_text("%s/simulator.trace", folder);
    remove_tree(source_folder);
    bool written = write_settings(invocation, sources, reference, folder) &&
                   write_defines(invocation, folder) && copy_support("gpu/template", folder, ".");
    for (size_t i = 0; i < COUNT_OF(SUPPORT_FILES) && written; i++)
        written = copy_support(SUPPORT_FILES[i], folder, SUPPORT_FILES[i]);
    for (size_t i = 0; i < arrlenu(sources->files) && written; i++) {
        const ExportedFile *file = &sources->files[i];
        written = write_below(source_folder, file->path, file->text, file->size);
    }
    // Last, so that its time tells later edits from the export itself.
    if (written && !trace_save(&reference->trace, trace_path))
        written = !complain("cannot write %s: %s", trace_path, strerror(errno));
    free(trace_path);
    free(source_folder);
    return written;
}

int export_program(const Invocation *invocation, const char *folder) {
    Reference reference;
    int status = check_destination(folder);
    if (status == 0) status = simulate_reference(invocation, &reference);
    if (status != 0) return status;
    const char **include_folders = option_texts(invocation, "include");
    ExportedSources sources;
    bool written = collect_sources(invocation->operands, arrlenu(invocation->operands),
                                   include_folders, arrlenu(include_folders), &sources) &&
                   write_folder(invocation, &sources, &reference, folder);
    exported_sources_free(&sources);
    arrfree(include_folders);
    trace_free(&reference.trace);
    return written ? 0 : EXIT_USAGE;
}
