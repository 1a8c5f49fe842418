// Has each submission judged in a sandbox.
#include "lessons/course/grades.h"
#include "lessons/course/judge.h"
#include "lessons/course/pool.h"
#include "sim/files.h"

// The judge keeps to the time limit itself, as under `check`. This is for one that cannot.
static unsigned patience_of(const Sandbox *sandbox) {
    return sandbox->limits.seconds + sandbox->limits.seconds / 4 + 5;
}

static bool judge_submission(void *context, size_t index, FILE *report) {
    const Grading *grading = context;
    const Submission *submission = &grading->submissions[index];
    if (!submission->problem)
        sandbox_become(grading->sandbox, submission->answer.files, false, report);
    return false;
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
    Submission *submission = &grading->submissions[index];
    Verdict *verdict = &submission->verdict;
    if (submission->problem) {
        verdict_fail(verdict, "unreadable", "%s", submission->problem);
    } else {
        *verdict = verdict_of(grading->sandbox, result);
        const char *file = submission->answer.files->path;
        append_printable(&verdict->file, file, strlen(file));
    }
    verdict_frame(verdict, grading->sandbox->exercise);
    grading->graded(grading->context, submission);
}

bool grading_run(const Grading *grading) {
    return pool_run(&(Pool){(void *)grading, judge_submission, record_verdict, grading->at_once,
                            patience_of(grading->sandbox), grading->interrupt},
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
        pool_run_one(&(Pool){&rehearsal, judge_starter, .seconds = patience_of(grading->sandbox),
                             .interrupt = grading->interrupt});
    Verdict verdict = verdict_of(grading->sandbox, &result);
    char *error = NULL;
    // The starter of an assignment may well lack a function, or crash.
    size_t signs = grading->sandbox->exercise->build ? 1 : COUNT_OF(BAD_SIGNS);
    for (size_t i = 0; verdict.reason && i < signs; i++)
        if (!strcmp(verdict.reason, BAD_SIGNS[i]))
            error = format_text("%s", verdict.details ? verdict.details : verdict.summary);
    verdict_free(&verdict);
    arrfree(result.report);
    return error;
}
