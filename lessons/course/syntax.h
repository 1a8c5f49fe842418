// What the tokens of a C++ source tell without a compiler. Comments and strings never count.
#ifndef LESSONS_COURSE_SYNTAX_H
#define LESSONS_COURSE_SYNTAX_H

#include "gpu/tool/tokens.h"
#include "sim/base.h"

typedef struct source_token Token;

#define FOR_EACH_TOKEN(token, source)                                                              \
    for (Token token = first_token(source); token.length; token = token_after(token))

bool token_is_word(Token token);
// `words` starts and ends with a space: " if else ".
bool token_is_among(Token token, const char *words);
// The bracket that closes this one, or the end of the source.
Token token_closing(Token opening);

bool source_has_name(const char *source, const char *name);
// Whether a function of this name has its body there.
bool source_defines(const char *source, const char *function);

// Free these with free_texts.
// The functions that it declares without a body.
char **source_prototypes(const char *source);
// The files that it may include, under any #if and through any macro of its own.
char **source_includes(const char *source);

#endif
