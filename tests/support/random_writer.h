// Expands the patterns of a random grammar. A $ and a letter stand for a choice, which the grammar
// makes; $i is a name that is the same throughout one pattern.
#ifndef TESTS_SUPPORT_RANDOM_WRITER_H
#define TESTS_SUPPORT_RANDOM_WRITER_H

#include "sim/base.h"

typedef struct Writer Writer;
struct Writer {
    char *text; // see append_text
    uint64_t state;
    unsigned patterns; // how many have been started; each has its number
    void (*choose)(Writer *writer, char letter, int depth, unsigned pattern);
};

static inline unsigned below(Writer *writer, size_t limit) {
    return limit ? next_random(&writer->state) % limit : 0;
}

static inline void expand(Writer *writer, const char *pattern, int depth) {
    unsigned number = writer->patterns++;
    for (const char *next = pattern; *next; next++) {
        if (*next != '$')
            append_bytes(&writer->text, next, 1);
        else if (*++next == 'i')
            append_text(&writer->text, "i%u", number);
        else
            writer->choose(writer, *next, depth, number);
    }
}

// Past the depth limit only the first `simple` patterns are chosen, which end the recursion.
#define CHOOSE(patterns, simple)                                                                   \
    expand(writer, patterns[below(writer, depth > 0 ? COUNT_OF(patterns) : (simple))], depth - 1)

#endif
