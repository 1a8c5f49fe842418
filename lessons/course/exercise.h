// An exercise folder, loaded. Pointers to several things are stb_ds arrays.
#ifndef LESSONS_COURSE_EXERCISE_H
#define LESSONS_COURSE_EXERCISE_H

#include "lessons/course/counters.h"
#include "lessons/course/document.h"
#include "lessons/course/expression.h"
#include "lessons/course/program.h"

enum { MAX_ARGUMENTS = 12 };

// ---- checks.txt: all that judging needs, and all that a sandbox gets to see

typedef struct {
    const char *name;
    Type type; // of a number, or of an array's cells
    bool is_array;
    // Of an array:
    const char *length; // an expression
    bool is_const, is_filled, is_compared, is_unordered;
    double low, high;
} Argument;

typedef struct {
    const char *values[MAX_ARGUMENTS]; // expressions, for the arguments that are numbers
} Case;

typedef struct {
    Counter counter;
    bool is_floor;
    const char *bound; // an expression
} Limit;

// A file that judging needs, and that an answer may therefore see.
typedef struct {
    const char *from, *name; // its path here, and within the sandbox's copy of the exercise
} Handout;

typedef struct {
    Loader loader; // see its error
    const char *folder, *name;
    const char *call, *function;
    Argument *arguments;
    Case *cases;
    Limit *limits;
    RunOptions *options; // at least one
    char **forbidden, **required;
    const Argument *shrunk; // or NULL
    uint64_t shrink_least, shrink_step;
    double tolerance;
    bool allows_host, skips_hardware;
    const char *driver; // its text, or NULL
    Handout *handouts;  // see exercise_handouts
} Exercise;

// Free the exercise whether this succeeds or not. Errors of the functions below go to its loader.
bool exercise_load(Exercise *exercise, const char *folder);
void exercise_free(Exercise *exercise);

// The exercise keeps the list. NULL on failure.
const Handout *exercise_handouts(Exercise *exercise);

// The numbers of one call, and what has been measured of the answer so far.
typedef struct {
    int64_t values[MAX_ARGUMENTS];
    int64_t block, span;
} Sizes;

// Expressions are tried when they are loaded, so this cannot fail.
int64_t exercise_evaluate(const Exercise *exercise, const Sizes *sizes, const char *expression);

// ---- task.md

typedef struct {
    Paragraph *paragraphs;
    const char *title;
    size_t *hint_starts; // the task's own text ends at the first
} Task;

bool task_load(Task *task, Exercise *exercise);
void task_free(Task *task);
// The paragraph at which the text ends, when this many hints are shown.
size_t task_end(const Task *task, size_t hints);

// ---- The starter, the solution and wrong.md

typedef struct {
    const char *name;
    SourceText source;
    const char *reason; // for which it fails; NULL for the solution
    unsigned line;      // in wrong.md
} KnownAnswer;

SourceText exercise_starter(Exercise *exercise);
// The solution first.
KnownAnswer *exercise_known_answers(Exercise *exercise);

#endif
