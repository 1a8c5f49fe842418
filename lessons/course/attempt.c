// Runs one case, says why it fails, and finds the smallest input that fails in the same way.
#include "lessons/course/judge.h"

#include <math.h>

// Shrinking tries every value up to the first, and stops once it has run the second in cells.
enum { SHRINK_ONE_BY_ONE = 64, SHRINK_EFFORT = 5 * 1000 * 1000 };
// Host code in one case may take this share of the time. An assignment's has more to do.
enum { HOST_SHARE = 10, ASSIGNMENT_HOST_SHARE = 2 };

bool judge_can_go_on(const Judge *judge) {
    const volatile sig_atomic_t *interrupt = judge->options->interrupt;
    return !judge->exercise->loader.error && !(interrupt && *interrupt);
}

// ---- Why it fails

int64_t limit_count(const Exercise *exercise, const Limit *limit, const Trial *trial) {
    return (int64_t)(limit->array ? trial->reads[limit->array - exercise->arguments]
                                  : trial->tally.of[limit->counter]);
}

bool limit_is_broken(const Exercise *exercise, const Limit *limit, const Attempt *attempt) {
    int64_t count = limit_count(exercise, limit, &attempt->trial);
    int64_t bound = exercise_evaluate(exercise, &attempt->data.sizes, limit->bound);
    return limit->is_floor ? count < bound : count > bound;
}

static const char *find_reason(const Exercise *exercise, Attempt *attempt) {
    const Trial *trial = &attempt->trial;
    if (trial->refusal) return "compile";
    if (trial->host_read) return "host-compute";
    for (ptrdiff_t i = 0; i < arrlen(exercise->forbidden); i++)
        if (trial->uses.by_answer & use_named(exercise->forbidden[i]))
            attempt->forbidden = exercise->forbidden[i];
    if (attempt->forbidden) return "forbidden";
    if (trial_first_error(trial)) return FINDING_KIND_NAMES[trial_first_error(trial)->kind];
    if (trial->end == SESSION_TIMED_OUT) return "timeout";
    if (!trial->returned || trial->end != SESSION_EXITED || trial->findings.lost_error)
        return "crash";
    if (trial->wrong_count || trial->mismatch) return "wrong-output";
    if (trial->spoiled_input) return "input-changed";
    for (const Limit *limit = exercise->limits; limit < END_OF(exercise->limits); limit++) {
        if (!limit_is_broken(exercise, limit, attempt)) continue;
        attempt->broken_limit = limit;
        return limit->array ? "reads" : COUNTER_NAMES[limit->counter].name;
    }
    return NULL;
}

// ---- Running

bool exercise_limits_time(const Exercise *exercise) {
    for (ptrdiff_t i = 0; i < arrlen(exercise->limits); i++)
        if (exercise->limits[i].counter == COUNTER_NANOSECONDS) return true;
    return false;
}

static TrialPlan plan_of(const Judge *judge, const CaseData *data) {
    const Exercise *exercise = judge->exercise;
    unsigned share = exercise->build ? ASSIGNMENT_HOST_SHARE : HOST_SHARE;
    double time_left = fmax(judge->deadline - monotonic_seconds(), 1e-3);
    return (TrialPlan){.exercise = exercise,
                       .program = judge->program,
                       .machine = judge->run->machine,
                       .data = data,
                       .seconds =
                           judge->options->limits_each_case ? judge->options->seconds : time_left,
                       .host_seconds = LARGER(judge->options->seconds / share, 1),
                       .wants_estimate = exercise_limits_time(exercise),
                       .interrupt = judge->options->interrupt};
}

static bool has_right_output(const Trial *trial) { return trial->returned && !trial->wrong_count; }

// An answer that is right only while the host can see the data has read it: see host_watch.h.
static void run_call(Trial *trial, const Judge *judge, TrialPlan plan) {
    plan.withholds = !judge->exercise->allows_host;
    trial_run(trial, &plan);
    if (!trial->has_withheld || trial->host_read || has_right_output(trial)) return;
    trial_free(trial);
    plan.withholds = false;
    plan.seconds = plan_of(judge, plan.data).seconds;
    trial_run(trial, &plan);
    if (has_right_output(trial) && !trial->host_read)
        trial->host_read = format_text("in managed, pinned or registered memory");
}

