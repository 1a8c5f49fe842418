// An answer may be several files. This finds the main one in what a student handed in, and the
// others from that. `check` and `grade` both come here, so they see the same answer.
#ifndef LESSONS_COURSE_ANSWER_H
#define LESSONS_COURSE_ANSWER_H

#include "lessons/course/exercise.h"

// Whether a file of this name could be the main one.
bool may_be_answer(const Exercise *exercise, const char *path);
// Whether the exercise asks for a file of this name.
bool is_named_answer(const Exercise *exercise, const char *path);
// Whether its name or its text shows the file to be a whole answer.
bool is_answer(const Exercise *exercise, const SourceText *file);

// The main one of an stb_ds array of files; or NULL, and why in `problem`, for append_text.
const SourceText *answer_choose(const Exercise *exercise, const SourceText *files, char **problem);

typedef struct {
    // stb_ds arrays. The main file, those that an assignment asks for, and all that they need.
    SourceText *files;
    const char **linked; // the paths of those that are compiled on their own
    Loader loader;       // keeps the texts that came from the disk
} Answer;

// The other files are looked for among `uploaded`, an stb_ds array, or if that is NULL on the disk.
Answer answer_gather(const Exercise *exercise, const SourceText *main, const SourceText *uploaded);
void answer_free(Answer *answer);

// The same for two answers that differ only in comments, layout and the names of their files.
uint64_t answer_fingerprint(const Answer *answer);

#endif
