// The main view: a column for each thread, and the arrays that they work on. See tui/table.h.
#include "tui/table.h"
#include "tui/views/maps.h"

enum { STATE_WIDTH = 4, WIDEST_LABEL = 18 };

// The columns of one group that fit. Each takes its width, an edge before it and a mark after.
typedef struct {
    uint64_t first, count, length;
    int widths[MAX_COLUMNS];
    int total;
} Columns;

static bool is_whole_line(const TableRow *row) {
    return row->kind == ROW_THREAD_MAP || row->kind == ROW_HEAT_MAP || row->kind == ROW_CONSTANTS;
}

static int column_width(const Table *table, size_t group, uint64_t column) {
    int width = group == 0 && column < table->sections[0].length ? STATE_WIDTH : 1, edge = 0;
    for (const TableRow *row = table->rows; row < table->rows + arrlen(table->rows); row++) {
        if (row->group != group || is_whole_line(row)) continue;
        Entry entry = row_entry(table, row, column);
        if (!entry.spills) width = LARGER(width, text_columns(entry.text.text));
        edge |= entry.edge != NULL;
    }
    return width + (group != 0 && edge);
}

static void fit_columns(const Table *table, size_t group, uint64_t first, int room,
                        Columns *columns) {
    columns->first = first;
    columns->count = 0;
    columns->total = 0;
    while (first + columns->count < columns->length && columns->count < MAX_COLUMNS) {
        int width = column_width(table, group, first + columns->count);
        if (columns->count > 0 && columns->total + width + 2 > room) break;
        columns->widths[columns->count++] = width;
        columns->total += width + 2;
    }
}

static void even_out(Columns *columns, int room) {
    int widest = 0;
    for (uint64_t i = 0; i < columns->count; i++) widest = LARGER(widest, columns->widths[i]);
    if ((int)columns->count * (widest + 2) > room) return;
    for (uint64_t i = 0; i < columns->count; i++) columns->widths[i] = widest;
}

// Columns come a page at a time, so that they do not slide about from one step to the next.
static void choose_columns(const Table *table, size_t group, int room, Columns *columns) {
    columns->length = 0;
    for (ptrdiff_t i = 0; i < arrlen(table->sections); i++)
        if (table->sections[i].group == group)
            columns->length = LARGER(columns->length, table->sections[i].row_length);
    uint64_t focus = table->sections[group].focus % columns->length;
    fit_columns(table, group, 0, room, columns);
    if (focus >= columns->count) {
        fit_columns(table, group, focus - SMALLER(focus, columns->count / 2), room, columns);
        uint64_t page =
            columns->count >= 8 ? columns->count / 8 * 8 : LARGER(columns->count / 2, 1);
        fit_columns(table, group, focus - focus % page, room, columns);
        if (focus - columns->first >= columns->count)
            fit_columns(table, group, focus, room, columns);
    }
    even_out(columns, room);
}

static Columns *lay_out(const Table *table, int room) {
    Columns *groups = allocate(arrlenu(table->sections), sizeof *groups);
    for (size_t group = 0; group < arrlenu(table->sections); group++)
        if (table->sections[group].group == group)
            choose_columns(table, group, room, &groups[group]);
    return groups;
}

// A map is of use only if the row that it sums up does not fit.
static void drop_needless_maps(Table *table, const Columns *groups) {
    for (ptrdiff_t i = arrlen(table->rows) - 1; i >= 0; i--) {
        const TableRow *row = &table->rows[i];
        if ((row->kind == ROW_THREAD_MAP || row->kind == ROW_HEAT_MAP) &&
            groups[row->group].first == 0 &&
            groups[row->group].count >= table->sections[row->section].length)
            arrdel(table->rows, i);
    }
}

// Returns how many rows with values of their own had to go.
static int drop_rows(Table *table, int room) {
    int dropped = 0;
    while (arrlen(table->rows) > LARGER(room, 1)) {
        ptrdiff_t least = -1;
        for (ptrdiff_t i = 0; i < arrlen(table->rows); i++)
            if (!row_has_cursor(table, &table->rows[i]) &&
                (least < 0 || table->rows[i].priority <= table->rows[least].priority))
                least = i;
        dropped += table->rows[least].kind == ROW_CELLS || table->rows[least].kind == ROW_VARIABLE;
        arrdel(table->rows, least);
    }
    return dropped;
}

static void draw_entry(Area area, int x, int width, Entry entry, bool is_chosen) {
    if (entry.edge) area_put(area, x, 0, STYLE_FAINT, entry.edge);
    int start = x + 1 + width - text_columns(entry.text.text);
    int end = area_put(area, start, 0, entry.style, entry.text.text);
    if (entry.mark) area_print(area, end, 0, entry.style, "%c", entry.mark);
    if (!is_chosen) return;
    area_put(area, start - 1, 0, STYLE_PLAIN, "[");
    area_put(area, end, 0, STYLE_PLAIN, "]");
    area_restyle(area, start - 1, 0, end - start + 2, STYLE_SELECTED);
}

