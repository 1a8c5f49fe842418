// Every key, and what the marks mean.
#include "tui/views/views.h"

enum { COLUMN_WIDTH = 40, KEYS_WIDTH = 9 };

static const KeyHelp MARKS[] = {
    {"States", "run  off", "ran the line; was masked off"},
    {NULL, "wait", "at a barrier (w in the map)"},
    {NULL, "sync", "at a shuffle or vote (s)"},
    {NULL, "spin", "polls memory (p)"},
    {NULL, "done  ·", "returned (_); is yet to move"},
    {"Marks", "?", "no value was ever given"},
    {NULL, "*", "written since last barrier"},
    {NULL, "!  @", "at fault; watched"},
    {NULL, "│  ║", "edge of a warp, block or halo"},
    {NULL, "▶  ◀", "has just run; stand here"},
    {0},
};

static int count_rows(const KeyHelp *entries) {
    int rows = 0;
    for (; entries->keys; entries++) rows += 1 + (entries->heading != NULL);
    return rows;
}

int draw_help(Stepper *stepper, Area area) {
    int columns = area.width >= 2 * COLUMN_WIDTH ? 2 : 1;
    int rows = (count_rows(KEY_HELP) + count_rows(MARKS) + columns - 1) / columns, longest = 0;
    int x = 1, y = 0;
    for (int list = 0; list < 2; list++) {
        for (const KeyHelp *entry = list ? MARKS : KEY_HELP; entry->keys; entry++) {
            if (entry->heading && y >= rows && x == 1 && columns > 1) {
                x = SMALLER(area.width / 2, 2 * COLUMN_WIDTH) + 1;
                y = 0;
            }
            if (entry->heading)
                area_put(area, x, y++ - stepper->scroll, STYLE_STRONG, entry->heading);
            area_put(area, x, y - stepper->scroll, STYLE_ACCENT, entry->keys);
            area_put(area, x + KEYS_WIDTH, y++ - stepper->scroll, STYLE_PLAIN, entry->help);
            longest = LARGER(longest, y);
        }
    }
    return longest;
}
