// Turns a figure, typed with - | + / \ and arrowheads, into a drawing. A character counts as a
// stroke only where its neighbours say so: "n - 1" and "1/8" stay text.
#include "lessons/course/html.h"

#include <wchar.h>
#include <wctype.h>

enum { CELL_WIDTH = 10, CELL_HEIGHT = 20, BASELINE = 15 };
enum { LEFT = 1, RIGHT = 2, UP = 4, DOWN = 8 };

typedef struct {
    wchar_t **rows; // stb_ds arrays, with a 0 after a character that takes two columns
    int width;
} Grid;

static Grid grid_of(const char *text) {
    Grid grid = {0};
    for (; *text; text += *text == '\n') {
        wchar_t *row = NULL;
        while (*text && *text != '\n') {
            wchar_t character;
            size_t length = mbrtowc(&character, text, MB_CUR_MAX, &(mbstate_t){0});
            if (length > MB_CUR_MAX) length = 1, character = L'?';
            arrput(row, wcwidth(character) < 0 ? L' ' : character);
            if (wcwidth(character) == 2) arrput(row, 0);
            text += length;
        }
        grid.width = LARGER(grid.width, (int)arrlen(row));
        arrput(grid.rows, row);
    }
    return grid;
}

static wchar_t at(const Grid *grid, int x, int y) {
    bool is_inside = y >= 0 && y < arrlen(grid->rows) && x >= 0 && x < arrlen(grid->rows[y]);
    return is_inside ? grid->rows[y][x] : L' ';
}

static bool is_one_of(const Grid *grid, int x, int y, const wchar_t *set) {
    return at(grid, x, y) && wcschr(set, at(grid, x, y));
}

static bool touches_word(const Grid *grid, int x, int y) {
    return iswalnum(at(grid, x - 1, y)) || iswalnum(at(grid, x + 1, y));
}

// The sides of the cell to which a straight line runs from its middle.
static unsigned sides_of(const Grid *grid, int x, int y) {
    unsigned joined = (is_one_of(grid, x - 1, y, L"-+<)") ? LEFT : 0) |
                      (is_one_of(grid, x + 1, y, L"-+>)") ? RIGHT : 0) |
                      (is_one_of(grid, x, y - 1, L"|+^)") ? UP : 0) |
                      (is_one_of(grid, x, y + 1, L"|+v)") ? DOWN : 0);
    switch (at(grid, x, y)) {
    case L'|': return UP | DOWN;
    case L'-': return joined & (LEFT | RIGHT) ? LEFT | RIGHT : 0;
    case L'+': return joined;
    case L')': return at(grid, x - 1, y) == L'-' ? UP | DOWN : 0; // one line passes under another
    case L'>': return joined & LEFT;
    case L'<': return joined & RIGHT;
    case L'v': return touches_word(grid, x, y) ? 0 : joined & UP;
    case L'^': return touches_word(grid, x, y) ? 0 : joined & DOWN;
    default: return 0;
    }
}

static bool is_slope(const Grid *grid, int x, int y) {
    return is_one_of(grid, x, y, L"/\\") && !touches_word(grid, x, y);
}

// Where the ] is that closes a box which opens here, or 0. An index such as out[2] opens none.
static int box_end(const Grid *grid, int x, int y) {
    if (at(grid, x, y) != L'[' || iswalnum(at(grid, x - 1, y))) return 0;
    while (x < grid->width && at(grid, x, y) != L']') x++;
    return x < grid->width ? x : 0;
}

// Shades what stands between brackets, and takes the brackets out of the grid.
static void add_boxes(char **html, Grid *grid, int y) {
    for (int x = 0; x < grid->width; x++) {
        int end = box_end(grid, x, y);
        if (!end) continue;
        append_text(html, "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" rx=\"3\"/>",
                    x * CELL_WIDTH + 1, y * CELL_HEIGHT + 1, (end + 1 - x) * CELL_WIDTH - 2,
                    CELL_HEIGHT - 2);
        grid->rows[y][x] = grid->rows[y][end] = L' ';
    }
}

