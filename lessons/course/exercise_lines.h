// Between the readers of checks.txt: exercise.c, exercise_call.c and exercise_build.c.
#ifndef LESSONS_COURSE_EXERCISE_LINES_H
#define LESSONS_COURSE_EXERCISE_LINES_H

#include "lessons/course/exercise.h"

#define NAME_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

// What follows a line's first word, whole and in words.
typedef struct {
    char *text;
    char **words;
    int worth; // from a closing "worth N", which is in neither of the above
} Line;

typedef struct {
    const char *key, *shape;
    bool (*read)(Exercise *exercise, Line line); // false if the line has the wrong shape
    bool has_worth;
} LineKind;

// Each ends in {0}.
extern const LineKind CALL_LINES[], BUILD_LINES[];

// These complain to the exercise's loader.
void check_call_lines(Exercise *exercise);
void check_build_lines(Exercise *exercise);
const char *checked_expression(Exercise *exercise, const char *expression);
Argument *find_array(Exercise *exercise, const char *name);
double read_real(Loader *loader, const char *text);

#endif