static void draw_entries(const Table *table, const TableRow *row, const Columns *columns,
                         Area area) {
    Stepper *stepper = table->stepper;
    bool has_cursor = row_has_cursor(table, row);
    Label heading = {""};
    int x = 0;
    for (uint64_t i = 0; i < columns->count; x += columns->widths[i++] + 2) {
        uint64_t column = columns->first + i;
        if (column >= row_length(table, row)) return;
        Entry entry = row_entry(table, row, column);
        if (i == 0) entry.edge = NULL;
        if (!entry.spills) {
            draw_entry(area, x, columns->widths[i], entry,
                       has_cursor && stepper->cursor.index == row->start + column);
        } else if (entry.edge || strcmp(entry.text.text, heading.text) != 0) {
            area_repeat(area, x, 0, STYLE_PLAIN, " ", area.width - x);
            area_put(area, x, 0, STYLE_FAINT, entry.edge ? entry.edge : "");
            area_put(area, x + 1, 0, entry.style, entry.text.text);
        }
        heading = entry.text;
        Hotspot spot = {area_part(area, x, 0, columns->widths[i] + 2, 1), SPOT_CURSOR, 0,
                        row_cursor(table, row, column)};
        if (spot.cursor.kind != CURSOR_NONE) arrput(stepper->hotspots, spot);
    }
    bool has_more = columns->first + columns->count < row_length(table, row);
    if (has_more && (row->kind == ROW_CELLS || row->kind == ROW_THREADS))
        area_put(area, x, 0, STYLE_FAINT, "…");
}

static void draw_constants(const Table *table, Area area) {
    char *text = NULL;
    append_text(&text, "%s", "");
    for (ptrdiff_t i = 0; i < arrlen(table->constants); i++) {
        const Variable *variable = table->constants[i];
        for (unsigned thread = 0; thread < table->scene->block->thread_count; thread++) {
            const Block *block = scene_block_of(table->scene, thread);
            if (!variable_in_scope(variable, thread_pc(block, thread))) continue;
            Label value = short_value(table->scene, variable_value(block, thread, variable));
            // That `out` is `&out[0]` is no news.
            if (strcmp(value.text, label_format("&%s[0]", variable->name).text) != 0)
                append_text(&text, "%s%s = %s", text[0] ? ", " : "", variable->name, value.text);
            break;
        }
    }
    area_put_cut(area, 1, 0, STYLE_PLAIN, text, area.width - 1);
    arrfree(text);
}

// A buffer's label says which of its cells are in view.
static Label row_label(const Table *table, const TableRow *row, const Columns *columns) {
    const Section *section = &table->sections[row->section];
    if (row->kind != ROW_CELLS || row->group == 0 || section->row_length < section->length ||
        strcmp(row->label.text, section->array->name.text) != 0)
        return row->label;
    return array_range_name(section->array, columns->first, columns->first + columns->count);
}

static int label_width(const Table *table, const Columns *groups) {
    int width = 0;
    for (ptrdiff_t i = 0; i < arrlen(table->rows); i++) {
        const TableRow *row = &table->rows[i];
        width = LARGER(
            width,
            text_columns((groups ? row_label(table, row, &groups[row->group]) : row->label).text));
    }
    return SMALLER(LARGER(width, (int)strlen("reads from ")), WIDEST_LABEL) + 1;
}

static void draw_row(const Table *table, const TableRow *row, const Columns *columns, Area area,
                     int labels) {
    Style style = row->kind == ROW_CELLS || row->kind == ROW_THREADS ? STYLE_STRONG : STYLE_PLAIN;
    area_put_cut(area, 1, 0, is_whole_line(row) ? STYLE_FAINT : style,
                 row_label(table, row, columns).text, labels - 1);
    area = area_part(area, labels, 0, area.width, 1);
    if (row->kind == ROW_CONSTANTS)
        draw_constants(table, area);
    else if (is_whole_line(row))
        draw_map(table, row, columns->first, columns->count, area);
    else
        draw_entries(table, row, columns, area);
}

int draw_threads(Stepper *stepper, Area area) {
    Table table = table_build(stepper);
    if (!table.rows) {
        area_put(area, 1, 0, STYLE_PLAIN, "No block of this launch could start. 8 says why.");
        table_free(&table);
        return 0;
    }
    // Which rows are needed and which columns fit depend on each other.
    Columns *groups = lay_out(&table, area.width - label_width(&table, NULL) - 1);
    drop_needless_maps(&table, groups);
    int dropped = drop_rows(&table, area.height), labels = label_width(&table, groups);
    free(groups);
    groups = lay_out(&table, area.width - labels - 1);
    for (int y = 0; y < arrlen(table.rows); y++)
        draw_row(&table, &table.rows[y], &groups[table.rows[y].group],
                 area_part(area, 0, y, area.width, 1), labels);
    stepper->hidden_rows = dropped;
    free(groups);
    table_free(&table);
    return 0;
}