Attempt attempt_case(const Judge *judge, const Sizes *sizes, bool wants_estimate) {
    Attempt attempt = {.data.sizes = *sizes};
    Exercise *exercise = judge->exercise;
    if (exercise->call &&
        !case_data_make(&attempt.data, exercise, judge->reference, sizes, judge->seed))
        return attempt;
    TrialPlan plan = plan_of(judge, &attempt.data);
    plan.wants_estimate |= wants_estimate;
    if (exercise->call)
        run_call(&attempt.trial, judge, plan);
    else
        assignment_run(&attempt.trial, judge, &plan);
    attempt.reason = find_reason(exercise, &attempt);
    return attempt;
}

void attempt_free(Attempt *attempt) {
    trial_free(&attempt->trial);
    case_data_free(&attempt->data);
}

// ---- The smallest failing input

// The values of the shrunk number are counted in steps from the least: `passing` < `failing`.
typedef struct {
    const Judge *judge;
    Attempt *failure;
    int64_t passing, failing;
    uint64_t effort;
} Search;

static void search_try(Search *search, int64_t steps) {
    const Exercise *exercise = search->judge->exercise;
    if (steps <= search->passing || steps >= search->failing) return;
    Sizes sizes = search->failure->data.sizes;
    sizes.values[exercise->shrunk - exercise->arguments] =
        (int64_t)(exercise->shrink_least + steps * exercise->shrink_step);
    Attempt attempt = attempt_case(search->judge, &sizes, false);
    search->effort += attempt.data.cell_count;
    if (attempt.reason && !strcmp(attempt.reason, search->failure->reason)) {
        attempt_free(search->failure);
        *search->failure = attempt;
        search->failing = steps;
    } else {
        attempt_free(&attempt);
        search->passing = steps;
    }
}

static void shrink(const Judge *judge, Attempt *failure) {
    const Exercise *exercise = judge->exercise;
    // A budget is about growth, which a small input hides; and a hang is too slow to repeat.
    if (!exercise->shrunk || exercise->shrunk->type.kind == TYPE_FLOAT || failure->trial.refusal ||
        failure->broken_limit || failure->trial.end == SESSION_TIMED_OUT ||
        !strcmp(failure->reason, FINDING_KIND_NAMES[FINDING_STEP_LIMIT]))
        return;
    int64_t least = (int64_t)exercise->shrink_least, step = (int64_t)exercise->shrink_step;
    int64_t value = failure->data.sizes.values[exercise->shrunk - exercise->arguments];
    Search search = {judge, failure, -1, (value - least + step - 1) / step, 0};
    // An input that ends at the first wrong cell is often the very smallest.
    if (failure->trial.wrong_count && search.failing > SHRINK_ONE_BY_ONE)
        search_try(&search, (failure->trial.wrong.index + step - least) / step);
    if (search.failing > SHRINK_ONE_BY_ONE) search_try(&search, search.failing - 1);
    while (search.passing + 1 < search.failing && search.effort < SHRINK_EFFORT &&
           judge_can_go_on(judge) && monotonic_seconds() < judge->deadline)
        search_try(&search, search.failing <= SHRINK_ONE_BY_ONE
                                ? search.passing + 1
                                : (search.passing + search.failing) / 2);
}

static void find_writer(const Judge *judge, Attempt *failure) {
    TrialPlan plan = plan_of(judge, &failure->data);
    plan.watched = &failure->trial.wrong;
    plan.seconds = judge->options->seconds; // it has ended in time once
    Trial again;
    trial_run(&again, &plan);
    failure->trial.writer = again.writer;
    again.writer.description = NULL;
    trial_free(&again);
}

// Feedback shows inputs, expected outputs and what the answer printed. A student who may hand in
// again could copy those into the next answer, so they must never be the secret ones.
static bool repeat_in_public(Judge *judge, Attempt *failure) {
    if (failure->trial.end == SESSION_TIMED_OUT) return false;
    judge->seed = DEFAULT_SEED;
    Attempt again = attempt_case(judge, &failure->data.sizes, false);
    bool is_same = again.reason && !strcmp(again.reason, failure->reason);
    attempt_free(is_same ? failure : &again);
    if (is_same) *failure = again;
    return is_same;
}

void attempt_report(Verdict *verdict, const Judge *judge, Attempt *failure) {
    Judge showing = *judge;
    verdict_unsay(verdict);
    bool is_call = judge->exercise->call != NULL;
    if (is_call && judge->options->seed_is_secret && !repeat_in_public(&showing, failure)) {
        feedback_withhold(verdict, judge, failure);
        return;
    }
    if (is_call && judge->options->print_finding) {
        shrink(&showing, failure);
        if (!strcmp(failure->reason, "wrong-output")) find_writer(&showing, failure);
    }
    feedback_write(verdict, &showing, failure);
}
