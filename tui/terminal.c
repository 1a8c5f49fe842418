#include "tui/terminal.h"

#define NCURSES_NOMACROS
#define NCURSES_WIDECHAR 1
#include <fcntl.h>
#include <ncurses.h>
#include <poll.h>
#include <unistd.h>

enum { ESCAPE_DELAY_MS = 25 };

struct Terminal {
    SCREEN *screen;
    FILE *keyboard;
    bool ascii_only, has_colour;
};

// Only the foreground is coloured, and never yellow, white or blue, so that both light and dark
// backgrounds do.
static const struct {
    attr_t attributes;
    short colour;
} LOOKS[STYLE_COUNT] = {
    [STYLE_PLAIN] = {A_NORMAL, -1},
    [STYLE_FAINT] = {A_DIM, -1},
    [STYLE_STRONG] = {A_BOLD, -1},
    [STYLE_ACCENT] = {A_BOLD, COLOR_CYAN},
    [STYLE_BAR] = {A_REVERSE, -1},
    [STYLE_SELECTED] = {A_REVERSE | A_BOLD, -1},
    [STYLE_WRITTEN] = {A_BOLD, COLOR_MAGENTA},
    [STYLE_READ] = {A_UNDERLINE, COLOR_CYAN},
    [STYLE_GOOD] = {A_NORMAL, COLOR_GREEN},
    [STYLE_WARNING] = {A_BOLD, COLOR_MAGENTA},
    [STYLE_ERROR] = {A_BOLD, COLOR_RED},
};

const char *terminal_obstacle(void) {
    const char *name = getenv("TERM");
    if (!isatty(STDOUT_FILENO)) return "standard output is not a terminal";
    if (!name || !*name || strcmp(name, "dumb") == 0)
        return "this terminal cannot move its cursor (TERM is dumb or not set)";
    return NULL;
}

static void start_colours(Terminal *terminal) {
    const char *refusal = getenv("NO_COLOR");
    terminal->has_colour =
        !(refusal && *refusal) && has_colors() && start_color() == OK && use_default_colors() == OK;
    for (int style = 0; terminal->has_colour && style < STYLE_COUNT; style++)
        init_pair((short)(style + 1), LOOKS[style].colour, -1);
}

Terminal *terminal_open(void) {
    // Standard input may be the program's.
    Terminal terminal = {.ascii_only = canvas_set_locale(),
                         .keyboard = isatty(STDIN_FILENO)
                                         ? fdopen(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0), "r")
                                         : fopen("/dev/tty", "re")};
    if (!terminal.keyboard) return NULL;
    terminal.screen = newterm(NULL, stdout, terminal.keyboard);
    if (!terminal.screen) {
        (void)fclose(terminal.keyboard);
        return NULL;
    }
    cbreak();
    noecho();
    curs_set(0);
    keypad(stdscr, true);
    set_escdelay(ESCAPE_DELAY_MS);
    mouseinterval(0);
    mousemask(BUTTON1_PRESSED | BUTTON4_PRESSED | BUTTON5_PRESSED, NULL);
    start_colours(&terminal);
    return duplicate(&terminal, sizeof terminal);
}

void terminal_close(Terminal *terminal) {
    endwin();
    delscreen(terminal->screen);
    (void)fclose(terminal->keyboard);
    free(terminal);
}

Canvas terminal_canvas(const Terminal *terminal) {
    return canvas_create(getmaxx(stdscr), getmaxy(stdscr), terminal->ascii_only);
}

void terminal_show_from(Terminal *terminal, const Canvas *canvas, int top) {
    for (int y = 0; y < canvas->height; y++) {
        for (int x = 0; x < canvas->width; x++) {
            Glyph glyph = canvas->glyphs[y * canvas->width + x];
            if (!glyph.character) continue;
            cchar_t cell;
            setcchar(&cell, (wchar_t[]){glyph.character, 0}, LOOKS[glyph.style].attributes,
                     (short)(terminal->has_colour ? glyph.style + 1 : 0), NULL);
            mvadd_wch(top + y, x, &cell);
        }
    }
    refresh();
}

void terminal_show(Terminal *terminal, const Canvas *canvas) {
    terminal_show_from(terminal, canvas, 0);
}

static Input read_mouse(void) {
    MEVENT event;
    if (getmouse(&event) != OK) return (Input){.key = INPUT_NOTHING};
    int key = event.bstate & BUTTON1_PRESSED   ? INPUT_CLICK
              : event.bstate & BUTTON4_PRESSED ? INPUT_WHEEL_UP
              : event.bstate & BUTTON5_PRESSED ? INPUT_WHEEL_DOWN
                                               : INPUT_NOTHING;
    return (Input){key, event.x, event.y};
}

static int special_key(wint_t code) {
    switch (code) {
    case KEY_UP: return INPUT_UP;
    case KEY_DOWN: return INPUT_DOWN;
    case KEY_LEFT: return INPUT_LEFT;
    case KEY_RIGHT: return INPUT_RIGHT;
    case KEY_HOME: return INPUT_HOME;
    case KEY_END: return INPUT_END;
    case KEY_PPAGE: return INPUT_PAGE_UP;
    case KEY_NPAGE: return INPUT_PAGE_DOWN;
    case KEY_BTAB: return INPUT_BACK_TAB;
    case KEY_ENTER: return INPUT_ENTER;
    case KEY_BACKSPACE: return INPUT_BACKSPACE;
    case KEY_RESIZE: return INPUT_RESIZE;
    default: return INPUT_NOTHING;
    }
}

Input terminal_read(Terminal *terminal, int milliseconds) {
    timeout(milliseconds);
    wint_t code;
    int result = get_wch(&code);
    if (result == OK) return (Input){.key = code == L'\b' ? INPUT_BACKSPACE : (int)code};
    if (result == KEY_CODE_YES)
        return code == KEY_MOUSE ? read_mouse() : (Input){.key = special_key(code)};
    struct pollfd keyboard = {.fd = fileno(terminal->keyboard)};
    return (Input){.key = poll(&keyboard, 1, 0) > 0 ? INPUT_CLOSED : INPUT_NOTHING};
}
