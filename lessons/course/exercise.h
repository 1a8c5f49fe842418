// An exercise folder, loaded. Pointers to several things are stb_ds arrays.
//
// An exercise is of one of two kinds. With a `call` line, the answer is a function, and warpstep
// writes the program around it. With a `build` line it is an *assignment*: the answer is some files
// of the teacher's own project, whose program is judged by what it prints and writes.
#ifndef LESSONS_COURSE_EXERCISE_H
#define LESSONS_COURSE_EXERCISE_H

#include "lessons/course/counters.h"
#include "lessons/course/document.h"
#include "lessons/course/expression.h"
#include "lessons/course/program.h"

#include <stdio.h>

enum { MAX_ARGUMENTS = 12 };

// ---- checks.txt: all that judging needs, and all that a sandbox gets to see

typedef struct {
    double low, high;
} Interval;

// A float is right if it is within `relative * |expected| + absolute` of the expected one.
typedef struct {
    double relative;
    double absolute; // NAN to let it follow the size of the output: see tolerance_of
} Tolerance;

typedef struct {
    const char *name;
    Type type; // of a number, or of an array's cells
    bool is_array;
    // Of an array:
    const char *length; // an expression
    bool is_const, is_filled, is_compared, is_unordered, has_tolerance;
    Interval range;
    Tolerance tolerance;
} Argument;

// What a run of an assignment must print or write.
typedef struct {
    const char *written; // the file that it writes, or NULL for its standard output
    const char *model;   // the teacher's file that this must match, or NULL
    const char *phrase;  // or else, what this must contain
    char *bytes;         // the model's, once read; see append_bytes
} Expectation;

// What a case or a limit is worth where its line does not say.
enum { UNSTATED_WORTH = -1 };

typedef struct {
    int worth;
    // Of a call, by argument:
    const char *values[MAX_ARGUMENTS]; // of a number: an expression, or a decimal
    bool has_range[MAX_ARGUMENTS];
    Interval ranges[MAX_ARGUMENTS];
    // Of an assignment:
    const char *command; // as written
    char **words;
    const char *input; // the file that is its standard input, or NULL
    Expectation *expectations;
} Case;

typedef struct {
    Counter counter;
    const Argument *array; // if set, what counts is the cells that kernels read of it
    bool is_floor;
    const char *bound; // an expression
    int worth;
} Limit;

// A file that judging needs, and that an answer may therefore see.
typedef struct {
    const char *from, *name; // its path here, and within the sandbox's copy of the exercise
} Handout;

typedef struct {
    Loader loader; // see its error
    const char *folder, *name;
    unsigned format;
    Case *cases;
    Limit *limits;
    RunOptions *options; // at least one
    char **forbidden, **required;
    Tolerance tolerance;
    bool has_parts; // an answer that fails may still earn points
    bool allows_host, skips_hardware;
    const char *host_bytes; // an expression for how much the host may read, or NULL for any amount
    bool is_handed_out;     // this is the sandbox's copy
    Handout *handouts;      // see exercise_handouts

    const char *call, *function;
    Argument *arguments;
    const Argument *shrunk; // or NULL
    uint64_t shrink_least, shrink_step;
    const char *driver; // its text, or NULL

    const char *build;         // a shell command
    char **submitted, **given; // relative paths; the latter may be patterns
    char **ignored;            // regular expressions for lines of output
} Exercise;

// Free the exercise whether this succeeds or not. Errors of the functions below go to its loader.
bool exercise_load(Exercise *exercise, const char *folder);
void exercise_free(Exercise *exercise);

// The exercise keeps the list. NULL on failure.
const Handout *exercise_handouts(Exercise *exercise);
// Reads the bytes of each Expectation that lacks them.
bool exercise_read_models(Exercise *exercise);

// What `grade` tells the warpstep in its sandbox, and the answer must not learn: an array of bytes.
char *exercise_orders(const Exercise *exercise);
bool exercise_take_orders(Exercise *exercise, FILE *orders);

// The numbers of one call, and what has been measured of the answer so far.
typedef struct {
    const Case *test;
    int64_t values[MAX_ARGUMENTS]; // of a float, the bits of a double
    int64_t block, span;
} Sizes;

Sizes sizes_of_case(const Exercise *exercise, const Case *test, int64_t block, int64_t span);
// Appends "n = 17, alpha = 0.5", or an assignment's command.
void append_sizes(char **text, const Exercise *exercise, const Sizes *sizes);

// Expressions are tried when they are loaded, so this cannot fail.
int64_t exercise_evaluate(const Exercise *exercise, const Sizes *sizes, const char *expression);
// NULL, or what is wrong with the expression.
const char *exercise_try_expression(const Exercise *exercise, const char *expression);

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
// Its text is NULL, with an error in `loader`, if there is none.
SourceText model_answer(const Exercise *exercise, Loader *loader);
// The solution first. Mutants that wrong.md allows to pass are added to `harmless`, by name.
KnownAnswer *exercise_known_answers(Exercise *exercise, KnownAnswer **harmless);

#endif