static void add_strokes(char **lines, char **heads, const Grid *grid, int x, int y) {
    enum { HALF_X = CELL_WIDTH / 2, HALF_Y = CELL_HEIGHT / 2 };
    int middle_x = x * CELL_WIDTH + HALF_X, middle_y = y * CELL_HEIGHT + HALF_Y;
    unsigned sides = sides_of(grid, x, y);
    if (is_slope(grid, x, y)) {
        int rise = at(grid, x, y) == L'/' ? -1 : 1;
        append_text(lines, "M%d %dl%d %d", middle_x - HALF_X, middle_y - rise * HALF_Y, CELL_WIDTH,
                    rise * CELL_HEIGHT);
    }
    int left = sides & LEFT ? HALF_X : 0, right = sides & RIGHT ? HALF_X : 0;
    int up = sides & UP ? HALF_Y : 0, down = sides & DOWN ? HALF_Y : 0;
    if (left + right) append_text(lines, "M%d %dh%d", middle_x - left, middle_y, left + right);
    if (up + down) append_text(lines, "M%d %dv%d", middle_x, middle_y - up, up + down);
    if (!sides || !is_one_of(grid, x, y, L"<>v^")) return;
    // An arrowhead points away from its one line.
    int dx = (left > 0) - (right > 0), dy = (up > 0) - (down > 0);
    append_text(heads, "M%d %dl%d %dl%d %dz", middle_x + 5 * dx, middle_y + 5 * dy,
                -9 * dx + 4 * dy, -9 * dy + 4 * dx, -8 * dy, -8 * dx);
}

static bool is_letter(const Grid *grid, int x, int y) {
    return at(grid, x, y) != L' ' && !sides_of(grid, x, y) && !is_slope(grid, x, y);
}

// Each word is stretched over its own cells, so that it lines up in any font.
static void add_words(char **html, const Grid *grid, int y) {
    for (int x = 0; x < grid->width; x++) {
        int start = x;
        char *word = NULL;
        for (; is_letter(grid, x, y); x++)
            if (at(grid, x, y)) append_text(&word, "%lc", (wint_t)at(grid, x, y));
        if (!word) continue;
        append_text(html, "<text x=\"%d\" y=\"%d\" textLength=\"%d\">", start * CELL_WIDTH,
                    y * CELL_HEIGHT + BASELINE, (x - start) * CELL_WIDTH);
        html_text(html, word);
        append_text(html, "</text>");
        arrfree(word);
    }
}

void html_figure(char **html, const char *text, const char *caption) {
    Grid grid = grid_of(text);
    int width = grid.width * CELL_WIDTH, height = (int)arrlen(grid.rows) * CELL_HEIGHT;
    char *lines = NULL, *heads = NULL;
    append_text(html, "<figure><svg role=\"img\" width=\"%d\" viewBox=\"0 0 %d %d\" aria-label=\"",
                width * 9 / 10, width, height);
    html_text(html, *caption ? caption : "A figure");
    append_text(html, "\">");
    for (int y = 0; y < arrlen(grid.rows); y++) {
        add_boxes(html, &grid, y);
        for (int x = 0; x < grid.width; x++) add_strokes(&lines, &heads, &grid, x, y);
        add_words(html, &grid, y);
    }
    append_text(html, "<path class=\"lines\" d=\"%s\"/><path class=\"heads\" d=\"%s\"/></svg>\n",
                lines ? lines : "", heads ? heads : "");
    append_text(html, "<figcaption>");
    html_text(html, caption);
    append_text(html, "</figcaption></figure>\n");
    arrfree(lines);
    arrfree(heads);
    for (ptrdiff_t y = 0; y < arrlen(grid.rows); y++) arrfree(grid.rows[y]);
    arrfree(grid.rows);
}
