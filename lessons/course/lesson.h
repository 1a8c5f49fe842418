// A lesson folder, loaded: its text, the programs that it runs, and what it says about them.
#ifndef LESSONS_COURSE_LESSON_H
#define LESSONS_COURSE_LESSON_H

#include "lessons/course/document.h"
#include "lessons/course/program.h"

typedef struct {
    const char *name;
    unsigned line;
    SourceText source;
    RunOptions options;
    char **arguments;        // stb_ds array: argv, from its name to a NULL
    uint32_t expected_kinds; // a bit for each FindingKind
    int exit_status;
} LessonProgram;

typedef enum { AT_START, AT_BARRIER, AT_END, AT_DONE, AT_FINDING } Moment;

// A moment in a run, in the lesson's terms.
typedef struct {
    size_t program;
    const char *kernel; // NULL for the first one launched
    uint64_t launch;    // of that kernel, from 1
    uint64_t block;
    Moment kind;
    uint64_t barrier; // from 1
    uint64_t line;    // if not 0, the stop is later: when this source line is next about to run
} LessonStop;

typedef enum {
    CLAIM_STOP,          // only that the stop exists
    CLAIM_VALUE,         // `what` is `text` at the stop
    CLAIM_OUTPUT_LINES,  // the program prints each line of `text`
    CLAIM_SOURCE_LINES,  // its source has each
    CLAIM_ESTIMATE,      // timed.cu prints about this time
    CLAIM_RECORDED_TIME, // it printed this time on a GPU
} ClaimKind;

typedef struct {
    ClaimKind kind;
    unsigned line;
    LessonStop stop;
    const char *what, *text;
    uint64_t thread;
} Claim;

// One screenful of `learn`: a page up to its next question, or to its end.
typedef struct {
    size_t first, fresh, end; // paragraphs: the page's first, the first not seen before, the limit
    LessonStop stop;
    bool moves;         // it has a stop of its own
    bool asks;          // the next slide starts with the answer to a question
    const char *answer; // the value to predict, or NULL
    // Instead of a value: how many numbered choices end the slide, and the right one, from 1.
    unsigned choices, right_choice;
} Slide;

// Pointers to several things are stb_ds arrays.
typedef struct {
    Loader loader; // see its error
    unsigned format;
    const char *folder, *title, *part;
    Paragraph *paragraphs;
    LessonProgram *programs; // the first is `main`
    Claim *claims;
    Slide *slides;
} Lesson;

// Free the lesson whether this succeeds or not.
bool lesson_load(Lesson *lesson, const char *folder);
void lesson_free(Lesson *lesson);

bool lesson_quotes_times(const Lesson *lesson);

#endif
