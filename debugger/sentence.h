// Builds "read a and b, write c and return." from its clauses.
#ifndef DEBUGGER_SENTENCE_H
#define DEBUGGER_SENTENCE_H

#include "sim/inspect/cells.h"

enum { MAX_CLAUSES = 4, MAX_OBJECTS = 3 };

// Starts as {0}.
typedef struct {
    struct {
        const char *verb;
        Label objects[MAX_OBJECTS];
        size_t count; // may be more than were kept
    } clauses[MAX_CLAUSES];
    size_t count;
    bool is_cut;
} Sentence;

// The same verb twice running is said once. `verb` must outlive the sentence.
PRINTF_LIKE(3, 4) void sentence_add(Sentence *sentence, const char *verb, const char *object, ...);
// Appends a space, the clauses and a full stop, as by append_text.
void append_sentence(char **text, const Sentence *sentence);

#endif
