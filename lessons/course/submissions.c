// Finds submissions, and has each judged in a sandbox.
#include "lessons/course/grades.h"
#include "lessons/course/pool.h"
#include "sim/files.h"

#include <strings.h>
#include <sys/stat.h>

enum { MAX_NAME_BYTES = 48 }; // written out as \xNN, it must still fit a file name

static bool is_source(const char *name) {
    return !strcasecmp(path_extension(name), ".cu") || !strcasecmp(path_extension(name), ".hip");
}

static bool name_is_taken(const Submission *submissions, const char *name) {
    for (ptrdiff_t i = 0; i < arrlen(submissions); i++)
        if (!strcasecmp(submissions[i].name, name)) return true;
    return false;
}

static char *unique_name(const Submission *submissions, const char *path) {
    const char *file = path_name(path);
    size_t length = strlen(file) - (is_source(file) ? strlen(path_extension(file)) : 0);
    char *stem = NULL;
    append_printable(&stem, file, length);
    if (arrlen(stem) > 4 * MAX_NAME_BYTES) {
        arrfree(stem);
        append_printable(&stem, file, MAX_NAME_BYTES);
    }
    for (char *blank = stem; (blank = strpbrk(blank, "\n\t"));) *blank = ' ';
    char *name = format_text("%s", stem);
    for (unsigned copy = 2; name_is_taken(submissions, name); copy++) {
        free(name);
        name = format_text("%s (%u)", stem, copy);
    }
    arrfree(stem);
    return name;
}

// The file named after the exercise, or else the only source file.
static void choose_file(Submission *submission, const char *exercise) {
    char **names = list_folder(submission->path);
    const char *named = NULL, *any = NULL;
    size_t count = 0, length = strlen(exercise);
    for (ptrdiff_t i = 0; i < arrlen(names); i++) {
        if (*names[i] == '.' || !is_source(names[i])) continue;
        count++;
        any = names[i];
        if (!strncmp(any, exercise, length) && any + length == path_extension(any)) named = any;
    }
    if (named || count == 1) {
        char *path = format_text("%s/%s", submission->path, named ? named : any);
        free(submission->path);
        submission->path = path;
    } else {
        submission->problem =
            count ? "The folder has several source files, and none is named after the exercise."
                  : "The folder has no .cu or .hip file.";
    }
    free_texts(names);
}

static mode_t kind_of(const char *path) {
    struct stat status;
    return lstat(path, &status) ? 0 : status.st_mode & S_IFMT;
}

static void add_one(Submission **submissions, char *path, const char *exercise) {
    Submission submission = {.name = unique_name(*submissions, path), .path = path};
    if (kind_of(path) == S_IFDIR)
        choose_file(&submission, exercise);
    else if (!is_source(path))
        submission.problem = "The file's name must end in .cu or .hip.";
    // A link that came out of a student's archive could lead to the solution.
    if (kind_of(submission.path) == S_IFLNK) submission.problem = "It is a link, not a file.";
    arrput(*submissions, submission);
}

void submissions_add(Submission **submissions, const char *path, const char *exercise) {
    struct stat status;
    if (stat(path, &status) || !S_ISDIR(status.st_mode)) {
        add_one(submissions, format_text("%s", path), exercise);
        return;
    }
    char **names = list_folder(path);
    for (ptrdiff_t i = 0; i < arrlen(names); i++)
        if (*names[i] != '.' && strcmp(names[i], "__MACOSX") != 0)
            add_one(submissions, format_text("%s/%s", path, names[i]), exercise);
    free_texts(names);
}

void submission_free(Submission *submission) {
    free(submission->name);
    free(submission->path);
    verdict_free(&submission->verdict);
}

// ---- Judging

static bool judge_submission(void *context, size_t index, FILE *report) {
    const Grading *grading = context;
    const Submission *submission = &grading->submissions[index];
    Loader loader = {0};
    const char *text = submission->problem ? NULL : loader_read(&loader, submission->path);
    if (text) {
        SourceText *files = NULL;
        arrput(files, ((SourceText){path_name(submission->path), text, false}));
        sandbox_become(grading->sandbox, files, false, report);
        return false;
    }
    Verdict verdict = {0};
    if (submission->problem)
        verdict_fail(&verdict, "unreadable", "%s", submission->problem);
    else
        verdict_fail(&verdict, "unreadable", "It cannot be read%s.",
                     loader.error + strlen(loader.path));
    return !json_dumpf(verdict_to_json(&verdict), report, 0);
}

static Verdict verdict_of(const Sandbox *sandbox, const WorkResult *result) {
    Verdict verdict = {0};
    if (result->timed_out) {
        verdict_fail(&verdict, "timeout", "Checking it took more than %u s.",
                     sandbox->limits.seconds);
    } else if (!verdict_from_json(&verdict, result->report)) {
        verdict_fail(&verdict, "no-verdict",
                     "The checker was stopped, perhaps by the limit on memory or on processes.");
        if (*result->report)
            append_printable(&verdict.details, result->report, strnlen(result->report, BUFSIZ));
    }
    return verdict;
}

static void record_verdict(void *context, size_t index, WorkResult *result) {
    const Grading *grading = context;
    grading->submissions[index].verdict = verdict_of(grading->sandbox, result);
    grading->graded(grading->context, &grading->submissions[index]);
}

bool grading_run(const Grading *grading) {
    return pool_run(&(Pool){(void *)grading, judge_submission, record_verdict, grading->at_once,
                            grading->sandbox->limits.seconds, grading->interrupt},
                    arrlenu(grading->submissions));
}

typedef struct {
    const Sandbox *sandbox;
    const SourceText *starter;
} Rehearsal;

static bool judge_starter(void *context, size_t index, FILE *report) {
    (void)index;
    const Rehearsal *rehearsal = context;
    SourceText *files = NULL;
    arrput(files,
           ((SourceText){path_name(rehearsal->starter->path), rehearsal->starter->text, false}));
    sandbox_become(rehearsal->sandbox, files, true, report);
    return false;
}

char *grading_rehearse(const Grading *grading, const SourceText *starter) {
    static const char *const BAD_SIGNS[] = {"no-verdict", "timeout", "compile", "crash"};
    Rehearsal rehearsal = {grading->sandbox, starter};
    WorkResult result =
        pool_run_one(&(Pool){&rehearsal, judge_starter, .seconds = grading->sandbox->limits.seconds,
                             .interrupt = grading->interrupt});
    Verdict verdict = verdict_of(grading->sandbox, &result);
    char *error = NULL;
    for (size_t i = 0; verdict.reason && i < COUNT_OF(BAD_SIGNS); i++)
        if (!strcmp(verdict.reason, BAD_SIGNS[i]))
            error = format_text("%s", verdict.details ? verdict.details : verdict.summary);
    verdict_free(&verdict);
    arrfree(result.report);
    return error;
}
