#include "debugger/keys.h"

const Key KEY_TABLE[] = {
#define X(action, forwards, backwards, run, keys, help, ...)                                       \
    {NULL, keys, help, #action, ACTION_##action, forwards, backwards, __VA_ARGS__},
#define HEADING(text) {.heading = text},
    KEYS(X, HEADING){0},
#undef HEADING
#undef X
};

Action action_of_key(int character, Direction *direction) {
    for (const Key *key = KEY_TABLE; character && is_key_row(key); key++) {
        if (character != key->forwards && character != key->backwards) continue;
        *direction = character == key->forwards ? FORWARDS : BACKWARDS;
        return key->action;
    }
    return ACTION_NONE;
}
