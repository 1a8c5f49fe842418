#include "lessons/course/judge.h"

#include "lessons/course/harness.h"
#include "lessons/course/syntax.h"
#include "sim/files.h"

enum { FIRST_GUESS_AT_BLOCK = 32, ROUNDS = 2 };

// ---- Points

// A case or a limit is held only if it is in every round, and under every `options` line.
typedef struct {
    unsigned *case_passes; // by case: under how many of those lines
    bool *lost_limits;     // by limit
    bool is_void;          // it broke a rule, and earns nothing
    UseSet uses;
    bool has_launched;
} Marks;

static uint64_t worth_of(int stated) { return stated == UNSTATED_WORTH ? 1 : (uint64_t)stated; }

uint64_t exercise_worth(const Exercise *exercise) {
    uint64_t worth = 0;
    for (ptrdiff_t i = 0; i < arrlen(exercise->cases); i++)
        worth += worth_of(exercise->cases[i].worth);
    for (ptrdiff_t i = 0; i < arrlen(exercise->limits); i++)
        worth += worth_of(exercise->limits[i].worth);
    return exercise->has_parts ? LARGER(worth, 1) : 1;
}

void verdict_frame(Verdict *verdict, const Exercise *exercise) {
    verdict->has_parts = exercise->has_parts;
    verdict->is_run = exercise->build != NULL;
    verdict->worth = exercise_worth(exercise);
    verdict->cases = arrlenu(exercise->cases);
}

// Doing nothing is within most budgets, so they count only once every case is right.
static void add_up(Verdict *verdict, const Exercise *exercise, const Marks *marks) {
    verdict_frame(verdict, exercise);
    for (size_t i = 0; i < verdict->cases && !marks->is_void; i++) {
        if (marks->case_passes[i] < arrlenu(exercise->options)) continue;
        verdict->cases_passed++;
        verdict->earned += worth_of(exercise->cases[i].worth);
    }
    for (ptrdiff_t i = 0; i < arrlen(exercise->limits); i++)
        if (verdict->cases_passed == verdict->cases && !marks->lost_limits[i])
            verdict->earned += worth_of(exercise->limits[i].worth);
    if (!exercise->has_parts) verdict->earned = 0;
    if (!verdict->reason) verdict->earned = verdict->worth;
}

// ---- All cases, under one `options` line

typedef struct {
    Sizes sizes;
    bool is_right;
} Tried;

typedef struct {
    Verdict *verdict;
    const Judge *judge;
    Marks *marks;
    Tried *tried;        // stb_ds array
    int64_t block, span; // the largest seen, or 0
    Attempt failure;     // the one to report, if it has a reason
    bool has_ended;
} CaseRun;

static const Tried *find_tried(const CaseRun *run, const Sizes *sizes) {
    for (const Tried *each = run->tried; each < END_OF(run->tried); each++) {
        const Case *earlier = each->sizes.test, *test = sizes->test;
        bool is_plain = !test->command && !memchr(test->has_range, true, sizeof test->has_range) &&
                        !memchr(earlier->has_range, true, sizeof test->has_range);
        if ((is_plain || earlier == test) &&
            !memcmp(each->sizes.values, sizes->values, sizeof sizes->values))
            return each;
    }
    return NULL;
}

// The largest case that does not follow the answer's block size, so that a class can be compared.
static const Case *measured_case(const Exercise *exercise) {
    const Case *largest = NULL;
    int64_t most = 0;
    for (const Case *test = exercise->cases; test < END_OF(exercise->cases); test++) {
        Sizes sizes = sizes_of_case(exercise, test, 1, 1),
              other = sizes_of_case(exercise, test, 1024, 4096);
        int64_t cells = 0;
        for (const Argument *each = exercise->arguments; each < END_OF(exercise->arguments); each++)
            if (each->is_array)
                cells += SMALLER(exercise_evaluate(exercise, &sizes, each->length), MAX_CASE_CELLS);
        if (cells < most || memcmp(sizes.values, other.values, sizeof sizes.values) != 0) continue;
        largest = test;
        most = cells;
    }
    return largest;
}

