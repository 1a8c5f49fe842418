#include "lessons/course/judge.h"

#include "lessons/course/harness.h"
#include "sim/files.h"

#include <inttypes.h>

enum { FIRST_GUESS_AT_BLOCK = 32, ROUNDS = 2 };
// Shrinking tries every value up to the first, and stops once it has run the second in cells.
enum { SHRINK_ONE_BY_ONE = 64, SHRINK_EFFORT = 5 * 1000 * 1000 };

// ---- One case

static const Limit *find_broken_limit(const Exercise *exercise, const Attempt *attempt) {
    for (ptrdiff_t i = 0; i < arrlen(exercise->limits); i++) {
        const Limit *limit = &exercise->limits[i];
        int64_t count = (int64_t)attempt->trial.tally.of[limit->counter];
        int64_t bound = exercise_evaluate(exercise, &attempt->data.sizes, limit->bound);
        if (limit->is_floor ? count < bound : count > bound) return limit;
    }
    return NULL;
}

static const char *find_reason(const Exercise *exercise, Attempt *attempt) {
    const Trial *trial = &attempt->trial;
    if (trial->refusal) return "compile";
    if (trial->host_read) return "host-compute";
    if (trial_first_error(trial)) return FINDING_KIND_NAMES[trial_first_error(trial)->kind];
    if (trial->end == SESSION_TIMED_OUT) return "timeout";
    if (!trial->returned || trial->end != SESSION_EXITED || trial->findings.lost_error)
        return "crash";
    if (trial->wrong_count) return "wrong-output";
    if (trial->spoiled_input) return "input-changed";
    attempt->broken_limit = find_broken_limit(exercise, attempt);
    return attempt->broken_limit ? COUNTER_NAMES[attempt->broken_limit->counter].name : NULL;
}

static void attempt_free(Attempt *attempt) {
    trial_free(&attempt->trial);
    case_data_free(&attempt->data);
}

static bool can_go_on(const Judge *judge) {
    const volatile sig_atomic_t *interrupt = judge->options->interrupt;
    return !judge->exercise->loader.error && !(interrupt && *interrupt);
}

static Attempt attempt_case(const Judge *judge, const Sizes *sizes, const CellPlace *watched) {
    Attempt attempt = {0};
    if (!case_data_make(&attempt.data, judge->exercise, judge->reference, sizes,
                        judge->options->seed))
        return attempt;
    trial_run(&attempt.trial, &(TrialPlan){.exercise = judge->exercise,
                                           .program = judge->program,
                                           .machine = judge->run->machine,
                                           .data = &attempt.data,
                                           .watched = watched,
                                           .seconds = judge->options->seconds,
                                           .interrupt = judge->options->interrupt});
    attempt.reason = find_reason(judge->exercise, &attempt);
    return attempt;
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
    Attempt attempt = attempt_case(search->judge, &sizes, NULL);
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
    if (!exercise->shrunk || failure->trial.refusal || failure->broken_limit ||
        failure->trial.end == SESSION_TIMED_OUT ||
        !strcmp(failure->reason, FINDING_KIND_NAMES[FINDING_STEP_LIMIT]))
        return;
    int64_t least = (int64_t)exercise->shrink_least, step = (int64_t)exercise->shrink_step;
    int64_t value = failure->data.sizes.values[exercise->shrunk - exercise->arguments];
    Search search = {judge, failure, -1, (value - least + step - 1) / step, 0};
    // An input that ends at the first wrong cell is often the very smallest.
    if (failure->trial.wrong_count && search.failing > SHRINK_ONE_BY_ONE)
        search_try(&search, (failure->trial.wrong.index + step - least) / step);
    if (search.failing > SHRINK_ONE_BY_ONE) search_try(&search, search.failing - 1);
    while (search.passing + 1 < search.failing && search.effort < SHRINK_EFFORT && can_go_on(judge))
        search_try(&search, search.failing <= SHRINK_ONE_BY_ONE
                                ? search.passing + 1
                                : (search.passing + search.failing) / 2);
}

static void report_failure(Verdict *verdict, const Judge *judge, Attempt *failure) {
    if (judge->options->print_finding) {
        shrink(judge, failure);
        if (!strcmp(failure->reason, "wrong-output")) {
            Attempt again = attempt_case(judge, &failure->data.sizes, &failure->trial.wrong);
            failure->trial.writer = again.trial.writer;
            again.trial.writer.description = NULL;
            attempt_free(&again);
        }
    }
    arrfree(verdict->details);
    feedback_write(verdict, judge, failure);
}

// ---- All cases

typedef struct {
    Sizes *passed;       // stb_ds array
    int64_t block, span; // the largest seen, or 0
} History;

static Sizes sizes_of_case(const Exercise *exercise, const Case *test, const History *history) {
    Sizes sizes = {.block = history->block ? history->block : FIRST_GUESS_AT_BLOCK};
    sizes.span = LARGER(history->span, sizes.block);
    for (ptrdiff_t i = 0; i < arrlen(exercise->arguments); i++)
        if (test->values[i]) sizes.values[i] = exercise_evaluate(exercise, &sizes, test->values[i]);
    return sizes;
}

static bool has_passed(const History *history, const Sizes *sizes) {
    for (ptrdiff_t i = 0; i < arrlen(history->passed); i++)
        if (!memcmp(history->passed[i].values, sizes->values, sizeof sizes->values)) return true;
    return false;
}

