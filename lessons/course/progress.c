#include "lessons/course/progress.h"

#include "sim/files.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PROGRESS_VERSION = 1 };

char *work_folder(void) {
    const char *chosen = getenv("WARPSTEP_WORK"), *home = getenv("HOME");
    if (chosen && *chosen) return format_text("%s", chosen);
    return format_text("%s/warpstep-work", home && *home ? home : ".");
}

const char *work_file(Exercise *exercise, bool *is_new) {
    Loader *loader = &exercise->loader;
    SourceText starter = exercise_starter(exercise);
    if (!starter.text) return NULL;
    const char *folder = loader_keep(loader, work_folder());
    const char *path = loader_keep(
        loader, format_text("%s/%s%s", folder, exercise->name, path_extension(starter.path)));
    struct stat status;
    *is_new = lstat(path, &status) && errno == ENOENT;
    if (!*is_new || (make_folders(folder) && write_file(path, starter.text, strlen(starter.text))))
        return path;
    loader->path = path;
    loader->line = 0;
    loader_fail(loader, "cannot write the starter: %s", strerror(errno));
    return NULL;
}

SavedFile saved_file_now(const char *path) {
    Loader loader = {0};
    char *text = loader_read(&loader, path);
    uint64_t hash = text ? hash_bytes(text, strlen(text)) : 0;
    loader_free(&loader);
    return (SavedFile){hash, hash};
}

bool file_was_saved(SavedFile *file, const char *path) {
    uint64_t hash = saved_file_now(path).seen;
    // Some editors move the old file away before they write the new one.
    bool was_saved = hash && hash == file->seen && hash != file->judged;
    file->seen = hash;
    if (was_saved) file->judged = hash;
    return was_saved;
}

static char *progress_path(void) {
    char *folder = work_folder(), *path = format_text("%s/progress.json", folder);
    free(folder);
    return path;
}

json_t *progress_read(char **error) {
    char *path = progress_path();
    Loader loader = {0};
    json_t *progress = NULL;
    if (access(path, F_OK)) {
        progress = json_pack("{si}", "version", PROGRESS_VERSION);
    } else {
        const char *text = loader_read(&loader, path);
        progress = text ? json_loads(text, 0, NULL) : NULL;
        json_int_t version = json_integer_value(json_object_get(progress, "version"));
        if (version > PROGRESS_VERSION)
            loader_fail(&loader, "it is from a newer warpstep");
        else if (version < 1)
            loader_fail(&loader, "it is damaged; move it away to start afresh");
    }
    *error = loader.error ? format_text("progress is not kept: %s", loader.error) : NULL;
    if (*error) json_decref(progress);
    loader_free(&loader);
    free(path);
    return *error ? NULL : progress;
}

int64_t progress_get(const json_t *progress, ProgressKey key) {
    const json_t *item = json_object_get(json_object_get(progress, key.section), key.name);
    return json_integer_value(json_object_get(item, key.key));
}

static char *update(ProgressKey key, int64_t value) {
    char *error;
    json_t *progress = progress_read(&error);
    if (!progress) return error;
    json_t *change = json_pack("{s{s{sI}}}", key.section, key.name, key.key, (json_int_t)value);
    json_object_update_recursive(progress, change);
    char *path = progress_path(), *text = json_dumps(progress, JSON_INDENT(2) | JSON_SORT_KEYS);
    if (!text || !write_file(path, text, strlen(text)))
        error = format_text("progress is not kept: %s: %s", path, strerror(errno));
    free(text);
    free(path);
    json_decref(change);
    json_decref(progress);
    return error;
}

char *progress_set(ProgressKey key, int64_t value) {
    char *folder = work_folder();
    make_folders(folder);
    // `learn` and `check --watch` often run side by side, and neither may undo the other's change.
    int lock = open(folder, O_RDONLY | O_CLOEXEC);
    if (lock >= 0) flock(lock, LOCK_EX);
    char *error = update(key, value);
    if (lock >= 0) close(lock);
    free(folder);
    return error;
}
