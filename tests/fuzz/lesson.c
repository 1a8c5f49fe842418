// Fuzzes the readers of a lesson folder: the same bytes stand in for each of its files.
#include "lessons/course/audit.h"
#include "lessons/course/layout.h"
#include "lessons/course/mutants.h"
#include "lessons/course/platforms.h"
#include "lessons/course/syntax.h"
#include "sim/files.h"
#include "tests/support/fuzz.h"

#include <stdio.h>

static void put(const char *folder, const char *name, const void *bytes, size_t size) {
    char *path = format_text("%s/%s", folder, name);
    FILE *file = fopen(path, "wb");
    if (!file || (size && !fwrite(bytes, size, 1, file)) || fclose(file)) abort();
    free(path);
}

static void read_lesson(const char *folder, int width) {
    Lesson lesson;
    Layout layout = {.width = width};
    if (!lesson_load(&lesson, folder) && !lesson.loader.error) abort();
    layout_paragraphs(&layout, lesson.paragraphs, 0, arrlenu(lesson.paragraphs));
    layout_free(&layout);
    lesson_free(&lesson);
}

static void read_exercise(const char *folder) {
    Exercise exercise;
    Task task;
    exercise_load(&exercise, folder);
    exercise.loader.error = NULL;
    // Without a 'submit' line, an assignment has no solution to look for.
    if (!exercise.submitted) exercise.build = NULL;
    KnownAnswer *harmless = NULL, *answers = exercise_known_answers(&exercise, &harmless);
    arrfree(harmless);
    arrfree(answers);
    task_load(&task, &exercise);
    task_free(&task);
    exercise_free(&exercise);
}

// Also as a source file, and as what Gradescope says of a class.
static void read_source_text(const char *text) {
    Loader loader = {0};
    Mutant *mutants = mutants_of(&loader, text);
    arrfree(mutants);
    free_texts(source_includes(text));
    free_texts(source_prototypes(text));
    SourceText source = {"starter.cu", text, false};
    audit_starter(stderr, &source, &source);
    owner_of(&loader, "submission_1", text);
    loader_free(&loader);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const FILES[] = {"lesson.md", "checks.txt", "task.md", "wrong.md"};
    static const char *const SOURCES[] = {"program.cu", "solution.cu", "starter.cu"};
    static const char SOURCE[] = "one\ntwo\nthree\n";
    char *folder = make_temporary_folder(NULL);
    if (!folder) abort();
    for (size_t i = 0; i < COUNT_OF(FILES); i++) put(folder, FILES[i], data, size);
    for (size_t i = 0; i < COUNT_OF(SOURCES); i++) put(folder, SOURCES[i], SOURCE, strlen(SOURCE));
    read_lesson(folder, 1 + (int)(size % 90));
    read_exercise(folder);
    char *text = plain_text((const char *)data, size);
    if (text) read_source_text(text);
    free(text);
    remove_tree(folder);
    free(folder);
    return 0;
}
