// Decides whether an answer passes an exercise, and if not, finds the smallest input that shows
// why.
#ifndef LESSONS_COURSE_JUDGE_H
#define LESSONS_COURSE_JUDGE_H

#include "lessons/course/trial.h"
#include "lessons/course/verdict.h"

#include <stdio.h>

enum { DEFAULT_SEED = 1, DEFAULT_CASE_SECONDS = 30 };

typedef struct {
    uint64_t seed;
    unsigned seconds; // for each case
    const volatile sig_atomic_t *interrupt;
    // Without this a failure is reported as it is first met, with no details of its cell or
    // finding.
    void (*print_finding)(FILE *stream, const Finding *finding, bool colour);
    // Hears of each case that passes; may be NULL.
    void (*passed)(void *context, const RunOptions *options, const CaseData *data,
                   const Trial *trial);
    void *context;
} JudgeOptions;

// False if there is no verdict: it was interrupted, or the exercise's loader has an error.
bool judge_answer(Verdict *verdict, Exercise *exercise, const SourceText *answer,
                  const JudgeOptions *options);

// The same, and a pass also gets the answer's costs beside the model answer's.
bool judge_beside_model(Verdict *verdict, Exercise *exercise, const SourceText *answer,
                        const JudgeOptions *options);
// The exercise's solution. Its text is NULL, with an error in `loader`, if there is none.
SourceText model_answer(const Exercise *exercise, Loader *loader);

// ---- Between judge.c, model.c and feedback.c

// Runs one case, and gives its counters. False unless the answer passes it.
bool judge_one_case(Tally *tally, Exercise *exercise, const SourceText *answer,
                    const JudgeOptions *options, const RunOptions *run, const Sizes *sizes);

typedef struct {
    Exercise *exercise;
    const SourceText *answer;
    const JudgeOptions *options;
    const RunOptions *run;
    const char *reference, *harness; // paths
    Program *program;
} Judge;

typedef struct {
    CaseData data;
    Trial trial;
    const char *reason;        // NULL if it passed
    const Limit *broken_limit; // if that is the reason
} Attempt;

void feedback_add_finding(Verdict *verdict, const Judge *judge, const Finding *finding);
void feedback_write(Verdict *verdict, const Judge *judge, const Attempt *attempt);

#endif
