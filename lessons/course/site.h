// The course as static web pages: an index, a page for each lesson, and a replay of each program
// at which a lesson stops.
#ifndef LESSONS_COURSE_SITE_H
#define LESSONS_COURSE_SITE_H

#include "lessons/course/lesson.h"
#include "lessons/course/track.h"

#include <signal.h>

// Returns the problems as whole lines, in an array for append_text; or NULL. Call setlocale first.
char *site_write(const CourseEntry *entries, const char *folder, unsigned at_once,
                 const volatile sig_atomic_t *interrupt);

// ---- The pages, as arrays for append_text. `lessons` has one for each entry.

char *site_index_page(const CourseEntry *entries, const Lesson *lessons);
// An exercise that does not load adds its error to *problems.
char *site_lesson_page(const CourseEntry *entries, const Lesson *lessons, size_t index,
                       char **problems);

#endif
