// What a sandbox gets of an exercise: files that the answer may see, and orders that it may not.
// The solution is in neither.
#include "lessons/course/data.h"
#include "sim/files.h"

#include <errno.h>
#include <glob.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_FOLDER_DEPTH = 16 };

static const char *path_in(Exercise *exercise, const char *name) {
    return loader_keep(&exercise->loader, format_text("%s/%s", exercise->folder, name));
}

static bool fail_at(Exercise *exercise, const char *name, const char *message) {
    exercise->loader.path = path_in(exercise, name);
    exercise->loader.line = 0;
    return loader_fail(&exercise->loader, "%s", message);
}

static void hand_out(Exercise *exercise, const char *name) {
    for (ptrdiff_t i = 0; i < arrlen(exercise->handouts); i++)
        if (!strcmp(exercise->handouts[i].name, name)) return;
    arrput(exercise->handouts, ((Handout){path_in(exercise, name), name}));
}

// ---- An assignment's files

// A program that checks itself is given the name of its expected output, and must find it.
static bool is_used_by_a_run(const Exercise *exercise, const char *name) {
    for (const Case *run = exercise->cases; run < END_OF(exercise->cases); run++) {
        if (run->input && !strcmp(run->input, name)) return true;
        for (ptrdiff_t i = 1; i < arrlen(run->words); i++)
            if (strstr(run->words[i], name)) return true;
    }
    return false;
}

static bool is_secret(const Exercise *exercise, const char *name) {
    if (!strcmp(name, "solution") || starts_with(name, "solution/") || !strcmp(name, "wrong.md"))
        return true;
    for (const Case *run = exercise->cases; run < END_OF(exercise->cases); run++)
        for (const Expectation *each = run->expectations; each < END_OF(run->expectations); each++)
            if (each->model && !strcmp(each->model, name)) return !is_used_by_a_run(exercise, name);
    return false;
}

// An object that the teacher's last build left behind may hold the solution.
static bool is_built(const Exercise *exercise, const char *name) {
    for (const Case *run = exercise->cases; run < END_OF(exercise->cases); run++)
        if (!strcmp(run->words[0], name)) return true;
    return !strcmp(path_extension(name), ".o");
}

static void give(Exercise *exercise, const char *name, unsigned depth) {
    const char *path = path_in(exercise, name);
    struct stat status;
    if (is_secret(exercise, name) || (depth && is_built(exercise, name)) || stat(path, &status))
        return;
    if (S_ISREG(status.st_mode)) hand_out(exercise, name);
    char **names = S_ISDIR(status.st_mode) && depth < MAX_FOLDER_DEPTH ? list_folder(path) : NULL;
    for (ptrdiff_t i = 0; i < arrlen(names); i++)
        if (*names[i] != '.')
            give(exercise, loader_keep(&exercise->loader, format_text("%s/%s", name, names[i])),
                 depth + 1);
    free_texts(names);
}

static void give_matches(Exercise *exercise, const char *pattern) {
    char *whole = NULL;
    for (const char *at = exercise->folder; *at; at++)
        append_text(&whole, "%s%c", strchr("*?[\\", *at) ? "\\" : "", *at);
    append_text(&whole, "/%s", pattern);
    glob_t found;
    if (glob(whole, 0, NULL, &found)) {
        fail_at(exercise, pattern, "a 'give' line names it, and there is no such file");
    } else {
        for (size_t i = 0; i < found.gl_pathc; i++) {
            char *name = plain_path(found.gl_pathv[i] + strlen(exercise->folder) + 1);
            give(exercise, loader_keep(&exercise->loader, name), strpbrk(pattern, "*?[") != NULL);
        }
    }
    globfree(&found);
    arrfree(whole);
}

static void hand_out_project(Exercise *exercise) {
    for (ptrdiff_t i = 0; i < arrlen(exercise->submitted); i++)
        give(exercise, exercise->submitted[i], 0);
    // In a sandbox, the folder has what was handed out and no more: a pattern may match nothing.
    if (exercise->is_handed_out) {
        char **names = list_folder(exercise->folder);
        for (ptrdiff_t i = 0; i < arrlen(names); i++)
            give(exercise, loader_keep(&exercise->loader, names[i]), 0);
        arrfree(names);
        return;
    }
    for (ptrdiff_t i = 0; i < arrlen(exercise->given); i++)
        give_matches(exercise, exercise->given[i]);
    for (const Case *run = exercise->cases; run < END_OF(exercise->cases); run++) {
        if (run->input && access(path_in(exercise, run->input), R_OK))
            fail_at(exercise, run->input, strerror(errno));
        if (run->input) give(exercise, run->input, 0);
    }
}

const Handout *exercise_handouts(Exercise *exercise) {
    if (!exercise->handouts) {
        hand_out(exercise, "checks.txt");
        if (exercise->driver) hand_out(exercise, "driver.cu");
        if (exercise->build)
            hand_out_project(exercise);
        else
            arrput(exercise->handouts,
                   ((Handout){reference_compile(exercise), COMPILED_REFERENCE}));
    }
    return exercise->loader.error ? NULL : exercise->handouts;
}

// ---- Orders: whether points go by parts, and then each model's size and bytes

#define FOR_EACH_MODEL(each, exercise)                                                             \
    for (const Case *run = (exercise)->cases; run < END_OF((exercise)->cases); run++)              \
        for (Expectation *each = run->expectations; each < END_OF(run->expectations); each++)      \
            if (each->model)

bool exercise_read_models(Exercise *exercise) {
    FOR_EACH_MODEL(each, exercise) {
        if (each->bytes) continue;
        size_t size;
        char *bytes = read_file(path_in(exercise, each->model), &size);
        if (!bytes) return fail_at(exercise, each->model, strerror(errno));
        append_bytes(&each->bytes, bytes, size);
        free(bytes);
    }
    return true;
}

char *exercise_orders(const Exercise *exercise) {
    char *orders = NULL;
    append_text(&orders, "%d", exercise->has_parts);
    FOR_EACH_MODEL(each, exercise) {
        size_t size = arrlenu(each->bytes);
        append_bytes(&orders, &size, sizeof size);
        append_bytes(&orders, each->bytes, size);
    }
    return orders;
}

bool exercise_take_orders(Exercise *exercise, FILE *orders) {
    exercise->is_handed_out = true;
    exercise->has_parts |= fgetc(orders) == '1';
    FOR_EACH_MODEL(each, exercise) {
        size_t size;
        if (!fread(&size, sizeof size, 1, orders)) return false;
        char *bytes = allocate(size + 1, 1);
        bool is_whole = fread(bytes, 1, size, orders) == size;
        append_bytes(&each->bytes, bytes, size);
        free(bytes);
        if (!is_whole) return false;
    }
    return true;
}
