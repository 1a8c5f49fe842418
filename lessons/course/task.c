// Reads the parts of an exercise that judging does not need: task.md and the known answers.
#include "lessons/course/exercise.h"

#include <unistd.h>

bool task_load(Task *task, Exercise *exercise) {
    Loader *loader = &exercise->loader;
    *task = (Task){0};
    const char *markdown = loader_read_in(loader, exercise->folder, "task.md");
    if (!markdown) return false;
    task->paragraphs = document_parse(loader, markdown);
    loader->line = 1;
    if (!task->paragraphs || task->paragraphs[0].kind != PARAGRAPH_HEADING)
        return loader_fail(loader, "a task starts with a # title");
    task->title = paragraph_text(loader, task->paragraphs);
    for (size_t i = 0; i < arrlenu(task->paragraphs); i++)
        if (task->paragraphs[i].kind == PARAGRAPH_FOLD) arrput(task->hint_starts, i);
    return !loader->error;
}

void task_free(Task *task) {
    document_free(task->paragraphs);
    arrfree(task->hint_starts);
}

size_t task_end(const Task *task, size_t hints) {
    return hints < arrlenu(task->hint_starts) ? task->hint_starts[hints]
                                              : arrlenu(task->paragraphs);
}

static SourceText load_solution(const Exercise *exercise, Loader *loader, const char *diff) {
    const char *name = exercise->build
                           ? loader_keep(loader, format_text("solution/%s", exercise->submitted[0]))
                           : source_name_in(loader, exercise->folder, "solution");
    return source_text_load(loader, exercise->folder, name, diff);
}

SourceText model_answer(const Exercise *exercise, Loader *loader) {
    return load_solution(exercise, loader, NULL);
}

static bool has_file(Exercise *exercise, const char *name) {
    return !access(loader_keep(&exercise->loader, format_text("%s/%s", exercise->folder, name)),
                   F_OK);
}

SourceText exercise_starter(Exercise *exercise) {
    Loader *loader = &exercise->loader;
    const char *name = exercise->build ? exercise->submitted[0]
                                       : source_name_in(loader, exercise->folder, "starter");
    // Students may have to write an assignment's file from nothing.
    if (exercise->build && !has_file(exercise, name))
        return (SourceText){loader_keep(loader, format_text("%s/%s", exercise->folder, name)), "\n",
                            false};
    return source_text_load(loader, exercise->folder, name, NULL);
}

static KnownAnswer read_wrong(Exercise *exercise, char **words, const char *diff) {
    Loader *loader = &exercise->loader;
    KnownAnswer answer = {.line = loader->line};
    const char *file = NULL;
    bool is_clear = arrlen(words) > 2 && !strcmp(words[0], "wrong");
    for (ptrdiff_t i = 2; i < arrlen(words); i++) {
        if (value_of(words[i], "fails"))
            answer.reason = value_of(words[i], "fails");
        else if (value_of(words[i], "file"))
            file = value_of(words[i], "file");
        else
            is_clear = false;
    }
    if (!is_clear || !answer.reason) {
        loader_fail(loader, "expected <!-- wrong NAME fails=REASON -->, perhaps with file=NAME");
        return answer;
    }
    answer.name = words[1];
    if (file)
        answer.source = source_text_load(loader, exercise->folder, file, diff);
    else if (!strcmp(answer.name, "starter"))
        answer.source = exercise_starter(exercise);
    else if (diff)
        answer.source = load_solution(exercise, loader, diff);
    else
        loader_fail(loader, "a diff block must follow, unless file= names the answer");
    return answer;
}

KnownAnswer *exercise_known_answers(Exercise *exercise, KnownAnswer **harmless) {
    Loader *loader = &exercise->loader;
    KnownAnswer *answers = NULL;
    KnownAnswer solution = {.name = "solution", .source = model_answer(exercise, loader)};
    arrput(answers, solution);
    if (exercise->build && !has_file(exercise, "wrong.md")) return answers;
    const char *markdown = loader_read_in(loader, exercise->folder, "wrong.md");
    Paragraph *paragraphs = markdown ? document_parse(loader, markdown) : NULL;
    for (size_t i = 0; i < arrlenu(paragraphs) && !loader->error; i++) {
        if (paragraphs[i].kind != PARAGRAPH_DIRECTIVE) continue;
        loader->line = paragraphs[i].line;
        char **words = paragraphs[i].words;
        if ((!strcmp(words[0], "harmless") || !strcmp(words[0], "unseen")) && arrlen(words) > 1) {
            for (ptrdiff_t j = 1; j < arrlen(words); j++)
                arrput(*harmless, ((KnownAnswer){words[j], .line = loader->line}));
            continue;
        }
        KnownAnswer wrong = read_wrong(exercise, words, document_diff_after(paragraphs, i));
        arrput(answers, wrong);
    }
    document_free(paragraphs);
    return answers;
}
