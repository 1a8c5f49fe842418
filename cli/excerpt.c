#include "cli/excerpt.h"

#include "tui/canvas.h"

static const char *line_end(const char *text) { return text + strcspn(text, "\r\n"); }

char *source_line(const char *text, int number) {
    if (!text) return NULL;
    if (starts_with(text, "\xef\xbb\xbf")) text += 3;
    for (; number > 1; number--) {
        text = line_end(text);
        if (!*text) return NULL;
        text += starts_with(text, "\r\n") ? 2 : 1;
    }
    return format_text("%.*s", (int)(line_end(text) - text), text);
}

char *shown_text(const char *text, int width) {
    int columns = text_columns(text);
    Canvas canvas = canvas_create(SMALLER(columns, width), 1, false);
    if (columns <= width)
        area_put(canvas_area(&canvas), 0, 0, STYLE_PLAIN, text);
    else
        area_put_cut(canvas_area(&canvas), 0, 0, STYLE_PLAIN, text, width);
    char *row = canvas_text(&canvas);
    char *shown = format_text("%.*s", (int)strcspn(row, "\n"), row);
    arrfree(row);
    canvas_free(&canvas);
    return shown;
}
