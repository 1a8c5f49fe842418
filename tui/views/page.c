#include "tui/views/views.h"

void add_hotspot(Stepper *stepper, Area area, int kind, uint64_t number) {
    arrput(stepper->hotspots, ((Hotspot){.area = area, .kind = kind, .number = number}));
}

Page page_open(const Stepper *stepper, Area area) {
    return (Page){area_part(area, 1, 0, area.width - 2, area.height), -stepper->scroll,
                  -stepper->scroll};
}

void page_write(Page *page, Style style, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = format_text_list(format, arguments);
    va_end(arguments);
    int rows = area_wrap(page->area, 0, page->y, style, text);
    page->y += LARGER(rows, 1);
    free(text);
}

int page_rows(const Page *page) { return page->y - page->top; }

Area page_row(const Page *page) {
    return area_part(page->area, 0, LARGER(page->y, 0), page->area.width, page->y >= 0);
}

void page_write_bands(Page *page, const Bands *bands) {
    int rows = 0, name_width = 0, width = 1;
    for (; rows < MAX_BAND_ROWS && bands->names[rows]; rows++) {
        name_width = LARGER(name_width, text_columns(bands->names[rows]));
        for (unsigned column = 0; column < bands->columns; column++)
            width = LARGER(width, text_columns(bands->texts[rows][column].text));
    }
    unsigned fitting = (unsigned)LARGER((page->area.width - name_width) / (width + 1), 1);
    unsigned per_band = fitting >= bands->columns ? fitting
                        : fitting >= 32           ? 32
                        : fitting >= 16           ? 16
                                                  : fitting;
    for (unsigned first = 0; first < bands->columns; first += per_band) {
        for (int row = 0; row < rows; row++, page->y++) {
            area_put(page->area, 0, page->y, row ? STYLE_PLAIN : STYLE_STRONG, bands->names[row]);
            for (unsigned column = first; column < SMALLER(first + per_band, bands->columns);
                 column++) {
                const char *text = bands->texts[row][column].text;
                int end = name_width + (int)(column - first + 1) * (width + 1);
                area_put(page->area, end - text_columns(text), page->y,
                         row ? bands->styles[row][column] : STYLE_STRONG, text);
            }
        }
    }
}
