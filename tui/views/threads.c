// The main view: a column for each thread, and the arrays that they work on. See debugger/table.h.
#include "debugger/table.h"
#include "tui/views/maps.h"

enum { STATE_WIDTH = 4, WIDEST_LABEL = 20 };

// The columns of one group that fit. Each takes its width, an edge before it and a mark after.
typedef struct {
    uint64_t first, count, length;
    int widths[MAX_COLUMNS];
    int total, left;
} Columns;

static bool is_whole_line(const TableRow *row) {
    return row->kind == ROW_THREAD_MAP || row->kind == ROW_HEAT_MAP || row->kind == ROW_CONSTANTS;
}

static int column_width(const Table *table, size_t group, uint64_t column) {
    int width = group == 0 && column < table->sections[0].length ? STATE_WIDTH : 1, edge = 0;
    for (const TableRow *row = table->rows; row < END_OF(table->rows); row++) {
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

// The last page would otherwise be half empty.
static void fill_from_left(const Table *table, size_t group, int room, Columns *columns) {
    if (columns->first + columns->count < columns->length) return;
    uint64_t first = columns->first;
    for (int total = columns->total; first > 0; first--) {
        total += column_width(table, group, first - 1) + 2;
        if (total > room || columns->length - first >= MAX_COLUMNS) break;
    }
    if (first < columns->first) fit_columns(table, group, first, room, columns);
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
    fill_from_left(table, group, room, columns);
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

// Grids that follow one another stand side by side if they fit. A section's `left` is then past 0.
static void place_grids(const Table *table, Columns *groups, int labels, int width) {
    for (size_t i = 2; i < arrlenu(table->sections); i++) {
        int left = groups[i - 1].left + labels + groups[i - 1].total + 1;
        if (section_is_grid(&table->sections[i - 1]) && section_is_grid(&table->sections[i]) &&
            groups[i].count == groups[i].length && left + labels + groups[i].total <= width)
            groups[i].left = left;
    }
}

// Gives each row its line, and returns how many lines they take.
static int stack_rows(const Table *table, const Columns *groups, int *lines) {
    int top = 0, y = 0, bottom = 0;
    for (ptrdiff_t i = 0; i < arrlen(table->rows); i++) {
        size_t group = table->rows[i].group;
        if (i == 0 || group != table->rows[i - 1].group) {
            if (groups[group].left == 0 || i == 0 || table->rows[i - 1].group + 1 != group)
                top = bottom;
            y = top;
        }
        lines[i] = y++;
        bottom = LARGER(bottom, y);
    }
    return bottom;
}

// Beside a taller grid, a row takes no line of its own, so nothing is gained by dropping it.
static bool is_in_tallest(const Table *table, const int *lines, ptrdiff_t index) {
    ptrdiff_t last = index, count = arrlen(table->rows);
    size_t group = table->rows[index].group;
    while (last + 1 < count && table->rows[last + 1].group == group) last++;
    for (ptrdiff_t i = 1; i < count; i++)
        if (lines[i] == lines[last] + 1 && table->rows[i].group != group &&
            table->rows[i].group == table->rows[i - 1].group)
            return false;
    return true;
}

// Returns how many rows had to go that the user might miss.
static int drop_rows(Table *table, const Columns *groups, int room) {
    int dropped = 0, *lines = allocate(arrlenu(table->rows), sizeof *lines);
    while (stack_rows(table, groups, lines) > LARGER(room, 1)) {
        const TableRow *least = NULL;
        for (const TableRow *row = table->rows; row < END_OF(table->rows); row++)
            if (!row_has_cursor(table, row) &&
                (!least || row->rank < least->rank ||
                 (row->rank == least->rank && row->distance >= least->distance)) &&
                is_in_tallest(table, lines, row - table->rows))
                least = row;
        if (!least) break;
        dropped +=
            least->kind == ROW_CELLS ||
            (least->kind == ROW_VARIABLE && (least->rank != RANK_DULL_VARIABLE || least->part > 0));
        ptrdiff_t index = least - table->rows;
        arrdel(table->rows, index);
    }
    free(lines);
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

static void draw_entries(Stepper *stepper, const Table *table, const TableRow *row,
                         const Columns *columns, Area area) {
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
                       has_cursor && stepper->debugger->cursor.index == row->start + column);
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

static bool shows_before(const Table *table, size_t section) {
    for (ptrdiff_t i = 0; i < arrlen(table->rows); i++)
        if (table->rows[i].kind == ROW_BEFORE && table->rows[i].section == section) return true;
    return false;
}

// Some labels depend on which rows and columns are in view.
static Label row_label(const Table *table, const TableRow *row, const Columns *columns) {
    const Section *section = &table->sections[row->section];
    if (row->kind == ROW_READS && section->group == 0 && shows_before(table, row->section))
        return (Label){"reads from"};
    if (row->kind != ROW_CELLS || section_is_grid(section)) return row->label;
    if (shows_before(table, row->section)) return label_format("%s now", row->label.text);
    if (row->group == 0) return row->label;
    Label range = array_range_name(section->array, columns->first, columns->first + columns->count);
    const char *dots = strstr(range.text, "..");
    if (!dots || text_columns(range.text) <= WIDEST_LABEL) return range;
    // The first index is the one to keep.
    return label_format("%.*s..]", (int)(dots - range.text), range.text);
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

static void draw_row(Stepper *stepper, const Table *table, const TableRow *row,
                     const Columns *columns, Area area, int labels) {
    Style style = row->kind == ROW_CELLS || row->kind == ROW_THREADS ? STYLE_STRONG : STYLE_PLAIN;
    area_put_cut(area, 1, 0, is_whole_line(row) ? STYLE_FAINT : style,
                 row_label(table, row, columns).text, labels - 1);
    area = area_part(area, labels, 0, area.width, 1);
    if (row->kind == ROW_CONSTANTS)
        area_put_cut(area, 1, 0, STYLE_PLAIN, constants_label(table).text, area.width - 1);
    else if (is_whole_line(row))
        draw_map(stepper, table, row, columns->first, columns->count, area);
    else
        draw_entries(stepper, table, row, columns, area);
}

int draw_threads(Stepper *stepper, Area area) {
    Table table = table_build(stepper->debugger);
    if (!table.rows) {
        area_put(area, 1, 0, STYLE_PLAIN, "No block of this launch could start. 8 says why.");
        table_free(&table);
        return 0;
    }
    // Which rows are needed and which columns fit depend on each other.
    Columns *groups = lay_out(&table, area.width - label_width(&table, NULL) - 1);
    drop_needless_maps(&table, groups);
    int labels = label_width(&table, groups);
    place_grids(&table, groups, labels, area.width);
    stepper->hidden_rows =
        drop_rows(&table, groups, area.height) + (int)SMALLER(table.unlisted_rows, INT32_MAX / 2);
    labels = SMALLER(labels, label_width(&table, groups));
    free(groups);
    groups = lay_out(&table, area.width - labels - 1);
    place_grids(&table, groups, labels, area.width);
    int *lines = allocate(arrlenu(table.rows), sizeof *lines);
    stack_rows(&table, groups, lines);
    for (ptrdiff_t i = 0; i < arrlen(table.rows); i++) {
        const Columns *columns = &groups[table.rows[i].group];
        draw_row(stepper, &table, &table.rows[i], columns,
                 area_part(area, columns->left, lines[i], area.width, 1), labels);
    }
    free(lines);
    free(groups);
    table_free(&table);
    return 0;
}
