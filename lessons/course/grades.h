// Grades a class's submissions, and writes the files that report on them.
#ifndef LESSONS_COURSE_GRADES_H
#define LESSONS_COURSE_GRADES_H

#include "lessons/course/sandbox.h"
#include "lessons/course/submissions.h"

#include <signal.h>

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

// A share of `points`, to two decimal places.
double score_of(const Verdict *verdict, unsigned points);

// Writes FOLDER/grades.csv, results.json with a test for each submission, and feedback/NAME.txt and
// NAME.json. Those of an earlier run move to FOLDER/earlier-N first, since a teacher may have added
// to them. False, with errno set, on failure.
bool write_grades(const char *folder, const char *exercise, const Submission *submissions,
                  unsigned points);

#endif
