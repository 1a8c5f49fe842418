#include "tui/canvas.h"

#include <langinfo.h>
#include <limits.h>
#include <locale.h>

enum { TAB_COLUMNS = 4 };

bool canvas_set_locale(void) {
    (void)setlocale(LC_CTYPE, "");
    if (strcmp(nl_langinfo(CODESET), "UTF-8") == 0) return false;
    (void)setlocale(LC_CTYPE, "C.UTF-8");
    return true;
}

Canvas canvas_create(int width, int height, bool ascii_only) {
    Canvas canvas = {width, height, ascii_only,
                     allocate((size_t)width * height + 1, sizeof(Glyph))};
    for (int i = 0; i < width * height; i++) canvas.glyphs[i].character = L' ';
    return canvas;
}

void canvas_free(Canvas *canvas) { free(canvas->glyphs); }

char *canvas_text(const Canvas *canvas) {
    char *text = NULL;
    for (int y = 0; y < canvas->height; y++) {
        const Glyph *row = &canvas->glyphs[y * canvas->width];
        int length = canvas->width;
        while (length > 0 && row[length - 1].character == L' ') length--;
        for (int x = 0; x < length; x++)
            if (row[x].character) append_text(&text, "%lc", (wint_t)row[x].character);
        append_text(&text, "\n");
    }
    return text;
}

Area canvas_area(Canvas *canvas) { return (Area){canvas, 0, 0, canvas->width, canvas->height}; }

Area area_part(Area area, int x, int y, int width, int height) {
    return (Area){area.canvas, area.x + x, area.y + y, LARGER(SMALLER(width, area.width - x), 0),
                  LARGER(SMALLER(height, area.height - y), 0)};
}

Area area_take_top(Area *area, int rows) {
    Area top = area_part(*area, 0, 0, area->width, rows);
    *area = area_part(*area, 0, top.height, area->width, area->height);
    return top;
}

Area area_take_bottom(Area *area, int rows) {
    Area bottom = area_part(*area, 0, LARGER(area->height - rows, 0), area->width, rows);
    area->height -= bottom.height;
    return bottom;
}

bool area_contains(Area area, int x, int y) {
    return x >= area.x && x < area.x + area.width && y >= area.y && y < area.y + area.height;
}

static Glyph *glyph_at(Area area, int x, int y) {
    if (!area_contains(area, area.x + x, area.y + y)) return NULL;
    return &area.canvas->glyphs[(area.y + y) * area.canvas->width + area.x + x];
}

// Takes the next character off a text. One that cannot be shown as itself becomes a stand-in.
static wchar_t next_character(const char **text) {
    wchar_t character;
    mbstate_t state = {0};
    size_t size = mbrtowc(&character, *text, MB_LEN_MAX, &state);
    bool is_valid = size <= MB_LEN_MAX;
    *text += is_valid ? size : 1;
    if (is_valid && character < L' ' && character != L'\t') return L'␀' + character;
    return is_valid && (character == L'\t' || wcwidth(character) >= 0) ? character : L'�';
}

static int columns_of(wchar_t character, int column) {
    return character == L'\t' ? TAB_COLUMNS - column % TAB_COLUMNS : wcwidth(character);
}

static wchar_t as_ascii(wchar_t character) {
    static const wchar_t SYMBOLS[] = L"─│║▶◀◆●○·…→←↑↓≠▁▂▃▄▅▆▇█░▒▓";
    static const char STAND_INS[] = "-|#><@o..~><^v!_.-=+*%#-:%";
    if (character < 0x80) return character;
    const wchar_t *found = wcschr(SYMBOLS, character);
    return found                                   ? (unsigned char)STAND_INS[found - SYMBOLS]
           : character < L'␠' && character >= L'␀' ? L'^'
                                                   : L'?';
}

static void put_glyph(Area area, int x, int y, Glyph glyph) {
    Glyph *at = glyph_at(area, x, y);
    if (!at) return;
    // Half of a wide character cannot stay.
    if (!at->character && glyph.character) at[-1].character = L' ';
    if (area.x + x + 1 < area.canvas->width && !at[1].character) at[1].character = L' ';
    *at = glyph;
}

static void put_character(Area area, int x, int y, Style style, wchar_t character, int columns) {
    if (character == L'\t' || x < 0 || x + columns > area.width) character = L' ';
    if (area.canvas->ascii_only) character = as_ascii(character);
    for (int i = 0; i < columns; i++)
        put_glyph(area, x + i, y, (Glyph){i == 0 || character < 0x80 ? character : 0, style});
}

static int put_span(Area area, int x, int y, Style style, const char *text, const char *end) {
    int column = 0;
    while (text < end) {
        wchar_t character = next_character(&text);
        int columns = columns_of(character, column);
        put_character(area, x + column, y, style, character, columns);
        column += columns;
    }
    return x + column;
}

int area_put(Area area, int x, int y, Style style, const char *text) {
    return put_span(area, x, y, style, text, text + strlen(text));
}

int area_print(Area area, int x, int y, Style style, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = format_text_list(format, arguments);
    va_end(arguments);
    x = area_put(area, x, y, style, text);
    free(text);
    return x;
}

int area_repeat(Area area, int x, int y, Style style, const char *text, int times) {
    for (int i = 0; i < times; i++) x = area_put(area, x, y, style, text);
    return x;
}

// Where a text stops fitting in `width` columns, or its line ends.
static const char *fitting_end(const char *text, int width) {
    for (int column = 0; *text && *text != '\n';) {
        const char *next = text;
        column += columns_of(next_character(&next), column);
        if (column > width) break;
        text = next;
    }
    return text;
}

int area_put_cut(Area area, int x, int y, Style style, const char *text, int width) {
    if (!*fitting_end(text, width)) return area_put(area, x, y, style, text);
    if (width < 1) return x;
    return area_put(area, put_span(area, x, y, style, text, fitting_end(text, width - 1)), y, style,
                    "…");
}

int area_wrap(Area area, int x, int y, Style style, const char *text) {
    int rows = 0;
    for (; *text; rows++) {
        const char *end = fitting_end(text, LARGER(area.width - x, TAB_COLUMNS)), *space = end;
        while (space > text && *space && *space != ' ' && *space != '\n') space--;
        if (space > text) end = space;
        if (y + rows >= 0 && y + rows < area.height) put_span(area, x, y + rows, style, text, end);
        text = end + (*end == ' ' || *end == '\n');
    }
    return rows;
}

void area_restyle(Area area, int x, int y, int width, Style style) {
    for (int i = 0; i < width; i++) {
        Glyph *glyph = glyph_at(area, x + i, y);
        if (glyph) glyph->style = style;
    }
}

int text_columns(const char *text) {
    int column = 0;
    while (*text) column += columns_of(next_character(&text), column);
    return column;
}
