// A grid of characters that views draw on. It can go to a terminal or become plain text, so no
// view needs ncurses. Whatever is printed stays text: control characters are made visible.
#ifndef TUI_CANVAS_H
#define TUI_CANVAS_H

#include "debugger/style.h"
#include "sim/base.h"

#include <wchar.h>

typedef struct {
    wchar_t character; // 0 for the right half of a wide one
    Style style;
} Glyph;

typedef struct {
    int width, height;
    bool ascii_only;
    Glyph *glyphs;
} Canvas;

// Takes the user's locale, but always reads text as UTF-8. True if the terminal shows only ASCII.
bool canvas_set_locale(void);

Canvas canvas_create(int width, int height, bool ascii_only);
void canvas_free(Canvas *canvas);
// Lines without trailing spaces, as an stb_ds array of char that ends in a NUL.
char *canvas_text(const Canvas *canvas);

// A rectangle of a canvas. Coordinates count from its corner, and nothing is drawn outside it.
typedef struct {
    Canvas *canvas;
    int x, y, width, height;
} Area;

Area canvas_area(Canvas *canvas);
Area area_part(Area area, int x, int y, int width, int height);
// Cuts rows off an area, and returns them.
Area area_take_top(Area *area, int rows);
Area area_take_bottom(Area *area, int rows);
// For coordinates of the canvas.
bool area_contains(Area area, int x, int y);

// These return the column after what they drew. Tabs stop every 4 columns from `x`.
int area_put(Area area, int x, int y, Style style, const char *text);
PRINTF_LIKE(5, 6) int area_print(Area area, int x, int y, Style style, const char *format, ...);
int area_repeat(Area area, int x, int y, Style style, const char *text, int times);
// Ends in "…" if it takes more than `width` columns.
int area_put_cut(Area area, int x, int y, Style style, const char *text, int width);
// Breaks at spaces and newlines. Returns how many rows the text needs; `y` may be negative.
int area_wrap(Area area, int x, int y, Style style, const char *text);
void area_restyle(Area area, int x, int y, int width, Style style);

int text_columns(const char *text);

#endif
