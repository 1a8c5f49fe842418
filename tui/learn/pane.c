// Text that scrolls, with a margin that shows when there is more.
#include "tui/learn/screens.h"

enum { MARGINS = 3, WIDEST_TEXT = 100, WHEEL_LINES = 3 };

int pane_text_width(int width) { return SMALLER(width - MARGINS, WIDEST_TEXT); }

static Style style_of(unsigned style) {
    if (style & LETTER_ADDED) return STYLE_GOOD;
    if (style & LETTER_REMOVED) return STYLE_ERROR;
    if (style & LETTER_HEADING) return STYLE_ACCENT;
    if (style & (SPAN_STRONG | SPAN_EMPHASIS)) return STYLE_STRONG;
    return style & SPAN_CODE ? STYLE_READ : STYLE_PLAIN;
}

bool pane_has_more(const Pane *pane) { return pane->top + pane->height < pane->lines; }

static void scroll_to(Pane *pane, int top) {
    pane->top = LARGER(0, SMALLER(top, pane->lines - pane->height));
}

void pane_draw(Pane *pane, Area area, const Layout *layout, int wanted_top) {
    *pane = (Pane){pane->top, area.height, (int)arrlen(layout->lines), area};
    scroll_to(pane, wanted_top < 0 ? pane->top : wanted_top);
    for (int y = 0; y < area.height && pane->top + y < pane->lines; y++) {
        const Letter *line = layout->lines[pane->top + y];
        for (int i = 0, x = 1; i < arrlen(line); i++)
            x = area_print(area, x, y, style_of(line[i].style), "%lc", (wint_t)line[i].character);
    }
    if (pane->top) area_put(area, area.width - 1, 0, STYLE_ACCENT, "^");
    if (pane_has_more(pane)) area_put(area, area.width - 1, area.height - 1, STYLE_ACCENT, "v");
}

bool pane_input(Pane *pane, Input input) {
    int page = LARGER(pane->height - 1, 1);
    int wheel = area_contains(pane->area, input.x, input.y) ? WHEEL_LINES : 0, lines;
    switch (input.key) {
    case INPUT_UP: lines = -1; break;
    case INPUT_DOWN: lines = 1; break;
    case INPUT_PAGE_UP: lines = -page; break;
    case INPUT_PAGE_DOWN: lines = page; break;
    case INPUT_WHEEL_UP: lines = -wheel; break;
    case INPUT_WHEEL_DOWN: lines = wheel; break;
    default: return false;
    }
    scroll_to(pane, pane->top + lines);
    return lines != 0;
}
