#include "cli/dependencies.h"

#include "sim/files.h"
#include "sim/front/library_code.h"

static void append_for_make(char **text, const char *path) {
    for (; *path; path++)
        append_text(text, "%s%c", *path == '$' ? "$" : strchr(" #", *path) ? "\\" : "", *path);
}

void append_dependencies(char **text, const Build *build, const Unit *unit, const char *object) {
    const Flags *flags = build->flags;
    struct {
        char *key;
        bool value;
    } *files = NULL;
    sh_new_arena(files);
    shput(files, unit->source.path, true);
    for (const Job *job = unit->sides; job < unit->sides + SIDE_COUNT; job++) {
        char **inputs = job->done ? job_listed_inputs(job) : NULL;
        for (size_t i = 0; i < arrlenu(inputs); i++)
            if (!flags->omits_system_headers ||
                !is_library_file(build->clang.library_folders, inputs[i]))
                shput(files, inputs[i], true);
        free_texts(inputs);
    }

    if (flags->dependency_target)
        append_text(text, "%s", flags->dependency_target);
    else
        append_for_make(text, object);
    append_text(text, " :");
    for (ptrdiff_t i = 0; i < shlen(files); i++) {
        append_text(text, i ? " \\\n    " : " ");
        append_for_make(text, files[i].key);
    }
    append_text(text, "\n");
    // With a rule of its own, a header that has been deleted does not stop make.
    for (ptrdiff_t i = 1; flags->adds_phony_targets && i < shlen(files); i++) {
        append_text(text, "\n");
        append_for_make(text, files[i].key);
        append_text(text, ":\n");
    }
    shfree(files);
}
