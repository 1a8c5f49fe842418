// Splits C++ into words and single characters, passing over comments. That is enough to find a
// declaration's end or an #include: compilers do the parsing.
#ifndef GPU_TOOL_TOKENS_H
#define GPU_TOOL_TOKENS_H

#include <stdbool.h>
#include <stddef.h>

struct source_token {
    const char *text;
    size_t length; // 0 at the end of the source
    unsigned line;
    unsigned directive; // the line of the # that it follows, or 0 outside a directive
};

struct source_token first_token(const char *source);
struct source_token token_after(struct source_token token);
bool token_is(struct source_token token, const char *text);
// The header's name in an #include that starts at this token; the character before it is < or a
// quote. Its length is 0 if this is no such directive.
struct source_token included_name(struct source_token hash);

// A whole file with a 0 after it, for free(). NULL, with errno set, if it cannot be read.
char *read_source(const char *path);

#endif
