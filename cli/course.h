// What the commands of the course have in common.
#ifndef CLI_COURSE_H
#define CLI_COURSE_H

#include "cli/command.h"
#include "lessons/course/catalog.h"
#include "lessons/course/exercise.h"
#include "lessons/course/layout.h"

// The entries that an operand stands for: those of a folder, or the course's one of that name.
// Complains and returns NULL if there are none.
CourseEntry *entries_named(const char *operand, const char *noun);

// Says that the course has nothing of this name, and suggests what was meant.
void complain_unknown(const CourseEntry *course, const char *operand, const char *noun);

// Complains and returns false on failure. Free the exercise either way.
bool open_exercise(Exercise *exercise, const char *operand);

enum { TEXT_WIDTH = 80 };
void print_layout(const Layout *layout);

// Prints a text that may hold a user's bytes, as complain does.
int complain_printably(const char *text);

#endif
