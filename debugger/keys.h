// The one table of keys. It drives the terminal, its help and its bottom row, and the web page.
#ifndef DEBUGGER_KEYS_H
#define DEBUGGER_KEYS_H

#include "debugger/debugger.h"

// X(action, its key, the key that goes backwards, who carries it out, its keys as the help writes
//   them, the help, and its HINT in the bottom row with how much that matters)
// `face` means that each face carries the action out in its own way. HEADING starts a group.
#define HINT(text, importance) .hint = text, .priority = importance
#define NO_HINT .hint = NULL
// clang-format off
#define KEYS(X, HEADING)                                                                           \
    HEADING("Forwards and backwards")                                                              \
    X(THREAD,     's', 'S', step_thread,       "s  S",  "one thread runs one line",                \
      HINT("s thread", 14))                                                                        \
    X(LINE,       'n', 'N', step_line,         "n  N",  "the block runs one line",                 \
      HINT("n line", 15))                                                                          \
    X(BARRIER,    ']', '[', step_barrier,      "]  [",  "barrier, end, next block",                \
      HINT("] barrier", 17))                                                                       \
    X(CONTINUE,   'c', 'C', run_to_stop,       "c  C",  "breakpoint, watch or finding",            \
      HINT("c continue", 9))                                                                       \
    X(BACK,       0,   0,   face,              NULL,    NULL,                                      \
      HINT("S N [ C back", 12))                                                                    \
    X(BLOCK,      'b', 'B', step_block,        "b  B",  "same barrier, another block",             \
      HINT("b block", 10))                                                                         \
    X(LAUNCH,     'l', 'L', step_launch,       "l  L",  "launch",                                  \
      HINT("l launch", 4))                                                                         \
    X(OVER,       't', 'T', step_over,         "t  T",  "one line, over any call", NO_HINT)        \
    X(OUT,        'u', 'U', step_out,          "u  U",  "up and out of this call", NO_HINT)        \
    X(EXCHANGE,   'v', 'V', find_exchange,     "v  V",  "shuffle or vote", NO_HINT)                \
    X(ATOMIC,     'a', 'A', find_atomic,       "a  A",  "atomic", NO_HINT)                         \
    X(HOST,       'h', 'H', step_host,         "h  H",  "the host changes memory", NO_HINT)        \
    X(FINISH,     'e', 0,   finish_launch,     "e",     "the end of this launch", NO_HINT)         \
    X(FIRST_NAN,  '!', 0,   find_nan,          "!",     "the first NaN", NO_HINT)                  \
    X(GO_TO,      'g', 0,   face,              "g",     "go to: 12, out[40], line=19", NO_HINT)    \
    X(FOLLOW,     'f', 0,   toggle_following,  "f",     "follow the chosen thread", NO_HINT)       \
    X(PLAY,       'p', ' ', face,              "p",     "play the last step",                      \
      HINT("p play", 3))                                                                           \
    X(SPEED,      '+', '-', face,              "+  -",  "play faster, slower", NO_HINT)            \
    HEADING("Cells and lines")                                                                     \
    X(CHOOSE,     0,   0,   face,              "arrows", "choose a cell or thread",                \
      HINT("arrows cell", 5))                                                                      \
    X(ROW_ENDS,   0,   0,   face,              "Home End", "its row's ends; PgUp, PgDn", NO_HINT)  \
    X(PRINT,      '=', 0,   face,              "=",     "a C expression, as a row",                \
      HINT("= value", 7))                                                                          \
    X(WRITER,     'w', 0,   find_writer,       "w",     "go to whoever wrote the cell",            \
      HINT("w who", 6))                                                                            \
    X(WATCH,      'm', 0,   toggle_watch,      "m",     "watch the cell or local",                 \
      HINT("m watch", 1))                                                                          \
    X(LIGHT,      'y', 'Y', change_light,      "y  Y",  "light what a thread used", NO_HINT)       \
    X(WIDTH,      '#', 0,   face,              "#",     "fold the array into rows", NO_HINT)       \
    X(PIN,        '.', 0,   pin_row,           ".",     "keep the row in view", NO_HINT)           \
    X(HIDE,       'd', 'D', hide_row,          "d  D",  "hide the row; show all", NO_HINT)         \
    X(SOURCE,     'j', 'k', choose_line,       "j  k",  "choose a line", NO_HINT)                  \
    X(BREAKPOINT, 'x', 'X', toggle_breakpoint, "x  X",  "breakpoint; clear all",                   \
      HINT("x breakpoint", 2))                                                                     \
    X(CONDITION,  'i', 0,   face,              "i",     "breakpoint with a condition", NO_HINT)    \
    X(NOTHING,    27,  0,   choose_nothing,    "Esc",   "choose nothing", NO_HINT)                 \
    X(MOUSE,      0,   0,   face,              "mouse", "click anything; wheel scrolls", NO_HINT)  \
    HEADING("The run")                                                                             \
    X(SCHEDULE,   'o', 'O', change_schedule,   "o  O",  "another order of threads",                \
      HINT("o schedule", 1))                                                                       \
    X(WARP_SIZE,  'z', 0,   change_warp_size,  "z",     "32 or 64 lanes",                          \
      HINT("z lanes", 0))                                                                          \
    X(RELOAD,     'r', 0,   reload,            "r",     "reload (saving does it too)", NO_HINT)    \
    HEADING("Views")                                                                               \
    X(VIEW,       '\t',0,   face,              "1-9 Tab", "choose a view", NO_HINT)                \
    X(HELP,       '?', 0,   face,              "?",     "this help",                               \
      HINT("? help", 18))                                                                          \
    X(QUIT,       'q', 0,   face,              "q",     "quit",                                    \
      HINT("q quit", 16))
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
    const char *name; // "THREAD"
    Action action;
    int forwards, backwards;
    int priority;
    const char *hint;
} Key;

// It ends with a row of zeros.
extern const Key KEY_TABLE[];
static inline bool is_key_row(const Key *key) { return key->heading || key->keys || key->hint; }

// ACTION_NONE if the character is no key.
Action action_of_key(int character, Direction *direction);

// An action that needs a line of text, which the face must ask for.
typedef struct {
    Action action;
    const char *prompt, *example;
    void (*answer)(Debugger *debugger, const char *text);
} Question;

// NULL if it needs none.
const Question *question_of(Action action);
// False if it is one for the face to carry out.
bool debugger_act(Debugger *debugger, Action action, Direction direction);

#endif
