// Every key, and what the marks mean.
#include "tui/views/views.h"

enum { COLUMN_WIDTH = 40, KEYS_WIDTH = 9 };

static const Key MARKS[] = {
    {.heading = "States"},
    {.keys = "run  off", .help = "ran the line; was masked off"},
    {.keys = "wait", .help = "at a barrier (w in the map)"},
    {.keys = "sync", .help = "at a shuffle or vote (s)"},
    {.keys = "spin", .help = "polls memory (p)"},
    {.keys = "done  ·", .help = "returned (_); is yet to move"},
    {.heading = "Marks"},
    {.keys = "?", .help = "no value was ever given"},
    {.keys = "*", .help = "written since last barrier"},
    {.keys = "!  @", .help = "at fault; watched"},
    {.keys = "r  w  u", .help = "lit: read, written, both"},
    {.keys = "│  ║", .help = "edge of a warp, block or halo"},
    {.keys = "▶  ◀", .help = "has just run; stand here"},
    {0},
};

static int count_rows(const Key *entries) {
    int rows = 0;
    for (; is_key_row(entries); entries++) rows += entries->heading || entries->keys;
    return rows;
}

int draw_help(Stepper *stepper, Area area) {
    int columns = area.width >= 2 * COLUMN_WIDTH ? 2 : 1;
    int rows = (count_rows(KEY_TABLE) + count_rows(MARKS) + columns - 1) / columns, longest = 0;
    int x = 1, y = 0;
    for (int list = 0; list < 2; list++) {
        for (const Key *entry = list ? MARKS : KEY_TABLE; is_key_row(entry); entry++) {
            if (entry->heading && y >= rows && x == 1 && columns > 1) {
                x = SMALLER(area.width / 2, 2 * COLUMN_WIDTH) + 1;
                y = 0;
            }
            if (entry->heading)
                area_put(area, x, y++ - stepper->scroll, STYLE_STRONG, entry->heading);
            if (!entry->keys) continue;
            area_put(area, x, y - stepper->scroll, STYLE_ACCENT, entry->keys);
            area_put(area, x + KEYS_WIDTH, y++ - stepper->scroll, STYLE_PLAIN, entry->help);
            longest = LARGER(longest, y);
        }
    }
    return longest;
}
