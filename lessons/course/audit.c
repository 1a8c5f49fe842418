#include "lessons/course/audit.h"

#include "lessons/course/judge.h"
#include "lessons/course/layout.h"
#include "lessons/course/pool.h"

enum { PART_SECONDS = 600, WIDEST_FIGURE = 76 };

typedef struct {
    Lesson lesson;
    Exercise exercise;
    KnownAnswer *answers;
    char *problems;
    size_t parts_left;
} Subject;

// One program or one answer: each is compiled and run in a process of its own. The timed program
// comes after the lesson's others.
typedef struct {
    Subject *subject;
    bool is_answer;
    size_t index;
} Part;

typedef struct {
    const CourseEntry *entries;
    const AuditOptions *options;
    Subject *subjects;
    size_t reported;
    Part *parts;
} Audit;

static void add_parts(Audit *audit, Subject *subject, bool is_answer, size_t count) {
    for (size_t i = 0; i < count; i++) arrput(audit->parts, ((Part){subject, is_answer, i}));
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
    add_parts(audit, subject, false, arrlenu(lesson->programs) + lesson_quotes_times(lesson));
}

static void load_exercise(Audit *audit, Subject *subject, const char *folder) {
    Exercise *exercise = &subject->exercise;
    Task task = {0};
    if (exercise_load(exercise, folder) && task_load(&task, exercise) &&
        reference_compile(exercise))
        subject->answers = exercise_known_answers(exercise);
    bool has_hint = task.hint_starts, has_starter = false;
    task_free(&task);
    if (exercise->loader.error) {
        append_text(&subject->problems, "%s\n", exercise->loader.error);
        return;
    }
    size_t count = arrlenu(subject->answers);
    for (size_t i = 0; i < count; i++) has_starter |= !strcmp(subject->answers[i].name, "starter");
    require(subject, has_hint, folder, "task.md: it has no hint");
    require(subject, has_starter, folder, "wrong.md: it does not say why the starter fails");
    require(subject, count > 1U + has_starter, folder, "wrong.md: it has no wrong answer");
    const CourseEntry *entry = &audit->entries[subject - audit->subjects];
    require(subject, catalog_find(audit->entries, exercise->name) == entry, folder,
            "checks.txt: an earlier exercise has the same name");
    add_parts(audit, subject, true, audit->options->export_folder ? 1 : count);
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

static bool run_part(void *context, size_t index, FILE *problems) {
    const Audit *audit = context;
    Part part = audit->parts[index];
    Subject *subject = part.subject;
    // The parent's temporary folders are the parent's to remove.
    Loader *loader = part.is_answer ? &subject->exercise.loader : &subject->lesson.loader;
    loader->scratch = NULL;
    if (!part.is_answer && part.index == arrlenu(subject->lesson.programs))
        audit_times(problems, &subject->lesson);
    else if (!part.is_answer)
        audit_program(problems, &subject->lesson, part.index);
    else if (audit->options->export_folder)
        export_solution(problems, &subject->exercise, &subject->answers[0].source,
                        audit->options->export_folder);
    else
        audit_answer(problems, &subject->exercise, &subject->answers[part.index]);
    loader_free(loader);
    return true;
}

static void report_finished(Audit *audit) {
    for (; audit->reported < arrlenu(audit->entries); audit->reported++) {
        const Subject *subject = &audit->subjects[audit->reported];
        if (subject->parts_left) return;
        Label summary = label_format("%td programs, %td stops and quotes, %td answers",
                                     arrlen(subject->lesson.programs),
                                     arrlen(subject->lesson.claims), arrlen(subject->answers));
        if (audit->options->export_folder)
            summary =
                label_format(subject->exercise.skips_hardware ? "not for hardware" : "exported");
        char *problems = NULL;
        if (subject->problems)
            append_printable(&problems, subject->problems, arrlenu(subject->problems));
        audit->options->report(audit->options->context, &audit->entries[audit->reported], problems,
                               summary.text);
        arrfree(problems);
    }
}

static const char *part_name(Part part) {
    const LessonProgram *programs = part.subject->lesson.programs;
    if (part.is_answer) return part.subject->answers[part.index].name;
    return part.index < arrlenu(programs) ? programs[part.index].name : "timed.cu";
}

static void finish_part(void *context, size_t index, WorkResult *result) {
    Audit *audit = context;
    Part part = audit->parts[index];
    Subject *subject = part.subject;
    if (*result->report) append_text(&subject->problems, "%s", result->report);
    if (!result->succeeded)
        append_text(&subject->problems, "checking '%s' %s\n", part_name(part),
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
        arrfree(audit.subjects[i].problems);
    }
    free(audit.subjects);
    arrfree(audit.parts);
    return finished;
}
