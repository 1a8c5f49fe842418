#include "cli/course.h"

#include "lessons/course/verdict.h"

#include <stdio.h>

void complain_unknown(const CourseEntry *course, const char *operand, const char *noun) {
    const char **names = NULL;
    for (ptrdiff_t i = 0; i < arrlen(course); i++) {
        // Of names that are equally close, the first is suggested.
        bool is_wanted = course[i].exercise_name && !strcmp(noun, "exercise");
        if (is_wanted) arrput(names, course[i].exercise_name);
        arrput(names, course[i].name);
        arrput(names, entry_short_name(&course[i]));
    }
    const char *closest = closest_word(operand, names, arrlenu(names));
    if (closest)
        complain("there is no %s '%s'; did you mean '%s'?", noun, operand, closest);
    else
        complain("there is no %s '%s'; `warpstep learn --list` shows them all", noun, operand);
    arrfree(names);
}

CourseEntry *entries_named(const char *operand, const char *noun) {
    CourseEntry *entries = catalog_of(operand);
    if (entries) return entries;
    CourseEntry *course = catalog_of_course();
    const CourseEntry *entry = catalog_find(course, operand);
    if (entry)
        entries = catalog_of(entry->folder);
    else
        complain_unknown(course, operand, noun);
    catalog_free(course);
    return entries;
}

bool open_exercise(Exercise *exercise, const char *operand) {
    *exercise = (Exercise){0};
    CourseEntry *entries = entries_named(operand, "exercise");
    if (!entries) return false;
    bool opened = false;
    if (arrlen(entries) > 1)
        complain("%s holds several lessons; name one of them", operand);
    else if (!entries->exercise_folder)
        complain("%s has no exercise", operand);
    else if (!exercise_load(exercise, entries->exercise_folder))
        complain_printably(exercise->loader.error);
    else
        opened = true;
    catalog_free(entries);
    return opened;
}

int complain_printably(const char *text) {
    char *printable = NULL;
    size_t length = strlen(text);
    append_printable(&printable, text, length - (length && text[length - 1] == '\n'));
    complain("%s", printable);
    arrfree(printable);
    return EXIT_USAGE;
}

void print_layout(const Layout *layout) {
    for (ptrdiff_t i = 0; i < arrlen(layout->lines); i++) {
        for (ptrdiff_t j = 0; j < arrlen(layout->lines[i]); j++)
            printf("%lc", (wint_t)layout->lines[i][j].character);
        printf("\n");
    }
}
