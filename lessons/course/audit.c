#include "lessons/course/audit.h"

#include "lessons/course/judge.h"
#include "lessons/course/layout.h"
#include "lessons/course/mutants.h"
#include "lessons/course/pool.h"

enum { PART_SECONDS = 600, WIDEST_FIGURE = 76 };

typedef struct {
    Lesson lesson;
    Exercise exercise;
    KnownAnswer *answers, *harmless;
    Mutant *mutants;
    char *problems;
    char *notes; // what would be problems, were the exercise not of format 1
    size_t parts_left;
} Subject;

typedef enum {
    PART_PROGRAM,
    PART_TIMES,
    PART_ANSWER,
    PART_TOLERANCE,
    PART_STARTER,
    PART_MUTANT
} PartKind;

// Each is compiled and run in a process of its own.
typedef struct {
    Subject *subject;
    PartKind kind;
    size_t index;
} Part;

typedef struct {
    const CourseEntry *entries;
    const AuditOptions *options;
    Subject *subjects;
    size_t reported;
    Part *parts;
} Audit;

static void add_parts(Audit *audit, Subject *subject, PartKind kind, size_t count) {
    for (size_t i = 0; i < count; i++) arrput(audit->parts, ((Part){subject, kind, i}));
    subject->parts_left += count;
}

static void require(Subject *subject, bool holds, const char *folder, const char *problem) {
    if (!holds) append_text(&subject->problems, "%s/%s\n", folder, problem);
}

static void load_lesson(Audit *audit, Subject *subject, const CourseEntry *entry) {
    Lesson *lesson = &subject->lesson;
    if (!lesson_load(lesson, entry->folder)) {
        append_text(&subject->problems, "%s\n", lesson->loader.error);
        return;
    }
    bool asks = false;
    for (ptrdiff_t i = 0; i < arrlen(lesson->slides); i++) asks |= lesson->slides[i].asks;
    require(subject, asks, entry->folder, "lesson.md: it asks no question");
    require(subject, entry->exercise_folder, entry->folder, "exercise/checks.txt: it is missing");
    Layout layout = {.width = WIDEST_FIGURE};
    layout_paragraphs(&layout, lesson->paragraphs, 0, arrlenu(lesson->paragraphs));
    require(subject, layout.widest_figure <= WIDEST_FIGURE, entry->folder,
            "lesson.md: a figure is wider than 74 columns, and would be cut off");
    layout_free(&layout);
    add_parts(audit, subject, PART_PROGRAM, arrlenu(lesson->programs));
    add_parts(audit, subject, PART_TIMES, lesson_quotes_times(lesson));
}

static const KnownAnswer *find_known(const KnownAnswer *answers, const char *name) {
    for (const KnownAnswer *each = answers; each < END_OF(answers); each++)
        if (!strcmp(each->name, name)) return each;
    return NULL;
}

static void load_mutants(Audit *audit, Subject *subject) {
    subject->mutants = mutants_of(&subject->exercise.loader, subject->answers[0].source.text);
    for (const KnownAnswer *each = subject->harmless; each < END_OF(subject->harmless); each++) {
        const Mutant *mutant = subject->mutants;
        while (mutant < END_OF(subject->mutants) && strcmp(mutant->name, each->name) != 0) mutant++;
        if (mutant == END_OF(subject->mutants))
            append_text(&subject->problems,
                        "%s/wrong.md:%u: the solution has no mutant called %s\n",
                        subject->exercise.folder, each->line, each->name);
    }
    if (audit->options->skips_mutants) arrfree(subject->mutants);
    add_parts(audit, subject, PART_MUTANT, arrlenu(subject->mutants));
}

// An assignment is a teacher's own project, which need have no task.md and no wrong.md.
static void require_texts(Subject *subject, const char *folder) {
    Task task;
    bool has_starter = find_known(subject->answers, "starter");
    if (task_load(&task, &subject->exercise)) {
        require(subject, task.hint_starts, folder, "task.md: it has no hint");
        require(subject, has_starter, folder, "wrong.md: it does not say why the starter fails");
        require(subject, arrlen(subject->answers) > 1 + has_starter, folder,
                "wrong.md: it has no wrong answer");
    }
    task_free(&task);
}

