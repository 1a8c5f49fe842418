// Keys written as text, for screen tests and for screens in documents.
#include "tui/terminal.h"

#include <ctype.h>

static const struct {
    const char *name;
    int key;
} NAMED_KEYS[] = {
    {"<up>", INPUT_UP},
    {"<down>", INPUT_DOWN},
    {"<left>", INPUT_LEFT},
    {"<right>", INPUT_RIGHT},
    {"<home>", INPUT_HOME},
    {"<end>", INPUT_END},
    {"<pgup>", INPUT_PAGE_UP},
    {"<pgdn>", INPUT_PAGE_DOWN},
    {"<tab>", INPUT_TAB},
    {"<backtab>", INPUT_BACK_TAB},
    {"<enter>", INPUT_ENTER},
    {"<esc>", INPUT_ESCAPE},
    {"<less>", '<'},
    {"<screen>", INPUT_NOTHING},
    {"<backspace>", INPUT_BACKSPACE},
};

static bool take_prefix(const char **script, const char *prefix) {
    if (strncmp(*script, prefix, strlen(prefix)) != 0) return false;
    *script += strlen(prefix);
    return true;
}

static bool read_click(const char **script, Input *input) {
    const char *rest = *script;
    char *end;
    if (!take_prefix(&rest, "<click ")) return false;
    *input = (Input){.key = INPUT_CLICK, .x = (int)strtol(rest, &end, 10)};
    if (*end != ',') return false;
    input->y = (int)strtol(end + 1, &end, 10);
    if (*end != '>') return false;
    *script = end + 1;
    return true;
}

bool script_read(const char **script, Input *input) {
    if (!**script) return false;
    // In an expression such as "t < 3", the bracket starts no name.
    if (**script != '<' || !islower((unsigned char)(*script)[1])) {
        *input = (Input){.key = (unsigned char)*(*script)++};
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(NAMED_KEYS); i++) {
        if (!take_prefix(script, NAMED_KEYS[i].name)) continue;
        *input = (Input){.key = NAMED_KEYS[i].key};
        return true;
    }
    return read_click(script, input);
}
