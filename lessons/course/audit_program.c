// Runs one of a lesson's programs, and checks all that the text says about it.
#include "lessons/course/audit.h"
#include "lessons/course/lesson_run.h"
#include "sim/replay/scene.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>

enum { MAX_QUOTED_CELLS = 256 };

// A kernel's counters over all of its launches up to the end of this one.
typedef struct {
    const Kernel *kernel;
    uint32_t operation;
    Tally so_far;
} LaunchTally;

typedef struct {
    FILE *problems;
    const Lesson *lesson;
    const LessonProgram *program;
    Recording *recording;
    Costs *costs;
    LaunchTally *tallies;
    unsigned line;
} Auditor;

PRINTF_LIKE(2, 3) static void report(const Auditor *auditor, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *message = format_text_list(format, arguments);
    va_end(arguments);
    (void)fprintf(auditor->problems, "%s/lesson.md:%u: %s\n", auditor->lesson->folder,
                  auditor->line, message);
    free(message);
}

// ---- Counters

static void tally_launch(void *context, const Launch *launch) {
    Auditor *auditor = context;
    LaunchTally tally = {launch->config.kernel, launch->config.operation->sequence, {{0}}};
    const KernelCosts *kernels = costs_by_kernel(auditor->costs);
    for (ptrdiff_t i = 0; i < arrlen(kernels); i++)
        if (kernels[i].kernel == tally.kernel) tally_add(&tally.so_far, &kernels[i]);
    arrput(auditor->tallies, tally);
}

static void attach_counters(void *context, Machine *machine) {
    Auditor *auditor = context;
    auditor->costs = costs_attach(machine);
    machine_observe(machine, (Observer){.context = auditor, .launch_end = tally_launch});
}

// Of one launch, or of all if it is NULL.
static uint64_t count_of(const Auditor *auditor, Counter counter, const RecordedLaunch *launch) {
    uint64_t sum = 0;
    for (ptrdiff_t i = 0; i < arrlen(auditor->tallies); i++) {
        const LaunchTally *tally = &auditor->tallies[i];
        if (launch && launch->operation != tally->operation) continue;
        ptrdiff_t before = i - 1;
        while (before >= 0 && auditor->tallies[before].kernel != tally->kernel) before--;
        sum += tally->so_far.of[counter] -
               (before < 0 ? 0 : auditor->tallies[before].so_far.of[counter]);
    }
    return sum;
}

static void check_counter(const Auditor *auditor, const Claim *claim,
                          const RecordedLaunch *launch) {
    Counter counter = counter_named(strchr(claim->what, '.') + 1);
    if (counter >= COUNTER_NANOSECONDS) {
        report(auditor, "there is no counter %s", claim->what);
        return;
    }
    Label count = label_format("%" PRIu64, count_of(auditor, counter, launch));
    if (strcmp(count.text, claim->text) != 0)
        report(auditor, "%s is quoted as `%s`, and is `%s`", claim->what, claim->text, count.text);
}

// ---- Cells and variables

static bool value_is_quoted(Value value, const char *word) {
    if (!strcmp(value_label(value).text, word)) return true;
    if (!value.defined) return false;
    char *end;
    if (value.type->kind != TYPE_FLOAT)
        return !strncmp(word, "0x", 2) && strtoull(word, &end, 16) == value.bits && !*end;
    const char *point = strchr(word, '.');
    double digits = point ? (double)strspn(point + 1, "0123456789") : 0;
    return fabs(strtod(word, &end) - value_number(value)) <= 0.5 * pow(10, -digits) && !*end;
}

// "", "[3]" or "[8..14]". The end is one past the last cell.
static bool read_range(const char *text, const Array *array, uint64_t *first, uint64_t *end) {
    *first = 0;
    *end = array_cell_count(array);
    if (!*text) return true;
    char *rest;
    uint64_t last = *first = strtoull(text + 1, &rest, 10) - array->first_index;
    if (!strncmp(rest, "..", 2)) last = strtoull(rest + 2, &rest, 10) - array->first_index;
    bool fits = *first <= last && last < *end;
    *end = last + 1;
    return fits && isdigit((unsigned char)text[1]) && !strcmp(rest, "]");
}

