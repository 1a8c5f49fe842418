#include "lessons/course/catalog.h"

#include "lessons/course/exercise.h"
#include "sim/files.h"
#include "sim/resources.h"

#include <unistd.h>

static bool holds(const char *folder, const char *name) {
    char *path = format_text("%s/%s", folder, name);
    bool exists = !access(path, F_OK);
    free(path);
    return exists;
}

static bool add_entry(CourseEntry **entries, const char *folder) {
    CourseEntry entry = {.has_lesson = holds(folder, "lesson.md")};
    if (holds(folder, "checks.txt"))
        entry.exercise_folder = format_text("%s", folder);
    else if (holds(folder, "exercise/checks.txt"))
        entry.exercise_folder = format_text("%s/exercise", folder);
    if (!entry.has_lesson && !entry.exercise_folder) return false;
    entry.folder = format_text("%s", folder);
    char *resolved = realpath(folder, NULL); // the name of "." is that of the folder
    entry.name = format_text("%s", path_name(resolved ? resolved : folder));
    free(resolved);
    if (entry.exercise_folder) {
        Exercise exercise;
        exercise_load(&exercise, entry.exercise_folder);
        if (exercise.name) entry.exercise_name = format_text("%s", exercise.name);
        exercise_free(&exercise);
    }
    arrput(*entries, entry);
    return true;
}

static void add_folder(CourseEntry **entries, const char *path) {
    size_t length = strlen(path);
    while (length > 1 && path[length - 1] == '/') length--;
    char *folder = format_text("%.*s", (int)length, path);
    char **names = add_entry(entries, folder) ? NULL : list_folder(folder);
    for (ptrdiff_t i = 0; i < arrlen(names); i++) {
        char *inner = format_text("%s/%s", folder, names[i]);
        add_entry(entries, inner);
        free(inner);
    }
    free_texts(names);
    free(folder);
}

CourseEntry *catalog_of(const char *folder) {
    CourseEntry *entries = NULL;
    if (*folder) add_folder(&entries, folder);
    return entries;
}

CourseEntry *catalog_of_course(void) {
    const char *chosen = getenv("WARPSTEP_LESSONS");
    if (!chosen || !*chosen) {
        char *folder = resource_path("lessons");
        CourseEntry *entries = folder ? catalog_of(folder) : NULL;
        free(folder);
        return entries;
    }
    CourseEntry *entries = NULL;
    char *folders = format_text("%s", chosen);
    for (char *rest = folders; rest;) {
        const char *folder = strsep(&rest, ":");
        if (*folder) add_folder(&entries, folder);
    }
    free(folders);
    return entries;
}

void catalog_free(CourseEntry *entries) {
    for (ptrdiff_t i = 0; i < arrlen(entries); i++) {
        free(entries[i].folder);
        free(entries[i].name);
        free(entries[i].exercise_folder);
        free(entries[i].exercise_name);
    }
    arrfree(entries);
}

const char *entry_short_name(const CourseEntry *entry) {
    size_t digits = strspn(entry->name, "0123456789");
    return digits && entry->name[digits] == '-' ? entry->name + digits + 1 : entry->name;
}

const CourseEntry *catalog_find(const CourseEntry *entries, const char *name) {
    for (ptrdiff_t i = 0; i < arrlen(entries); i++)
        if (entries[i].exercise_name && !strcmp(entries[i].exercise_name, name)) return &entries[i];
    bool is_number = *name && !name[strspn(name, "0123456789")];
    for (ptrdiff_t i = 0; i < arrlen(entries); i++) {
        const char *short_name = entry_short_name(&entries[i]);
        if (!strcmp(entries[i].name, name) || !strcmp(short_name, name) ||
            (is_number && short_name != entries[i].name &&
             strtol(entries[i].name, NULL, 10) == strtol(name, NULL, 10)))
            return &entries[i];
    }
    return NULL;
}
