// Every matrix as a small picture, side by side: a shade for each cell's value, and a letter on the
// cells that one thread, warp or block has used.
#include "debugger/table.h"
#include "tui/views/views.h"

#include <math.h>

enum { GAP = 2, HEADING_ROWS = 2, RULER_COLUMNS = 8, LONGEST_MARGIN = 4 };

// The part of a matrix that is drawn.
typedef struct {
    const Section *section;
    uint64_t first_row, rows, first_column, columns;
    int margin, cell_width;
    double lowest, highest;
} Picture;

bool scene_has_matrix(const Scene *scene) {
    for (ptrdiff_t i = 0; i < arrlen(scene->shared); i++)
        if (matrix_width(&scene->shared[i])) return true;
    for (ptrdiff_t i = 0; i < arrlen(scene->buffers); i++)
        if (matrix_width(&scene->buffers[i])) return true;
    return false;
}

// `count` of `total`, a page at a time, with `focus` among them.
static uint64_t first_in_view(uint64_t focus, uint64_t count, uint64_t total) {
    uint64_t page = LARGER(count / 2, 1), first = focus - focus % page;
    return SMALLER(first - SMALLER(first, page / 2), total - count);
}

static Picture frame_picture(const Section *section, int width, int height) {
    uint64_t rows = section_row_count(section), columns = section->row_length;
    Picture picture = {.section = section,
                       .margin = (int)strlen(label_format("%" PRIu64 " ", rows - 1).text)};
    uint64_t room = (uint64_t)LARGER(width - picture.margin, 1);
    picture.cell_width = 2 * columns <= room ? 2 : 1;
    picture.columns = SMALLER(columns, room);
    picture.rows = SMALLER(rows, (uint64_t)LARGER(height - HEADING_ROWS, 1));
    picture.first_row = first_in_view(section->focus / columns, picture.rows, rows);
    picture.first_column = first_in_view(section->focus % columns, picture.columns, columns);
    return picture;
}

static uint64_t index_at(const Picture *picture, uint64_t row, uint64_t column) {
    return (picture->first_row + row) * picture->section->row_length + picture->first_column +
           column;
}

static void find_range(const Scene *scene, Picture *picture) {
    picture->lowest = INFINITY;
    picture->highest = -INFINITY;
    for (uint64_t i = 0; i < picture->rows * picture->columns; i++) {
        Value value = scene_cell(scene, picture->section->array,
                                 index_at(picture, i / picture->columns, i % picture->columns));
        if (!value.defined || !isfinite(value_number(value))) continue;
        picture->lowest = fmin(picture->lowest, value_number(value));
        picture->highest = fmax(picture->highest, value_number(value));
    }
}

static const char *shade_of(const Picture *picture, Value value) {
    static const char *const SHADES[] = {"·", "░", "▒", "▓"};
    if (!value.defined) return "?";
    if (!isfinite(value_number(value))) return isnan(value_number(value)) ? "N" : "I";
    double height = (value_number(value) - picture->lowest) / (picture->highest - picture->lowest);
    return SHADES[isfinite(height) ? (size_t)(height * 3.99) : 0];
}

static void draw_cell(Stepper *stepper, const Table *table, const Picture *picture, uint64_t index,
                      Area area) {
    const Array *array = picture->section->array;
    const Cursor *cursor = &stepper->debugger->cursor;
    Value value = scene_cell(table->scene, array, index);
    if (!value.type) return;
    Entry lit = light_entry(table, array, index);
    const char *shade = shade_of(picture, value);
    if (lit.mark)
        area_print(area, 0, 0, lit.style, "%c", lit.mark);
    else
        area_repeat(area, 0, 0, STYLE_FAINT, shade, strlen(shade) > 2 ? area.width : 1);
    if (cursor_is_in(cursor, array) && cursor->index == index)
        area_put(area, area.width - 1, 0, STYLE_SELECTED, "◀");
    Cursor choice = {.kind = CURSOR_CELL, .array = *array, .index = index};
    arrput(stepper->hotspots, ((Hotspot){.area = area, .kind = SPOT_CURSOR, .cursor = choice}));
}

static Label heading_of(const Picture *picture) {
    const Section *section = picture->section;
    return label_format("%s: %" PRIu64 " rows of %" PRIu64, section->array->name.text,
                        section_row_count(section), section->row_length);
}

