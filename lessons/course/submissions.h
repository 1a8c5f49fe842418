// Finds the students in what a teacher has downloaded, and each one's answer.
#ifndef LESSONS_COURSE_SUBMISSIONS_H
#define LESSONS_COURSE_SUBMISSIONS_H

#include "lessons/course/answer.h"
#include "lessons/course/uploads.h"
#include "lessons/course/verdict.h"

#define SAME_AS_STARTER "(the starter)"

typedef struct {
    const char *name; // printable, unique in the class, and fit for a file name
    const char *id;   // the platform's, printable; or ""
    Answer answer;    // with relative paths; it has no files if there is a problem
    char *problem;    // why there is nothing to judge, for append_text; or NULL
    char *same_as;    // who else has this answer, for append_text; or NULL
    Verdict verdict;

    // While the class is read:
    const char *key; // see Owner
    SourceText *files;
    const char *excuse; // why a file is missing from those
    bool may_be_renamed;
} Submission;

// Starts with its first two fields, and zeros. The arrays are stb_ds arrays.
typedef struct {
    const Exercise *exercise;
    uint64_t size_limit; // see uploads_read
    Submission *submissions;
    const char **skipped; // the names, printable, of what belongs to no student
    Upload **uploads;     // owns the files' texts
    Loader loader;
} Class;

// Each path is a class or one student, as a folder, an archive or a file. False, with an error in
// the class's loader, if one cannot be read as a whole.
bool class_read(Class *class, const char *const *paths, size_t count);
// The path is one student, whatever it looks like.
bool class_read_student(Class *class, const char *path);
// Sets `same_as`. Answers that are the starter are said to be, and are not matched with each other.
void class_find_identical(Class *class, const SourceText *starter);
// Keeps every nth submission, starting with this one.
void class_keep_part(Class *class, uint64_t part, uint64_t parts);
void class_free(Class *class);

#endif
