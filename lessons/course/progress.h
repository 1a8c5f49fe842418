// The learner's work folder: their answers, and progress.json.
#ifndef LESSONS_COURSE_PROGRESS_H
#define LESSONS_COURSE_PROGRESS_H

#include "lessons/course/exercise.h"

#include <jansson.h>

// $WARPSTEP_WORK, or else ~/warpstep-work. The caller frees it.
char *work_folder(void);

// The learner's file for an exercise. If there is none yet it becomes a copy of the starter, and
// *is_new is set. NULL, with an error in the exercise's loader, on failure.
const char *work_file(Exercise *exercise, bool *is_new);

// Notices saves by looking, which works with every editor and file system.
typedef struct {
    uint64_t judged, seen; // hashes of the file's bytes
} SavedFile;

SavedFile saved_file_now(const char *path);
// Whether the file has changed, and has then stayed the same from one call to the next.
bool file_was_saved(SavedFile *file, const char *path);

// One number that is remembered, such as {"lessons", "11-block-sums", "slide"}.
typedef struct {
    const char *section, *name, *key;
} ProgressKey;

// Empty if there is no file yet. NULL if it cannot be used; then the caller frees *error.
json_t *progress_read(char **error);
int64_t progress_get(const json_t *progress, ProgressKey key);

// Changes one number in the file, in one step. Returns NULL, or an error that the caller frees; a
// file that is damaged or from a newer warpstep is left as it is.
char *progress_set(ProgressKey key, int64_t value);

#endif