static bool breaks_a_rule(const Attempt *attempt) {
    return attempt->trial.refusal || attempt->trial.host_read || attempt->forbidden;
}

// Of several failures, the first of the gravest kind is reported.
static int gravity_of(const Attempt *attempt) {
    return !attempt->reason ? 0 : attempt->broken_limit ? 1 : breaks_a_rule(attempt) ? 3 : 2;
}

static void note_right(CaseRun *run, const Attempt *attempt, bool sets_block) {
    const Exercise *exercise = run->judge->exercise;
    for (ptrdiff_t i = 0; i < arrlen(exercise->limits); i++)
        run->marks->lost_limits[i] |= limit_is_broken(exercise, &exercise->limits[i], attempt);
    if (sets_block && attempt->trial.block > run->block) {
        run->block = attempt->trial.block;
        run->span = 0;
    }
    if (!run->span) run->span = attempt->trial.span;
    if (attempt->reason) return;
    // An answer that passes still hears of its first warning.
    if (attempt->trial.findings.list && !run->verdict->details && !run->verdict->reason)
        feedback_add_finding(run->verdict, run->judge, attempt->trial.findings.list);
    const JudgeOptions *options = run->judge->options;
    if (options->passed)
        options->passed(options->context, run->judge->run, &attempt->data, &attempt->trial);
}

// Whether the output is right, within the budget or not.
static bool run_case(CaseRun *run, const Sizes *sizes, bool sets_block) {
    const Judge *judge = run->judge;
    const Exercise *exercise = judge->exercise;
    Verdict *verdict = run->verdict;
    const Case *measured =
        judge->options->measures && !verdict->measured_at ? measured_case(exercise) : NULL;
    bool measures = measured &&
                    !memcmp(sizes->values, sizes_of_case(exercise, measured, 1, 1).values,
                            sizeof sizes->values) &&
                    (exercise->call || sizes->test == measured);
    Attempt attempt = attempt_case(judge, sizes, measures);
    bool is_right = judge_can_go_on(judge) && (!attempt.reason || attempt.broken_limit);
    if (is_right) note_right(run, &attempt, sets_block);
    if (is_right && measures) {
        append_bytes(&verdict->measured_at, "", 0);
        append_sizes(&verdict->measured_at, exercise, sizes);
        verdict->tally = attempt.trial.tally;
    }
    run->marks->uses |= attempt.trial.uses.by_answer | attempt.trial.uses.by_libraries;
    run->marks->has_launched |= attempt.trial.tally.of[COUNTER_LAUNCHES] > 0;
    run->marks->is_void |= breaks_a_rule(&attempt);
    // What hangs once would hang again, and use up the time for saying so.
    run->has_ended = run->marks->is_void || attempt.trial.end == SESSION_TIMED_OUT ||
                     (attempt.reason && !exercise->has_parts);
    bool is_graver = gravity_of(&attempt) > gravity_of(&run->failure);
    attempt_free(is_graver ? &run->failure : &attempt);
    if (is_graver) run->failure = attempt;
    return is_right;
}

// The second round has work only if an answer chose its block by the size of its input.
static void run_rounds(CaseRun *run) {
    const Exercise *exercise = run->judge->exercise;
    size_t count = arrlenu(exercise->cases);
    bool *is_right = allocate(count, sizeof *is_right);
    for (size_t i = 0; i < ROUNDS * count && !run->has_ended && judge_can_go_on(run->judge); i++) {
        int64_t block = run->block ? run->block : FIRST_GUESS_AT_BLOCK;
        Sizes sizes =
            sizes_of_case(exercise, &exercise->cases[i % count], block, LARGER(run->span, block));
        const Tried *earlier = find_tried(run, &sizes);
        Tried tried = {sizes, earlier ? earlier->is_right : run_case(run, &sizes, i + 1 < count)};
        if (!earlier) arrput(run->tried, tried);
        is_right[i % count] = tried.is_right && (i < count || is_right[i % count]);
    }
    for (size_t i = 0; i < count; i++) run->marks->case_passes[i] += is_right[i];
    free(is_right);
}

// ---- Rules about the answer as a whole

