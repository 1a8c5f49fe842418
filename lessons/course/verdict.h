// What the judge says of one answer.
#ifndef LESSONS_COURSE_VERDICT_H
#define LESSONS_COURSE_VERDICT_H

#include "lessons/course/counters.h"

#include <jansson.h>

// Each text is an array for append_text, and is safe to show on a terminal. Any may be NULL.
typedef struct {
    char *reason;         // "wrong-output"; NULL if the answer passed
    char *input;          // the smallest that failed: "n = 17"
    char *summary;        // one line
    char *details;        // whole lines
    char *command;        // that opens the stepper at the fault
    char *file;           // the main one, if it was chosen from several
    char *compiler_error; // the first

    // Unless points go by parts, the cases stop at the first failure, and a pass earns 1 of 1.
    uint64_t cases, cases_passed;
    uint64_t worth, earned;
    bool has_parts;
    bool is_run; // `input` is the command of an assignment

    char *measured_at; // a case that is the same for every answer; NULL unless its output was right
    Tally tally;       // there
} Verdict;

PRINTF_LIKE(3, 4) void verdict_fail(Verdict *verdict, const char *reason, const char *format, ...);
void verdict_free(Verdict *verdict);

// Takes back the words of a failure, or of a pass.
void verdict_unsay(Verdict *verdict);

// The report for a learner, as an array for append_text.
char *verdict_text(const Verdict *verdict, const char *exercise);

json_t *verdict_to_json(const Verdict *verdict);
// False if the text is no verdict. The text need not be trusted.
bool verdict_from_json(Verdict *verdict, const char *text);

// Appends a user's bytes, with control characters and broken UTF-8 written as \x1b and the like.
void append_printable(char **text, const char *bytes, size_t size);

#endif
