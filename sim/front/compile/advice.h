// What to say about a compiler's or linker's message that a beginner is likely to meet.
#ifndef SIM_FRONT_COMPILE_ADVICE_H
#define SIM_FRONT_COMPILE_ADVICE_H

#include "sim/base.h"

// The caller frees both texts. Either may be NULL.
typedef struct {
    char *text;    // in place of the compiler's own, and of its notes
    char *help;    // what to do about it
    bool is_final; // the messages that follow are only its echoes
} Advice;

// `notes` holds all the message's notes, and `source` the line of source that it shows.
Advice advise_on_diagnostic(const char *text, const char *notes, const char *source);

// Whether a header or a function is a GPU toolkit's, and so ours to have or to refuse.
bool is_toolkits_name(const char *name);

#endif
