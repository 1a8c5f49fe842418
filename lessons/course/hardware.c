// Writes each exercise's solution with its inputs and the simulator's outputs, for a real GPU.
#include "lessons/course/audit.h"
#include "lessons/course/harness.h"
#include "lessons/course/judge.h"
#include "sim/files.h"
#include "sim/resources.h"

#include <errno.h>

typedef struct {
    FILE *problems;
    const Exercise *exercise;
    const RunOptions *options; // the first that has 32 lanes
    const char *folder;
    unsigned cases;
} Export;

static void write_exported(const Export *export, const char *name, const char *bytes) {
    char *path = format_text("%s/%s", export->folder, name);
    if (!make_folders(export->folder) || !write_file(path, bytes, arrlenu(bytes)))
        (void)fprintf(export->problems, "%s: %s\n", path, strerror(errno));
    free(path);
}

static void export_case(void *context, const RunOptions *options, const CaseData *data,
                        const Trial *trial) {
    Export *export = context;
    if (options != export->options) return;
    char *bytes = NULL;
    case_data_append(&bytes, export->exercise, data);
    for (ptrdiff_t i = 0; i < arrlen(export->exercise->arguments); i++) {
        if (!export->exercise->arguments[i].is_compared) continue;
        append_bytes(&bytes, &data->tolerances[i], sizeof data->tolerances[i]);
        append_bytes(&bytes, trial->outputs[i].bytes, trial->outputs[i].size);
    }
    write_exported(export, label_format("case-%02u", ++export->cases).text, bytes);
    arrfree(bytes);
}

static void export_source(const Export *export, const char *harness) {
    char *text = NULL;
    for (ptrdiff_t i = 0; i < arrlen(export->options->defines); i++) {
        const char *define = export->options->defines[i], *value = strchr(define, '=');
        append_text(&text, "#define %.*s %s\n", (int)strcspn(define, "="), define,
                    value ? value + 1 : "1");
    }
    append_text(&text, "%s", harness);
    write_exported(export, "main.cu", text);
    arrfree(text);
}

void export_solution(FILE *problems, Exercise *exercise, const SourceText *solution,
                     const char *folder) {
    if (exercise->skips_hardware || exercise->build) return;
    Export export = {problems, exercise,
                     .folder = loader_keep(&exercise->loader,
                                           format_text("%s/exercises/%s", folder, exercise->name))};
    for (ptrdiff_t i = arrlen(exercise->options); i-- > 0;)
        if (exercise->options[i].machine.warp_size == 32) export.options = &exercise->options[i];
    if (!export.options) {
        (void)fprintf(problems, "%s/checks.txt: it needs 64 lanes; add 'hardware no'\n",
                      exercise->folder);
        return;
    }
    Verdict verdict;
    JudgeOptions options = {DEFAULT_SEED, ANSWER_SECONDS, .passed = export_case,
                            .context = &export};
    if (!judge_answer(&verdict, exercise, solution, &options))
        (void)fprintf(problems, "%s\n", exercise->loader.error);
    else if (verdict.reason)
        (void)fprintf(problems, "%s: %s\n", solution->path, verdict.summary);
    else
        export_source(&export, harness_text(exercise, solution->text, solution->path, true));
    verdict_free(&verdict);
}

char *export_obstacle(const char *folder) {
    char *ours = resource_path("lessons/teaching/hardware"), *obstacle = NULL;
    char **names = ours ? list_folder(ours) : NULL;
    for (size_t i = 0; i < arrlenu(names) && !obstacle; i++) {
        char *from = format_text("%s/%s", ours, names[i]),
             *to = format_text("%s/%s", folder, names[i]);
        char *fresh = read_file(from, NULL), *old = read_file(to, NULL);
        if (fresh && old && strcmp(fresh, old) != 0) obstacle = format_text("%s", to);
        free(old);
        free(fresh);
        free(to);
        free(from);
    }
    free_texts(names);
    free(ours);
    return obstacle;
}

bool export_support(const char *folder) {
    return copy_resource("lessons/teaching/hardware", folder, ".") &&
           copy_resource("gpu/compat", folder, "gpu/compat") &&
           copy_resource("gpu/scripts/toolkit.sh", folder, "gpu/scripts/toolkit.sh") &&
           copy_resource("sim/include/warpstep/exercise.h", folder, "include/warpstep/exercise.h");
}