static Value *read_values(const Auditor *auditor, const Claim *claim, const Scene *scene) {
    size_t length = strcspn(claim->what, "[");
    Label name = label_format("%.*s", (int)length, claim->what);
    Value *values = NULL;
    Array array;
    uint64_t first, end;
    if (!scene_find_array(scene, name.text, &array)) {
        bool has_thread = scene->block && claim->thread < scene->block->thread_count;
        Value value = has_thread ? scene_variable(scene, claim->thread, claim->what) : (Value){0};
        if (value.type)
            arrput(values, value);
        else
            report(auditor, "%s has no array or local %s at this stop", scene->kernel->name,
                   claim->what);
    } else if (!read_range(claim->what + length, &array, &first, &end)) {
        report(auditor, "%s is not a range within %" PRIu64 " cells", claim->what,
               array_cell_count(&array));
    } else {
        for (uint64_t i = first; i < SMALLER(end, first + MAX_QUOTED_CELLS); i++)
            arrput(values, scene_cell(scene, &array, i));
    }
    return values;
}

static void check_values(const Auditor *auditor, const Claim *claim, Position position) {
    Scene scene = {0};
    scene_capture(&scene, auditor->recording, position);
    Value *values = read_values(auditor, claim, &scene);
    Loader loader = {0};
    char **words = loader_split(&loader, claim->text), *found = NULL;
    bool matches = arrlen(words) == arrlen(values);
    for (ptrdiff_t i = 0; i < arrlen(values); i++) {
        matches = matches && value_is_quoted(values[i], words[i]);
        append_text(&found, "%s%s", i ? " " : "", value_label(values[i]).text);
    }
    if (values && !matches)
        report(auditor, "%s is quoted as `%s`, and is `%s`", claim->what, claim->text, found);
    arrfree(found);
    arrfree(words);
    loader_free(&loader);
    arrfree(values);
    scene_free(&scene);
}

// ---- Output, source and findings

static bool has_words(const char *text, const char *words) {
    size_t length = strlen(words);
    for (const char *at = text; (at = strstr(at, words)) && *at; at++) {
        const unsigned char *start = (const unsigned char *)at, *end = start + length;
        bool starts = at == text || !(isalnum(start[-1]) || start[-1] == '.' || start[-1] == '-');
        if (starts && !isalnum(*end) && !(*end == '.' && isdigit(end[1]))) return true;
    }
    return false;
}

static void check_lines(const Auditor *auditor, const char *block, const char *text,
                        const char *whose) {
    char *block_copy = format_text("%s", block), *text_copy = format_text("%s", text);
    char **quoted = split_lines(block_copy), **lines = split_lines(text_copy);
    for (ptrdiff_t i = 0; i < arrlen(quoted); i++) {
        bool found = lines_match(quoted[i], "") || lines_match(quoted[i], "...");
        for (ptrdiff_t j = 0; j < arrlen(lines); j++) found |= lines_match(quoted[i], lines[j]);
        if (!found)
            report(auditor, "the %s of '%s' has no line: %s", whose, auditor->program->name,
                   quoted[i]);
    }
    arrfree(quoted);
    arrfree(lines);
    free(block_copy);
    free(text_copy);
}

static uint32_t kinds_found(const Findings *findings) {
    uint32_t kinds = 0;
    for (ptrdiff_t i = 0; i < arrlen(findings->list); i++) kinds |= 1U << findings->list[i].kind;
    return kinds;
}

