// What the stepper's own files share. Others use tui/stepper.h.
#ifndef TUI_STATE_H
#define TUI_STATE_H

#include "sim/replay/search.h"
#include "sim/replay/survey.h"
#include "tui/sources.h"
#include "tui/stepper.h"

#include <inttypes.h>

// X(name, the function that draws it, its tab). The digit keys choose them in this order.
#define VIEWS(X)                                                                                   \
    X(THREADS, draw_threads, "threads")                                                            \
    X(BLOCKS, draw_blocks, "blocks")                                                               \
    X(LANES, draw_lanes, "lanes")                                                                  \
    X(ATOMICS, draw_atomics, "atomics")                                                            \
    X(HOST, draw_host, "host")                                                                     \
    X(COSTS, draw_costs, "costs")                                                                  \
    X(OUTPUT, draw_output, "output")                                                               \
    X(FINDINGS, draw_findings, "findings")

typedef enum {
#define X(name, ...) VIEW_##name,
    VIEWS(X)
#undef X
        VIEW_COUNT
} View;

// The chosen cell or thread. It names its row, so that it stays put as rows come and go.
typedef struct {
    enum { CURSOR_NONE, CURSOR_THREAD, CURSOR_CELL } kind;
    const Variable *variable; // of a thread; NULL for its state
    uint64_t part;            // which cell of that variable
    Array array;
    uint64_t index; // the thread, or the array's cell
} Cursor;

// Somewhere that the mouse can click, as last drawn.
typedef struct {
    Area area;
    enum {
        SPOT_CURSOR,
        SPOT_LINE,
        SPOT_VIEW,
        SPOT_BARRIER,
        SPOT_BLOCK,
        SPOT_LAUNCH,
        SPOT_FINDING
    } kind;
    uint64_t number;
    Cursor cursor;
} Hotspot;

enum { DEFAULT_SPEED = 2 };

struct Stepper {
    StepperOptions options;
    Program *program;
    Recording *recording;
    Source *sources;
    char *reload_error; // the last save did not compile or launch, so this is an older run
    struct trace hardware;
    bool has_hardware;
    bool output_changed; // from the run before

    bool is_playing;
    bool by_thread; // the last step was one thread's, so the views tell of that thread alone
    Stride stride;  // of the last step, which autoplay repeats
    unsigned speed;
    Scene scene;
    Survey survey;
    Triggers triggers; // it owns the breakpoints' file names
    Cursor cursor;
    Place line_cursor; // no file unless the user has moved it

    View view;
    int scroll;      // rows of the view that lie above its area
    int hidden_rows; // of the threads view
    bool shows_help, is_prompting;
    char *prompt; // see append_text
    char *notice; // the answer to the last key, in place of the narration; may be NULL
    Hotspot *hotspots;
    Area source_area;
};

PRINTF_LIKE(2, 3) void set_notice(Stepper *stepper, const char *format, ...);
// Compiles and records again. If that fails, the old run stays.
void reload(Stepper *stepper);
// False if the key is not a command's.
bool run_command(Stepper *stepper, int key);
void show_view(Stepper *stepper, View view);
void clear_breakpoints(Stepper *stepper);
// Moves to where a search ended, and says why it is there.
void go_to_writer(Stepper *stepper, Position from, const Array *array, uint64_t index);
void go_to_finding(Stepper *stepper, size_t index);
void choose_cell(Stepper *stepper, const Array *array, uint64_t index);

// The finding that happened at the present position, or NULL.
const Finding *current_finding(const Stepper *stepper);
// "error[race]: ...", appended as by append_text.
void append_finding_headline(char **text, const Finding *finding);
// The line that has just run, or where the block stands.
Place current_place(const Stepper *stepper);

// One line of the help, and what it does. commands.c has the table.
typedef struct {
    const char *heading; // of the group that it starts, or NULL
    const char *keys, *help;
} KeyHelp;

extern const KeyHelp KEY_HELP[];

#endif
