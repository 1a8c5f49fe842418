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

char **course_folders(void) {
    const char *chosen = getenv("WARPSTEP_LESSONS");
    char **folders = NULL;
    if (!chosen || !*chosen) {
        char *folder = resource_path("lessons");
        if (folder) arrput(folders, folder);
        return folders;
    }
    char *list = format_text("%s", chosen);
    for (char *rest = list; rest;) {
        const char *folder = strsep(&rest, ":");
        if (*folder) arrput(folders, format_text("%s", folder));
    }
    free(list);
    return folders;
}

CourseEntry *catalog_of_course(void) {
    CourseEntry *entries = NULL;
    char **folders = course_folders();
    for (ptrdiff_t i = 0; i < arrlen(folders); i++) add_folder(&entries, folders[i]);
    free_texts(folders);
    return entries;
}

static char *copy_of(const char *text) { return text ? format_text("%s", text) : NULL; }

CourseEntry entry_copy(const CourseEntry *entry) {
    CourseEntry copy = *entry;
    copy.folder = copy_of(entry->folder);
    copy.name = copy_of(entry->name);
    copy.exercise_folder = copy_of(entry->exercise_folder);
    copy.exercise_name = copy_of(entry->exercise_name);
    return copy;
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

const char *without_number(const char *name) {
    size_t digits = strspn(name, "0123456789");
    return digits && name[digits] == '-' ? name + digits + 1 : name;
}

const char *entry_short_name(const CourseEntry *entry) { return without_number(entry->name); }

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
