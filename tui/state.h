// What the stepper's own files share. Others use tui/stepper.h.
#ifndef TUI_STATE_H
#define TUI_STATE_H

#include "debugger/keys.h"
#include "tui/stepper.h"

// X(name, the function that draws it, its tab). The digit keys choose them in this order.
#define VIEWS(X)                                                                                   \
    X(THREADS, draw_threads, "threads")                                                            \
    X(BLOCKS, draw_blocks, "blocks")                                                               \
    X(LANES, draw_lanes, "lanes")                                                                  \
    X(ATOMICS, draw_atomics, "atomics")                                                            \
    X(HOST, draw_host, "host")                                                                     \
    X(COSTS, draw_costs, "costs")                                                                  \
    X(OUTPUT, draw_output, "output")                                                               \
    X(FINDINGS, draw_findings, "findings")                                                         \
    X(MATRICES, draw_matrices, "matrices")

typedef enum {
#define X(name, ...) VIEW_##name,
    VIEWS(X)
#undef X
        VIEW_COUNT
} View;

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

struct Stepper {
    Debugger *debugger;
    bool is_embedded;
    bool is_playing;
    unsigned speed;

    View view;
    int scroll;      // rows of the view that lie above its area
    int hidden_rows; // of the threads view
    bool shows_help;
    const Question *question; // it waits for a line of text; may be NULL
    char *prompt;             // that line so far; see append_text
    Hotspot *hotspots;
    Area source_area;
};

void show_view(Stepper *stepper, View view);
// Opens the view of whatever the last command led to.
void follow_topic(Stepper *stepper);
void change_speed(Stepper *stepper, Direction direction);

#endif
