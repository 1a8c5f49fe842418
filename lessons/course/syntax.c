#include "lessons/course/syntax.h"

#include <ctype.h>

bool token_is_word(Token token) {
    return isalpha((unsigned char)*token.text) || *token.text == '_';
}

bool token_is_among(Token token, const char *words) {
    for (; token.length && words[1]; words = strchr(words + 1, ' '))
        if (!strncmp(words + 1, token.text, token.length) && words[1 + token.length] == ' ')
            return true;
    return false;
}

Token token_closing(Token opening) {
    Token token = opening;
    for (int depth = 0; token.length; token = token_after(token)) {
        depth += token_is_among(token, " ( [ { ") - token_is_among(token, " ) ] } ");
        if (depth <= 0) break;
    }
    return token;
}

bool source_has_name(const char *source, const char *name) {
    FOR_EACH_TOKEN(token, source)
    if (token_is(token, name)) return true;
    return false;
}

// What follows "NAME(...)", or the name itself if no bracket follows it.
static Token after_parameters(Token name) {
    Token token = token_after(name);
    if (!token_is(token, "(")) return name;
    do token = token_after(token_is(token, "(") ? token_closing(token) : token);
    while (token_is_among(token, " const noexcept "));
    return token;
}

bool source_defines(const char *source, const char *function) {
    for (Token token = first_token(source); token.length; token = token_after(token)) {
        if (!token_is(token, function)) continue;
        token = after_parameters(token);
        if (token_is(token, "{")) return true;
    }
    return false;
}

char **source_prototypes(const char *source) {
    char **names = NULL;
    bool follows_type = false;
    int depth = 0;
    for (Token token = first_token(source); token.length; token = token_after(token)) {
        if (follows_type && token_is_word(token) && !token.directive) {
            Token name = token;
            token = after_parameters(name);
            if (token_is(token, ";")) arrput(names, strndup(name.text, name.length));
        }
        depth += token_is(token, "{") - token_is(token, "}");
        follows_type = token_is_word(token) ? !token_is_among(token, " return else do new throw ")
                                            : !depth && token_is_among(token, " * & > ");
    }
    return names;
}

char **source_includes(const char *source) {
    char **names = NULL;
    bool follows_include = false;
    FOR_EACH_TOKEN(token, source) {
        const char *name = token.text + 1;
        if (token.directive && *token.text == '"')
            arrput(names, strndup(name, strcspn(name, "\"\n")));
        else if (token.directive && follows_include && token_is(token, "<"))
            arrput(names, strndup(name, strcspn(name, ">\n")));
        follows_include = token_is(token, "include");
    }
    return names;
}
