// Fuzzes the readers of a lesson folder: the same bytes stand in for each of its files.
#include "lessons/course/lesson.h"
#include "lessons/course/layout.h"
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
    KnownAnswer *answers = exercise_known_answers(&exercise);
    arrfree(answers);
    task_load(&task, &exercise);
    task_free(&task);
    exercise_free(&exercise);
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
    remove_tree(folder);
    free(folder);
    return 0;
}
