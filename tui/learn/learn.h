// The course in a terminal: a list of lessons, each lesson's text beside the stepper, its exercise.
#ifndef TUI_LEARN_LEARN_H
#define TUI_LEARN_LEARN_H

#include "lessons/course/catalog.h"
#include "lessons/course/judge.h"
#include "tui/stepper.h"

typedef struct {
    const CourseEntry *entries;
    const CourseEntry *opened; // at the start; NULL for the list
    JudgeOptions judge;
    Progress progress;
    // Lends the terminal to a shell command; may be NULL.
    void (*run_command)(void *context, const char *command);
    void *context;
} LearnOptions;

typedef struct Learn Learn;

Learn *learn_open(const LearnOptions *options);
void learn_close(Learn *learn);

void learn_draw(Learn *learn, Area area);
// False if the learner quits.
bool learn_input(Learn *learn, Input input);
// Call learn_idle whenever this long has passed without a key. At 0, slow work waits to be done.
int learn_patience_ms(const Learn *learn);
bool learn_idle(Learn *learn); // whether there is something new to draw

// The list of lessons with the learner's progress, as an array for append_text.
char *learn_list_text(const Learn *learn);

#endif
