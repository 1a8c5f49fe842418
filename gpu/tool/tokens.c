#include "gpu/tool/tokens.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool is_word_character(char character) {
    return isalnum((unsigned char)character) || character == '_' || character & 0x80;
}

static size_t continuation_length(const char *text) {
    return strncmp(text, "\\\n", 2) == 0 ? 2 : strncmp(text, "\\\r\n", 3) == 0 ? 3 : 0;
}

static size_t length_through(const char *text, size_t start, const char *closer) {
    const char *end = strstr(text + start, closer);
    return end ? end - text + strlen(closer) : strlen(text);
}

// The length of the text up to `closer` or the end of the line, neither of them escaped.
static size_t length_within_line(const char *text, char closer) {
    size_t length = 1;
    while (text[length] && text[length] != closer && text[length] != '\n') {
        size_t continuation = continuation_length(text + length);
        length += continuation ? continuation : text[length] == '\\' && text[length + 1] ? 2 : 1;
    }
    return length;
}

static size_t gap_length(const char *text) {
    if (strncmp(text, "/*", 2) == 0) return length_through(text, 2, "*/");
    if (strncmp(text, "//", 2) == 0) return length_within_line(text, '\n');
    return isspace((unsigned char)*text) ? 1 : continuation_length(text);
}

static size_t token_length(const char *text) {
    if (*text == '"' || *text == '\'') {
        size_t length = length_within_line(text, *text);
        return length + (text[length] == *text);
    }
    size_t length = 0;
    bool number = isdigit((unsigned char)*text);
    while (is_word_character(text[length]) || (number && text[length] == '\'')) length++;
    char delimiter[17] = "", closer[20];
    if (length > 0 && length <= 3 && strncmp(text + length - 1, "R\"", 2) == 0) {
        sscanf(text + length + 1, "%16[^(]", delimiter);
        snprintf(closer, sizeof closer, ")%s\"", delimiter);
        return length_through(text, length + 1, closer);
    }
    return length ? length : *text != '\0';
}

static void pass(struct source_token *token, size_t length) {
    for (; length > 0; length--) token->line += *token->text++ == '\n';
}

struct source_token token_after(struct source_token token) {
    pass(&token, token.length);
    for (size_t gap; (gap = gap_length(token.text)); pass(&token, gap))
        if (*token.text == '\n') token.directive = 0;
    token.length = token_length(token.text);
    if (*token.text == '#' && !token.directive) token.directive = token.line;
    return token;
}

struct source_token first_token(const char *source) {
    bool byte_order_mark = strncmp(source, "\xef\xbb\xbf", 3) == 0;
    return token_after((struct source_token){source, byte_order_mark ? 3 : 0, 1, 0});
}

bool token_is(struct source_token token, const char *text) {
    return token.length == strlen(text) && strncmp(token.text, text, token.length) == 0;
}

struct source_token included_name(struct source_token hash) {
    const struct source_token none = {0};
    if (!token_is(hash, "#") || !token_is(token_after(hash), "include")) return none;
    struct source_token name = token_after(token_after(hash));
    if (*name.text != '"' && *name.text != '<') return none;
    name.length = strcspn(name.text + 1, *name.text == '"' ? "\"\n" : ">\n");
    name.text++;
    return name;
}

char *read_source(const char *path) {
    FILE *file = fopen(path, "r");
    if (!file) return NULL;
    char *text = NULL;
    size_t capacity = 0;
    if (getdelim(&text, &capacity, '\0', file) < 0) {
        free(text);
        text = ferror(file) ? NULL : strdup("");
    }
    fclose(file);
    return text;
}