static void load_exercise(Audit *audit, Subject *subject, const char *folder) {
    Exercise *exercise = &subject->exercise;
    if (exercise_load(exercise, folder) && exercise_handouts(exercise) &&
        exercise_read_models(exercise))
        subject->answers = exercise_known_answers(exercise, &subject->harmless);
    if (exercise->call && !exercise->loader.error) require_texts(subject, folder);
    if (exercise->loader.error) {
        append_text(&subject->problems, "%s\n", exercise->loader.error);
        return;
    }
    const CourseEntry *entry = &audit->entries[subject - audit->subjects];
    require(subject, catalog_find(audit->entries, exercise->name) == entry, folder,
            "checks.txt: an earlier exercise has the same name");
    add_parts(audit, subject, PART_ANSWER,
              audit->options->export_folder ? 1 : arrlenu(subject->answers));
    if (audit->options->export_folder) return;
    add_parts(audit, subject, PART_TOLERANCE, 1);
    add_parts(audit, subject, PART_STARTER, 1);
    load_mutants(audit, subject);
}

static void audit_answer(FILE *problems, Exercise *exercise, const KnownAnswer *answer) {
    Verdict verdict;
    if (!judge_answer(&verdict, exercise, &answer->source,
                      &(JudgeOptions){.seed = DEFAULT_SEED, .seconds = PART_SECONDS})) {
        (void)fprintf(problems, "%s\n", exercise->loader.error);
        return;
    }
    const char *found = verdict.reason ? verdict.reason : "";
    bool must_compile = !strcmp(answer->name, "starter");
    if (strcmp(found, answer->reason ? answer->reason : "") != 0 ||
        (must_compile && !strcmp(found, "compile"))) {
        char *text = verdict_text(&verdict, answer->name);
        if (!answer->reason)
            (void)fprintf(problems, "%s: it must pass\n", answer->source.path);
        else
            (void)fprintf(problems, "%s/wrong.md:%u: '%s' must %sfail for %s\n", exercise->folder,
                          answer->line, answer->name, must_compile ? "compile, and " : "",
                          answer->reason);
        char **lines = split_lines(text);
        for (ptrdiff_t i = 0; i < arrlen(lines); i++) (void)fprintf(problems, "    %s\n", lines[i]);
        arrfree(lines);
        arrfree(text);
    }
    verdict_free(&verdict);
}

static void audit_mutant(FILE *problems, Subject *subject, const Mutant *mutant) {
    Exercise *exercise = &subject->exercise;
    SourceText source = {subject->answers[0].source.path, mutant->text, true};
    const KnownAnswer *harmless = find_known(subject->harmless, mutant->name);
    Verdict verdict;
    if (!judge_answer(&verdict, exercise, &source,
                      &(JudgeOptions){.seed = DEFAULT_SEED, .seconds = ANSWER_SECONDS}))
        (void)fprintf(problems, "%s\n", exercise->loader.error);
    else if (!verdict.reason && !harmless)
        (void)fprintf(problems, "%s:%u: it still passes %s (mutant %s)\n", source.path,
                      mutant->line, mutant->change, mutant->name);
    else if (verdict.reason && harmless)
        (void)fprintf(problems, "%s/wrong.md:%u: mutant %s is not harmless: %s, it fails for %s\n",
                      exercise->folder, harmless->line, mutant->name, mutant->change,
                      verdict.reason);
    verdict_free(&verdict);
}

static void audit_answer_part(FILE *problems, const Audit *audit, Part part) {
    Subject *subject = part.subject;
    Exercise *exercise = &subject->exercise;
    // Only the first failure matters here.
    exercise->has_parts = false;
    if (audit->options->export_folder)
        export_solution(problems, exercise, &subject->answers[0].source,
                        audit->options->export_folder);
    else if (part.kind == PART_MUTANT)
        audit_mutant(problems, subject, &subject->mutants[part.index]);
    else
        audit_answer(problems, exercise, &subject->answers[part.index]);
}

