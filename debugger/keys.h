// The one table of keys. It drives the terminal, its help and its bottom row, and the web page.
#ifndef DEBUGGER_KEYS_H
#define DEBUGGER_KEYS_H

#include "debugger/debugger.h"

// X(action, its key, the key that goes backwards, who carries it out, keys as the help writes them,
//   help, word in the bottom row, how much that word matters)
// `face` means that the action is about the screen, so each face carries it out in its own way.
// HEADING(text) starts a group in the help.
// clang-format off
#define KEYS(X, HEADING)                                                                           \
    HEADING("Forwards and backwards")                                                              \
    X(THREAD,     's', 'S', step_thread,       "s  S",     "one thread runs one line",      "s thread",     14) \
    X(LINE,       'n', 'N', step_line,         "n  N",     "the block runs one line",       "n line",       15) \
    X(BARRIER,    ']', '[', step_barrier,      "]  [",     "barrier, end, next block",      "] barrier",    17) \
    X(CONTINUE,   'c', 'C', resume,            "c  C",     "breakpoint, watch or finding",  "c continue",   9)  \
    X(BACK,       0,   0,   face,              NULL,       NULL,                            "S N [ C back", 12) \
    X(BLOCK,      'b', 'B', step_block,        "b  B",     "same barrier, another block",   "b block",      10) \
    X(LAUNCH,     'l', 'L', step_launch,       "l  L",     "launch",                        "l launch",     4)  \
    X(EXCHANGE,   'v', 'V', find_exchange,     "v  V",     "shuffle or vote",               NULL,           0)  \
    X(ATOMIC,     'a', 'A', find_atomic,       "a  A",     "atomic",                        NULL,           0)  \
    X(HOST,       'h', 'H', step_host,         "h  H",     "the host changes memory",       NULL,           0)  \
    X(FINISH,     'e', 0,   finish_launch,     "e",        "the end of this launch",        NULL,           0)  \
    X(GO_TO,      'g', 0,   face,              "g",        "go to: 12, out[40], barrier=3", NULL,           0)  \
    X(PLAY,       'p', ' ', face,              "p",        "play the last step",            "p play",       3)  \
    X(SPEED,      '+', '-', face,              "+  -",     "play faster, slower",           NULL,           0)  \
    HEADING("Cells and lines")                                                                     \
    X(CHOOSE,     0,   0,   face,              "arrows",   "choose a cell or thread",       "arrows cell",  5)  \
    X(ROW_ENDS,   0,   0,   face,              "Home End", "its row's ends; PgUp, PgDn",    NULL,           0)  \
    X(WRITER,     'w', 0,   find_writer,       "w",        "go to whoever wrote the cell",  "w who",        6)  \
    X(WATCH,      'm', 0,   toggle_watch,      "m",        "watch the cell",                "m watch",      1)  \
    X(SOURCE,     'j', 'k', choose_line,       "j  k",     "choose a line",                 NULL,           0)  \
    X(BREAKPOINT, 'x', 'X', toggle_breakpoint, "x  X",     "breakpoint; clear all",         "x breakpoint", 2)  \
    X(NOTHING,    27,  0,   choose_nothing,    "Esc",      "choose nothing",                NULL,           0)  \
    X(MOUSE,      0,   0,   face,              "mouse",    "click anything; wheel scrolls", NULL,           0)  \
    HEADING("The run")                                                                             \
    X(SCHEDULE,   'o', 'O', change_schedule,   "o  O",     "another order of threads",      "o schedule",   1)  \
    X(WARP_SIZE,  'z', 0,   change_warp_size,  "z",        "32 or 64 lanes",                "z lanes",      0)  \
    X(RELOAD,     'r', 0,   reload,            "r",        "reload (saving does it too)",   NULL,           0)  \
    HEADING("Views")                                                                               \
    X(VIEW,       '\t', 0,  face,              "1-8 Tab",  "choose a view",                 NULL,           0)  \
    X(HELP,       '?', 0,   face,              "?",        "this help",                     "? help",       18) \
    X(QUIT,       'q', 0,   face,              "q",        "quit",                          "q quit",       16)
// clang-format on

#define NO_HEADING(text)

typedef enum {
    ACTION_NONE,
#define X(action, ...) ACTION_##action,
    KEYS(X, NO_HEADING)
#undef X
} Action;

// A row of the table: a heading, or an action.
typedef struct {
    const char *heading;
    const char *keys, *help;
    Action action;
    const char *name; // "THREAD"
    int forwards, backwards;
    const char *hint;
    int priority;
} Key;

// It ends with a row of zeros.
extern const Key KEY_TABLE[];
static inline bool is_key_row(const Key *key) { return key->heading || key->keys || key->hint; }

// ACTION_NONE if the character is no key.
Action action_of_key(int character, Direction *direction);
// False if it is one for the face to carry out.
bool debugger_act(Debugger *debugger, Action action, Direction direction);

#endif
