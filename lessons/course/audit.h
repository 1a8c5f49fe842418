// Holds lessons and exercises to what real runs give.
#ifndef LESSONS_COURSE_AUDIT_H
#define LESSONS_COURSE_AUDIT_H

#include "lessons/course/catalog.h"
#include "lessons/course/exercise.h"
#include "lessons/course/lesson.h"
#include "lessons/course/track.h"

#include <signal.h>
#include <stdio.h>

typedef struct {
    unsigned at_once; // 0 for one on each processor
    const volatile sig_atomic_t *interrupt;
    // If set, only the solutions run, and each is written there for a GPU.
    const char *export_folder;
    // Hears of each entry, in order: its problems, notes that do not fail it, and what was checked.
    // The first two are whole lines, or NULL.
    void (*report)(void *context, const CourseEntry *entry, const char *problems, const char *notes,
                   const char *summary);
    void *context;
    bool skips_mutants;
} AuditOptions;

// False if it was interrupted.
bool audit_entries(const CourseEntry *entries, const AuditOptions *options);

// A track's problems as whole lines, in an array for append_text; or NULL. The track that it builds
// on may be among `others` or the course's.
char *audit_track(const Track *track, const Track *others);

// ---- The parts. Each writes a line for each problem.

void audit_program(FILE *problems, Lesson *lesson, size_t program);
void audit_times(FILE *problems, Lesson *lesson);
void audit_tolerance(FILE *problems, Exercise *exercise);
void audit_starter(FILE *problems, const SourceText *starter, const SourceText *solution);
void export_solution(FILE *problems, Exercise *exercise, const SourceText *solution,
                     const char *folder);

// Copies the scripts and headers that the exported solutions share. False, with errno set, on
// failure.
bool export_support(const char *folder);
// A file of the user's that this would replace, which the caller frees; or NULL.
char *export_obstacle(const char *folder);

#endif
