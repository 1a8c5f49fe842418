// The screen and the keyboard. This is the only code that sees ncurses.
#ifndef TUI_TERMINAL_H
#define TUI_TERMINAL_H

#include "tui/canvas.h"

// A key is a character, or one of these.
enum {
    INPUT_TAB = '\t',
    INPUT_ENTER = '\n',
    INPUT_ESCAPE = 27,
    INPUT_BACKSPACE = 127,
    INPUT_NOTHING = 0x110000, // the time ran out, or a signal came
    INPUT_CLOSED,             // the terminal is gone
    INPUT_RESIZE,
    INPUT_UP,
    INPUT_DOWN,
    INPUT_LEFT,
    INPUT_RIGHT,
    INPUT_HOME,
    INPUT_END,
    INPUT_PAGE_UP,
    INPUT_PAGE_DOWN,
    INPUT_BACK_TAB,
    INPUT_CLICK,
    INPUT_WHEEL_UP,
    INPUT_WHEEL_DOWN,
};

typedef struct {
    int key;
    int x, y; // of the mouse, on the canvas
} Input;

typedef struct Terminal Terminal;

// Why this process cannot take over a terminal ("standard output is not a terminal"), or NULL.
const char *terminal_obstacle(void);
// Sets the locale too. Catch signals first: Ctrl-C stays a signal. NULL if ncurses fails.
Terminal *terminal_open(void);
// Leaves the terminal as it was found.
void terminal_close(Terminal *terminal);

// A blank canvas of the terminal's size, which the caller frees.
Canvas terminal_canvas(const Terminal *terminal);
void terminal_show(Terminal *terminal, const Canvas *canvas);
// Changes only the rows from `top` down.
void terminal_show_from(Terminal *terminal, const Canvas *canvas, int top);
Input terminal_read(Terminal *terminal, int milliseconds);

// Reads the next key of a script such as "]]<down>w<click 10,4>", for use with no terminal. The
// names are up, down, left, right, home, end, pgup, pgdn, tab, backtab, enter, esc, backspace and
// less; <screen> gives INPUT_NOTHING. False at the end, where **script is NUL, or at an unknown
// name.
bool script_read(const char **script, Input *input);

#endif