static void check_outcome(const Auditor *auditor) {
    const LessonProgram *program = auditor->program;
    const Findings *findings = &auditor->recording->findings;
    const SessionOutcome *outcome = auditor->recording->outcome;
    uint32_t missing = program->expected_kinds & ~kinds_found(findings);
    for (FindingKind kind = 0; kind < FINDING_KIND_COUNT; kind++)
        if (missing >> kind & 1)
            report(auditor, "'%s' has no finding of kind %s", program->name,
                   FINDING_KIND_NAMES[kind]);
    if (program->expected_kinds && !missing) return;
    for (ptrdiff_t i = 0; i < arrlen(findings->list); i++)
        report(auditor, "'%s' has the finding %s: %s", program->name,
               FINDING_KIND_NAMES[findings->list[i].kind], findings->list[i].message);
    if (outcome->end == SESSION_REFUSED)
        report(auditor, "'%s' does not run: %s", program->name, outcome->refusal);
    else if (outcome->end != SESSION_EXITED)
        report(auditor, "'%s' does not run to its end", program->name);
    else if (outcome->status != program->exit_status)
        report(auditor, "'%s' exits with %d, not %d", program->name, outcome->status,
               program->exit_status);
}

static void check_claim(const Auditor *auditor, const Claim *claim) {
    const char *output = auditor->recording->outcome->output,
               *what = claim->what ? claim->what : "";
    FindingKind kind;
    Position position;
    Label reason;
    if (!output) output = "";
    if (claim->kind == CLAIM_OUTPUT_LINES) {
        check_lines(auditor, claim->text, output, "output");
    } else if (claim->kind == CLAIM_SOURCE_LINES) {
        check_lines(auditor, claim->text, auditor->program->source.text, "source");
    } else if (!strcmp(what, "output")) {
        if (!has_words(output, claim->text))
            report(auditor, "`%s` is not in the output, which starts:\n%.600s", claim->text,
                   output);
    } else if (!strcmp(what, "finding")) {
        if (!finding_kind_named(claim->text, &kind) ||
            !(kinds_found(&auditor->recording->findings) >> kind & 1))
            report(auditor, "'%s' has no finding of kind %s", auditor->program->name, claim->text);
    } else if (!strncmp(what, "total.", 6)) {
        check_counter(auditor, claim, NULL);
    } else if (!lesson_stop_position(auditor->recording, claim->stop, &position, &reason)) {
        report(auditor, "there is no such stop: %s", reason.text);
    } else if (!strncmp(what, "cost.", 5)) {
        check_counter(auditor, claim, &auditor->recording->launches[position.launch]);
    } else if (claim->what) {
        check_values(auditor, claim, position);
    }
}

void audit_program(FILE *problems, Lesson *lesson, size_t program) {
    Auditor auditor = {problems, lesson, &lesson->programs[program],
                       .line = lesson->programs[program].line};
    CompileOptions compile;
    RecordOptions record;
    char *error = NULL;
    if (!lesson_run_options(lesson, program, &compile, &record)) {
        report(&auditor, "%s", lesson->loader.error);
        return;
    }
    Program *compiled = program_compile(&compile, &error);
    record.session.program = compiled;
    record.prepare = attach_counters;
    record.context = &auditor;
    auditor.recording = compiled ? recording_make(&record) : NULL;
    if (!auditor.recording)
        report(&auditor, "'%s' does not run: %s", auditor.program->name,
               error ? error : "it needs too much memory");
    else
        check_outcome(&auditor);
    for (ptrdiff_t i = 0; auditor.recording && i < arrlen(lesson->claims); i++) {
        auditor.line = lesson->claims[i].line;
        const Claim *claim = &lesson->claims[i];
        bool is_time = claim->kind == CLAIM_ESTIMATE || claim->kind == CLAIM_RECORDED_TIME;
        if (claim->stop.program == program && !is_time) check_claim(&auditor, claim);
    }
    if (auditor.costs) costs_free(auditor.costs);
    arrfree(auditor.tallies);
    if (auditor.recording) recording_free(auditor.recording);
    if (compiled) program_free(compiled);
    free(error);
}