static bool answer_has_name(const Judge *judge, const char *name) {
    for (const SourceText *file = judge->parts.files; file < END_OF(judge->parts.files); file++)
        if (source_has_name(file->text, name)) return true;
    return false;
}

static void fail_for_lack(Verdict *verdict, const char *word, const char *more) {
    verdict_unsay(verdict);
    verdict_fail(verdict, "required", "This exercise must be done with %s%s.", word, more);
}

static void check_names(Verdict *verdict, const Judge *judge) {
    const Exercise *exercise = judge->exercise;
    if (exercise->call && !exercise->driver && !answer_has_name(judge, exercise->function) &&
        !answer_has_name(judge, "include"))
        verdict_fail(verdict, "compile", "The file must define %s.", exercise->call);
    for (ptrdiff_t i = 0; i < arrlen(exercise->forbidden) && !verdict->reason; i++)
        if (answer_has_name(judge, exercise->forbidden[i]))
            verdict_fail(verdict, "forbidden", "This exercise must be done without %s.",
                         exercise->forbidden[i]);
    for (ptrdiff_t i = 0; i < arrlen(exercise->required) && !verdict->reason; i++)
        if (!use_named(exercise->required[i]) && !answer_has_name(judge, exercise->required[i]))
            fail_for_lack(verdict, exercise->required[i], "");
}

// An answer that has failed already keeps its reason.
static void check_what_ran(Verdict *verdict, const Judge *judge, Marks *marks) {
    const Exercise *exercise = judge->exercise;
    for (ptrdiff_t i = 0; i < arrlen(exercise->required) && !marks->is_void; i++) {
        const char *word = exercise->required[i];
        if (!(use_named(word) & ~marks->uses)) continue;
        bool is_named = answer_has_name(judge, word);
        // Under format 1, a missing name was the reason, whatever else was wrong.
        bool is_reason = !verdict->reason || (!is_named && exercise->format == 1);
        if (!is_reason && exercise->has_parts)
            append_text(&verdict->details, "%sIt earns nothing until it uses %s.\n",
                        verdict->details ? "\n" : "", word);
        if (is_reason)
            fail_for_lack(verdict, word, is_named ? ", and that part of the code never ran" : "");
        marks->is_void = true;
    }
    if (!exercise->build || exercise->allows_host || marks->has_launched) return;
    if (marks->case_passes[0] && !marks->is_void) {
        verdict_unsay(verdict);
        verdict_fail(verdict, "host-compute", "No kernel ran. The kernels must do the computing.");
    }
    marks->is_void = true;
}

// ---- Compiling

// NULL, or the compiler's messages, which the caller frees.
static char *compile_call(Judge *judge) {
    const char **sources = NULL;
    arrput(sources, judge->harness);
    for (ptrdiff_t i = 0; i < arrlen(judge->parts.linked); i++)
        arrput(sources, judge->parts.linked[i]);
    CompileOptions options =
        compile_options_for(&judge->exercise->loader, judge->harness, judge->answer, judge->run);
    options.sources = sources;
    options.source_count = arrlenu(sources);
    options.interrupt = judge->options->interrupt;
    char *error = NULL;
    judge->program = program_compile(&options, &error);
    arrfree(sources);
    return error;
}

static void append_first_error(char **text, const char *messages) {
    const char *at = strstr(messages, "error:");
    if (!at) at = strstr(messages, "undefined reference");
    if (!at) at = strstr(messages, "***"); // make's own
    if (!at) at = messages;
    while (at > messages && at[-1] != '\n') at--;
    append_printable(text, at, strcspn(at, "\n"));
}

static void compile_answer(Verdict *verdict, Judge *judge) {
    Exercise *exercise = judge->exercise;
    char *error = exercise->build ? assignment_build(judge) : compile_call(judge);
    if (!error) return;
    // A missing compiler is not the answer's fault.
    static const char OURS[] = "warpstep: error: ";
    if (starts_with(error, OURS))
        exercise->loader.error =
            loader_keep(&exercise->loader, format_text("%s", error + strlen(OURS)));
    verdict_unsay(verdict);
    if (exercise->build)
        verdict_fail(verdict, "compile", "It does not build with `%s`.", exercise->build);
    else
        verdict_fail(verdict, "compile", "It does not compile together with a call of %s.",
                     exercise->call);
    append_printable(&verdict->details, error, strlen(error));
    append_first_error(&verdict->compiler_error, error);
    free(error);
}

