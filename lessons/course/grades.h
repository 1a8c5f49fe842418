// A class's submissions, and the files that report on them.
#ifndef LESSONS_COURSE_GRADES_H
#define LESSONS_COURSE_GRADES_H

#include "lessons/course/sandbox.h"
#include "lessons/course/verdict.h"

#include <signal.h>

typedef struct {
    char *name; // printable, unique in the class, and fit for a file name
    char *path;
    const char *problem; // why there is no file to judge, or NULL
    Verdict verdict;
} Submission;

// A file is one submission. In a folder, so is each file and each folder. Adds to an stb_ds array.
void submissions_add(Submission **submissions, const char *path, const char *exercise);
void submission_free(Submission *submission);

typedef struct {
    const Sandbox *sandbox;
    Submission *submissions;
    unsigned at_once;
    const volatile sig_atomic_t *interrupt;
    void (*graded)(void *context, const Submission *submission);
    void *context;
} Grading;

// Judges the starter, to learn that the sandbox works before anyone loses marks because it does
// not. NULL, or an error that the caller frees.
char *grading_rehearse(const Grading *grading, const SourceText *starter);
// False if it was interrupted.
bool grading_run(const Grading *grading);

// Each of these returns false, with errno set, on failure.
// FOLDER/feedback/NAME.txt, and NAME.json for Gradescope.
bool write_feedback(const char *folder, const char *exercise, const Submission *submission,
                    unsigned points);
// FOLDER/grades.csv, and results.json with a test for each submission.
bool write_grades(const char *folder, const char *exercise, const Submission *submissions,
                  unsigned points);

#endif