// The second round has work only if an answer chose its block by the size of its input.
static size_t run_cases(Verdict *verdict, const Judge *judge) {
    const JudgeOptions *options = judge->options;
    const Case *cases = judge->exercise->cases;
    History history = {0};
    for (size_t i = 0; i < ROUNDS * arrlenu(cases) && !verdict->reason && can_go_on(judge); i++) {
        Sizes sizes = sizes_of_case(judge->exercise, &cases[i % arrlenu(cases)], &history);
        if (has_passed(&history, &sizes)) continue;
        Attempt attempt = attempt_case(judge, &sizes, NULL);
        if (can_go_on(judge) && attempt.reason) {
            report_failure(verdict, judge, &attempt);
        } else if (can_go_on(judge)) {
            arrput(history.passed, sizes);
            // An answer that passes still hears of its first warning.
            if (attempt.trial.findings.list && !verdict->details)
                feedback_add_finding(verdict, judge, attempt.trial.findings.list);
            if (i + 1 < arrlenu(cases) && attempt.trial.block > history.block) {
                history.block = attempt.trial.block;
                history.span = 0;
            }
            if (!history.span) history.span = attempt.trial.span;
            if (options->passed)
                options->passed(options->context, judge->run, &attempt.data, &attempt.trial);
        }
        attempt_free(&attempt);
    }
    size_t count = arrlenu(history.passed);
    arrfree(history.passed);
    return count;
}

static void check_names(Verdict *verdict, const Exercise *exercise, const char *source) {
    if (!exercise->driver && !source_has_name(source, exercise->function) &&
        !source_has_name(source, "include"))
        verdict_fail(verdict, "compile", "The file must define %s.", exercise->call);
    for (ptrdiff_t i = 0; i < arrlen(exercise->forbidden) && !verdict->reason; i++)
        if (source_has_name(source, exercise->forbidden[i]))
            verdict_fail(verdict, "forbidden", "This exercise must be done without %s.",
                         exercise->forbidden[i]);
    for (ptrdiff_t i = 0; i < arrlen(exercise->required) && !verdict->reason; i++)
        if (!source_has_name(source, exercise->required[i]))
            verdict_fail(verdict, "required", "This exercise must be done with %s.",
                         exercise->required[i]);
}

static void compile_answer(Verdict *verdict, Judge *judge) {
    char *error = NULL;
    CompileOptions options =
        compile_options_for(&judge->exercise->loader, judge->harness, judge->answer, judge->run);
    options.interrupt = judge->options->interrupt;
    judge->program = program_compile(&options, &error);
    if (judge->program) return;
    // A missing compiler is not the answer's fault.
    static const char OURS[] = "warpstep: error: ";
    if (!strncmp(error, OURS, strlen(OURS)))
        judge->exercise->loader.error =
            loader_keep(&judge->exercise->loader, format_text("%s", error + strlen(OURS)));
    arrfree(verdict->details);
    verdict_fail(verdict, "compile", "It does not compile together with a call of %s.",
                 judge->exercise->call);
    append_printable(&verdict->details, error, strlen(error));
    free(error);
}

static Judge judge_of(Exercise *exercise, const SourceText *answer, const JudgeOptions *options) {
    Judge judge = {exercise, answer, options, .reference = reference_compile(exercise)};
    const char *text = harness_text(exercise, answer->text, answer->path, false);
    // The extension decides whether it is compiled as CUDA or as HIP.
    const char *name = strcmp(path_extension(answer->path), ".hip") ? "main.cu" : "main.hip";
    judge.harness = stage_file(&exercise->loader, name, text, strlen(text));
    return judge;
}

bool judge_one_case(Tally *tally, Exercise *exercise, const SourceText *answer,
                    const JudgeOptions *options, const RunOptions *run, const Sizes *sizes) {
    Judge judge = judge_of(exercise, answer, options);
    Verdict verdict = {0};
    judge.run = run;
    if (can_go_on(&judge)) compile_answer(&verdict, &judge);
    verdict_free(&verdict);
    if (!judge.program) return false;
    Attempt attempt = attempt_case(&judge, sizes, NULL);
    bool passed = attempt.trial.returned && !attempt.reason;
    *tally = attempt.trial.tally;
    attempt_free(&attempt);
    program_free(judge.program);
    return passed;
}

bool judge_answer(Verdict *verdict, Exercise *exercise, const SourceText *answer,
                  const JudgeOptions *options) {
    *verdict = (Verdict){0};
    Judge judge = judge_of(exercise, answer, options);
    size_t passed = 0;
    for (ptrdiff_t i = 0; i < arrlen(exercise->options) && !verdict->reason && can_go_on(&judge);
         i++) {
        judge.run = &exercise->options[i];
        if (!i) check_names(verdict, exercise, answer->text);
        if (!verdict->reason) compile_answer(verdict, &judge);
        if (verdict->reason) break;
        passed += run_cases(verdict, &judge);
        program_free(judge.program);
    }
    if (!verdict->reason)
        append_text(&verdict->summary, "All %zu cases are right, with no error and within budget.",
                    passed);
    if (!can_go_on(&judge)) verdict_free(verdict);
    return can_go_on(&judge);
}
