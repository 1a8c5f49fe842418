// The panes of the stepper, one file each. A view may be longer than its area: it starts
// `stepper->scroll` rows above it, and returns how many rows it has in all.
#ifndef TUI_VIEWS_VIEWS_H
#define TUI_VIEWS_VIEWS_H

#include "debugger/activity.h"
#include "debugger/labels.h"
#include "tui/state.h"

#define X(name, draw, tab) int draw(Stepper *stepper, Area area);
VIEWS(X)
#undef X
int draw_help(Stepper *stepper, Area area);

void draw_header(Stepper *stepper, Area area);
void draw_timeline(Stepper *stepper, Area area);
void draw_source(Stepper *stepper, Area area);
void draw_narration(Stepper *stepper, Area area);
void draw_keys(Stepper *stepper, Area area);

bool scene_has_matrix(const Scene *scene);

// ---- What they have in common (page.c)

void add_hotspot(Stepper *stepper, Area area, int kind, uint64_t number);

// Text that goes down an area, line by line.
typedef struct {
    Area area;
    int top, y;
} Page;

Page page_open(const Stepper *stepper, Area area);
// A paragraph; "" leaves a row blank.
PRINTF_LIKE(3, 4) void page_write(Page *page, Style style, const char *format, ...);
// The rows of the page so far.
int page_rows(const Page *page);
// The area of the next row; empty if it is out of view.
Area page_row(const Page *page);

// A few short rows with a column for each lane, folded into as many bands as the page needs.
enum { MAX_BAND_ROWS = 5 };

typedef struct {
    const char *names[MAX_BAND_ROWS]; // NULL after the last
    unsigned columns;
    Label texts[MAX_BAND_ROWS][MAX_LANES];
    Style styles[MAX_BAND_ROWS][MAX_LANES];
} Bands;

void page_write_bands(Page *page, const Bands *bands);

// fragments.c. The cells of `lane` stand out.
void write_fragments(const Scene *scene, Page *page, const SeenMatrices *seen, unsigned lane);

#endif