// ---- The whole

static Judge judge_open(Exercise *exercise, const SourceText *answer, const JudgeOptions *options) {
    Judge judge = {exercise,      answer,
                   options,       answer_gather(exercise, answer, NULL),
                   options->seed, .deadline = monotonic_seconds() + options->seconds};
    if (exercise->build) {
        if (exercise_handouts(exercise)) exercise_read_models(exercise);
        return judge;
    }
    judge.reference = reference_compile(exercise);
    const char *text = harness_text(exercise, answer->text, answer->path, false);
    // The extension decides whether it is compiled as CUDA or as HIP.
    const char *name = strcmp(path_extension(answer->path), ".hip") ? "main.cu" : "main.hip";
    judge.harness = stage_file(&exercise->loader, name, text, strlen(text));
    return judge;
}

static void drop_build(Judge *judge) {
    program_free(judge->program);
    if (judge->project) remove_tree(judge->project);
    free(judge->project);
    judge->program = NULL;
    judge->project = NULL;
}

bool judge_one_case(Tally *tally, Exercise *exercise, const SourceText *answer,
                    const JudgeOptions *options, const RunOptions *run, const Sizes *sizes) {
    Judge judge = judge_open(exercise, answer, options);
    Verdict verdict = {0};
    judge.run = run;
    if (judge_can_go_on(&judge)) compile_answer(&verdict, &judge);
    bool passed = !verdict.reason && judge_can_go_on(&judge);
    if (passed) {
        Attempt attempt = attempt_case(&judge, sizes, false);
        passed = attempt.trial.returned && !attempt.reason;
        *tally = attempt.trial.tally;
        attempt_free(&attempt);
    }
    verdict_free(&verdict);
    drop_build(&judge);
    answer_free(&judge.parts);
    return passed;
}

// Returns how many different calls were made.
static size_t run_under_each_option(Verdict *verdict, Judge *judge, Marks *marks) {
    const RunOptions *options = judge->exercise->options;
    size_t calls = 0;
    int reported = 0;
    bool has_ended = false;
    for (judge->run = options; judge->run < END_OF(options) && !has_ended && judge_can_go_on(judge);
         judge->run++) {
        compile_answer(verdict, judge);
        marks->is_void |= verdict->compiler_error != NULL;
        CaseRun run = {verdict, judge, marks, .has_ended = marks->is_void};
        run_rounds(&run);
        if (gravity_of(&run.failure) > reported && judge_can_go_on(judge)) {
            reported = gravity_of(&run.failure);
            attempt_report(verdict, judge, &run.failure);
        }
        has_ended = run.has_ended;
        calls += arrlenu(run.tried);
        attempt_free(&run.failure);
        arrfree(run.tried);
        drop_build(judge);
    }
    return calls;
}

bool judge_answer(Verdict *verdict, Exercise *exercise, const SourceText *answer,
                  const JudgeOptions *options) {
    *verdict = (Verdict){0};
    Judge judge = judge_open(exercise, answer, options);
    Marks marks = {allocate(arrlenu(exercise->cases), sizeof(unsigned)),
                   .lost_limits = allocate(arrlenu(exercise->limits) + 1, sizeof(bool))};
    check_names(verdict, &judge);
    marks.is_void = verdict->reason != NULL;
    size_t calls = marks.is_void ? 0 : run_under_each_option(verdict, &judge, &marks);
    check_what_ran(verdict, &judge, &marks);
    if (!verdict->reason)
        append_text(&verdict->summary, "All %zu cases are right, with no error and within budget.",
                    calls);
    add_up(verdict, exercise, &marks);
    free(marks.case_passes);
    free(marks.lost_limits);
    answer_free(&judge.parts);
    if (!judge_can_go_on(&judge)) verdict_free(verdict);
    return judge_can_go_on(&judge);
}