static bool run_part(void *context, size_t index, FILE *problems) {
    const Audit *audit = context;
    Part part = audit->parts[index];
    Subject *subject = part.subject;
    // The parent's temporary folders are the parent's to remove.
    Loader *loader = part.kind > PART_TIMES ? &subject->exercise.loader : &subject->lesson.loader;
    loader->scratch = NULL;
    SourceText starter;
    switch (part.kind) {
    case PART_PROGRAM: audit_program(problems, &subject->lesson, part.index); break;
    case PART_TIMES: audit_times(problems, &subject->lesson); break;
    case PART_TOLERANCE: audit_tolerance(problems, &subject->exercise); break;
    case PART_STARTER:
        starter = exercise_starter(&subject->exercise);
        if (starter.text) audit_starter(problems, &starter, &subject->answers[0].source);
        break;
    case PART_ANSWER:
    case PART_MUTANT: audit_answer_part(problems, audit, part); break;
    }
    loader_free(loader);
    return true;
}

static char *printable_lines(const char *lines) {
    char *printable = NULL;
    if (lines) append_printable(&printable, lines, arrlenu(lines));
    return printable;
}

static void report_finished(Audit *audit) {
    for (; audit->reported < arrlenu(audit->entries); audit->reported++) {
        const Subject *subject = &audit->subjects[audit->reported];
        if (subject->parts_left) return;
        Label summary = label_format("%td programs, %td stops and quotes, %td answers",
                                     arrlen(subject->lesson.programs),
                                     arrlen(subject->lesson.claims), arrlen(subject->answers));
        if (subject->mutants)
            summary = label_format("%s, %td mutants", summary.text, arrlen(subject->mutants));
        if (audit->options->export_folder)
            summary = label_format(subject->exercise.skips_hardware || subject->exercise.build
                                       ? "not for hardware"
                                       : "exported");
        char *problems = printable_lines(subject->problems),
             *notes = printable_lines(subject->notes);
        audit->options->report(audit->options->context, &audit->entries[audit->reported], problems,
                               notes, summary.text);
        arrfree(problems);
        arrfree(notes);
    }
}

static const char *part_name(Part part) {
    switch (part.kind) {
    case PART_PROGRAM: return part.subject->lesson.programs[part.index].name;
    case PART_TIMES: return "timed.cu";
    case PART_ANSWER: return part.subject->answers[part.index].name;
    case PART_TOLERANCE: return "tolerance";
    case PART_STARTER: return "starter";
    case PART_MUTANT: break;
    }
    return part.subject->mutants[part.index].name;
}

static void finish_part(void *context, size_t index, WorkResult *result) {
    Audit *audit = context;
    Part part = audit->parts[index];
    Subject *subject = part.subject;
    // Format 1 has no way to call a mutant harmless, and gave a TODO no meaning.
    bool is_note =
        (part.kind == PART_MUTANT || part.kind == PART_STARTER) && subject->exercise.format == 1;
    char **lines = is_note ? &subject->notes : &subject->problems;
    if (*result->report) append_text(lines, "%s", result->report);
    if (!result->succeeded)
        append_text(lines, "checking '%s' %s\n", part_name(part),
                    result->timed_out ? "took too long" : "crashed");
    subject->parts_left--;
    report_finished(audit);
}

bool audit_entries(const CourseEntry *entries, const AuditOptions *options) {
    size_t count = arrlenu(entries);
    Audit audit = {entries, options, .subjects = allocate(count, sizeof(Subject))};
    for (size_t i = 0; i < count; i++) {
        if (entries[i].has_lesson && !options->export_folder)
            load_lesson(&audit, &audit.subjects[i], &entries[i]);
        if (entries[i].exercise_folder)
            load_exercise(&audit, &audit.subjects[i], entries[i].exercise_folder);
    }
    report_finished(&audit);
    bool finished = pool_run(
        &(Pool){&audit, run_part, finish_part, options->at_once, PART_SECONDS, options->interrupt},
        arrlenu(audit.parts));
    for (size_t i = 0; i < count; i++) {
        lesson_free(&audit.subjects[i].lesson);
        exercise_free(&audit.subjects[i].exercise);
        arrfree(audit.subjects[i].answers);
        arrfree(audit.subjects[i].harmless);
        arrfree(audit.subjects[i].mutants);
        arrfree(audit.subjects[i].problems);
        arrfree(audit.subjects[i].notes);
    }
    free(audit.subjects);
    arrfree(audit.parts);
    return finished;
}
