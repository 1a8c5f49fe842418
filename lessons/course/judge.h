// Decides whether an answer passes an exercise, and if not, finds the smallest input that shows
// why.
#ifndef LESSONS_COURSE_JUDGE_H
#define LESSONS_COURSE_JUDGE_H

#include "lessons/course/answer.h"
#include "lessons/course/trial.h"
#include "lessons/course/verdict.h"

#include <stdio.h>

enum { DEFAULT_SEED = 1, ANSWER_SECONDS = 60 };

typedef struct {
    uint64_t seed;
    unsigned seconds; // for the whole answer, unless `limits_each_case`
    bool limits_each_case;
    const volatile sig_atomic_t *interrupt;
    // Without this a failure is reported as it is first met, with no details of its cell or
    // finding.
    void (*print_finding)(FILE *stream, const Finding *finding, bool colour);
    // Hears of each case that passes; may be NULL.
    void (*passed)(void *context, const RunOptions *options, const CaseData *data,
                   const Trial *trial);
    void *context;
    bool seed_is_secret; // so a failure is shown on the inputs of the default seed, or not at all
    bool is_copy;        // the answer's files will soon be gone, so no command may name them
    bool measures;       // see Verdict.measured_at
} JudgeOptions;

// False if there is no verdict: it was interrupted, or the exercise's loader has an error.
bool judge_answer(Verdict *verdict, Exercise *exercise, const SourceText *answer,
                  const JudgeOptions *options);

// The same, and a pass also gets the answer's costs beside the model answer's.
bool judge_beside_model(Verdict *verdict, Exercise *exercise, const SourceText *answer,
                        const JudgeOptions *options);

// Of all the cases and limits together; 1 unless points go by parts.
uint64_t exercise_worth(const Exercise *exercise);
// Fills in what a verdict has from the exercise alone, such as the number of cases.
void verdict_frame(Verdict *verdict, const Exercise *exercise);

// ---- Between judge.c and its parts

// Runs one case, and gives its counters. False unless the answer passes it.
bool judge_one_case(Tally *tally, Exercise *exercise, const SourceText *answer,
                    const JudgeOptions *options, const RunOptions *run, const Sizes *sizes);

typedef struct {
    Exercise *exercise;
    const SourceText *answer;
    const JudgeOptions *options;
    Answer parts;
    uint64_t seed;
    double deadline; // in monotonic_seconds
    const RunOptions *run;
    const char *reference, *harness; // paths, for a call
    char *project;                   // an assignment's temporary folder
    Program *program;
} Judge;

// attempt.c: one case

typedef struct {
    CaseData data;
    Trial trial;
    const char *reason;        // NULL if it passed
    const Limit *broken_limit; // if that is the reason
    const char *forbidden;     // the word, likewise
} Attempt;

bool exercise_limits_time(const Exercise *exercise);
bool judge_can_go_on(const Judge *judge);
Attempt attempt_case(const Judge *judge, const Sizes *sizes, bool wants_estimate);
void attempt_free(Attempt *attempt);
int64_t limit_count(const Exercise *exercise, const Limit *limit, const Trial *trial);
bool limit_is_broken(const Exercise *exercise, const Limit *limit, const Attempt *attempt);
// Looks for a smaller failure and words it. The attempt may be replaced by that one.
void attempt_report(Verdict *verdict, const Judge *judge, Attempt *failure);

// assignment.c

// Builds the project with the answer in it. NULL, or the build's messages, which the caller frees.
char *assignment_build(Judge *judge);
void assignment_run(Trial *trial, const Judge *judge, const TrialPlan *plan);

// matching.c: sets the trial's `mismatch` unless the bytes meet the expectation.
void match_output(Trial *trial, const Exercise *exercise, const Expectation *expectation,
                  const char *bytes, size_t size);

// feedback.c

void feedback_add_finding(Verdict *verdict, const Judge *judge, const Finding *finding);
void feedback_write(Verdict *verdict, const Judge *judge, const Attempt *attempt);
// Gives the reason and the sizes, but nothing that depends on the values of the inputs.
void feedback_withhold(Verdict *verdict, const Judge *judge, const Attempt *attempt);

#endif