static void draw_picture(Stepper *stepper, const Table *table, Picture *picture, Area area, int y) {
    find_range(table->scene, picture);
    area_put(area, 0, y++, STYLE_STRONG, heading_of(picture).text);
    for (uint64_t column = 0; column < picture->columns; column++)
        if ((picture->first_column + column) % RULER_COLUMNS == 0)
            area_print(area, picture->margin + (int)column * picture->cell_width, y, STYLE_FAINT,
                       "%" PRIu64, picture->first_column + column);
    for (uint64_t row = 0; row < picture->rows; row++) {
        y++;
        if (y < 0 || y >= area.height) continue;
        area_print(area, 0, y, STYLE_FAINT, "%*" PRIu64, picture->margin - 1,
                   picture->first_row + row);
        for (uint64_t column = 0; column < picture->columns; column++)
            draw_cell(stepper, table, picture, index_at(picture, row, column),
                      area_part(area, picture->margin + (int)column * picture->cell_width, y,
                                picture->cell_width, 1));
    }
}

// The chosen cell's matrix comes first, then the buffers, whose shapes no other view shows whole.
static const Section **list_matrices(const Table *table) {
    const Section **matrices = NULL;
    for (int shared = 0; shared < 2; shared++)
        for (const Section *each = table->sections + 1; each < END_OF(table->sections); each++)
            if (section_is_grid(each) && (each->array->space == SPACE_SHARED) == shared)
                arrput(matrices, each);
    for (ptrdiff_t i = 1; i < arrlen(matrices); i++) {
        const Section *chosen = matrices[i];
        if (!cursor_is_in(&table->debugger->cursor, chosen->array)) continue;
        arrdel(matrices, i);
        arrins(matrices, 0, chosen);
    }
    return matrices;
}

static void draw_pictures(Stepper *stepper, const Table *table, Page *page) {
    const Section **matrices = list_matrices(table);
    // A large matrix leaves room for others beside it.
    int share = (page->area.width + GAP) / (page->area.width >= 110 ? 3 : 2) - GAP;
    int x = 0, height = 0, narrowest = -GAP;
    for (ptrdiff_t i = 0; i < SMALLER(arrlen(matrices), 3); i++)
        narrowest += (int)SMALLER(matrices[i]->row_length, MAX_COLUMNS) + LONGEST_MARGIN + GAP;
    for (ptrdiff_t i = 0; i < arrlen(matrices); i++) {
        Picture picture =
            frame_picture(matrices[i],
                          arrlen(matrices) == 1 ? page->area.width
                          : narrowest <= page->area.width
                              ? LARGER(share, (int)matrices[i]->row_length + LONGEST_MARGIN)
                              : share,
                          page->area.height - 1);
        int width = LARGER(picture.margin + (int)picture.columns * picture.cell_width,
                           text_columns(heading_of(&picture).text));
        if (x > 0 && x + width > page->area.width) {
            page->y += height;
            x = height = 0;
        }
        draw_picture(stepper, table, &picture,
                     area_part(page->area, x, 0, width, page->area.height), page->y);
        x += width + GAP;
        height = LARGER(height, (int)picture.rows + HEADING_ROWS);
    }
    page->y += height;
    arrfree(matrices);
}

int draw_matrices(Stepper *stepper, Area area) {
    Debugger *debugger = stepper->debugger;
    Page page = page_open(stepper, area);
    if (!debugger->scene.block || !scene_has_matrix(&debugger->scene)) {
        page_write(&page, STYLE_PLAIN,
                   "This kernel indexes nothing by rows. To fold a buffer, choose a cell of it in "
                   "view 1 and press #.");
        return page_rows(&page);
    }
    Light light = debugger->light == LIGHT_NOTHING ? LIGHT_THREAD : debugger->light;
    Table table = table_build_lit(debugger, light);
    page_write(&page, STYLE_PLAIN, "What %s has read (r), written (w) or both (u)%s. y: others.",
               light_label(debugger, light).text, table.footprint->is_partial ? " lately" : "");
    draw_pictures(stepper, &table, &page);
    table_free(&table);
    return page_rows(&page);
}
