// Sets the costs of an answer that has passed beside those of the model answer.
#include "lessons/course/judge.h"

#include <inttypes.h>

// Large enough to show how costs grow, and small enough to run again at once.
enum { MOST_CELLS = 50 * 1000 };

static const struct {
    Counter counter;
    const char *meaning;
} ROWS[] = {
    {COUNTER_LAUNCHES, "kernel launches"},
    {COUNTER_THREADS, "threads started"},
    {COUNTER_WORK, "operations, over all threads"},
    {COUNTER_DEPTH, "operations that must run in order"},
    {COUNTER_SECTORS, "32-byte pieces of global memory"},
    {COUNTER_SHARED_REQUESTS, "accesses to shared memory"},
    {COUNTER_BARRIERS, "barriers, over all blocks"},
    {COUNTER_BANK_CONFLICTS, "extra passes over shared memory"},
    {COUNTER_DIVERGENT_BRANCHES, "branches that split a warp"},
    {COUNTER_ATOMICS, "atomic operations"},
    {COUNTER_NANOSECONDS, "estimated for an H100"},
};

typedef struct {
    const RunOptions *run; // NULL until a case has passed
    Sizes sizes;
    uint64_t cells;
    Tally tally;
} Sample;

static void keep_largest(void *context, const RunOptions *run, const CaseData *data,
                         const Trial *trial) {
    Sample *sample = context;
    if (!sample->run || (data->cell_count > sample->cells && data->cell_count <= MOST_CELLS))
        *sample = (Sample){run, data->sizes, data->cell_count, trial->tally};
}

static void append_comparison(char **text, const Exercise *exercise, const Sample *sample,
                              const Tally *model) {
    char *sizes = NULL;
    append_sizes(&sizes, exercise, &sample->sizes);
    append_text(text, "%sWhat it costs%s%s", *text ? "\n" : "", sizes ? " at " : "",
                sizes ? sizes : "");
    arrfree(sizes);
    append_text(text, ":\n  %-18s %9s %9s\n", "", "yours", "model");
    for (size_t i = 0; i < COUNT_OF(ROWS); i++) {
        Counter counter = ROWS[i].counter;
        if (counter == COUNTER_NANOSECONDS ? exercise_limits_time(exercise)
                                           : sample->tally.of[counter] || model->of[counter])
            append_text(text, "  %-18s %9" PRIu64 " %9" PRIu64 "  %s\n",
                        COUNTER_NAMES[counter].name, sample->tally.of[counter], model->of[counter],
                        ROWS[i].meaning);
    }
}

bool judge_beside_model(Verdict *verdict, Exercise *exercise, const SourceText *answer,
                        const JudgeOptions *options) {
    Sample sample = {0};
    JudgeOptions sampling = *options;
    sampling.passed = keep_largest;
    sampling.context = &sample;
    if (!judge_answer(verdict, exercise, answer, &sampling)) return false;
    if (verdict->reason || !sample.run) return true;
    // A teacher may hand an exercise out without its solution.
    Loader loader = {0};
    SourceText model = model_answer(exercise, &loader);
    Tally tally;
    if (model.text &&
        judge_one_case(&tally, exercise, &model, &sampling, sample.run, &sample.sizes))
        append_comparison(&verdict->details, exercise, &sample, &tally);
    loader_free(&loader);
    return true;
}
