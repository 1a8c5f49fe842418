// The debugger's face in a browser: one HTML file that steps through a run, offline. The C code
// here writes down what the debugger says at each line, and the modules in web/app draw it.
#ifndef WEB_PAGE_H
#define WEB_PAGE_H

#include "debugger/debugger.h"

// The page holds the blocks of these places, opens at the first, and knows each by its text as an
// address: "page.html#block=1,barrier=3". The debugger is left at some other position.
// Returns the HTML as an stb_ds array of char; or NULL, and then *error, which the caller frees.
char *replay_page(Debugger *debugger, const char *const *places, size_t count, char **error);

// Whether a file's text is that of such a page.
bool is_replay_page(const char *text);

#endif
